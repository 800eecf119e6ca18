import functools
import json
import logging
import random
from pathlib import Path

import pytest
from hypothesis import settings

from ceclcnn.errors import CeclcnnError
from ceclcnn.progress import log
from ceclcnn.recipes import RECIPES

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real corpora in ../shared/data, which are not in the repository")
    return folder


@pytest.fixture
def mirror(shared_data, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", str(shared_data / "mirror"))
    return shared_data / "mirror"


@pytest.fixture(autouse=True)
def quiet_log():
    """A command that ran in this process leaves its handler and level behind."""
    log.handlers = []
    log.setLevel(logging.NOTSET)


@pytest.fixture(autouse=True)
def private_download_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CECLCNN_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("CECLCNN_MIRROR", raising=False)


@pytest.fixture(scope="session")
def cases():
    """Reads one file of tests/cases by name."""

    def read(name):
        lines = (ROOT / "tests" / "cases" / f"{name}.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]

    return read


@pytest.fixture(scope="session")
def changed_files():
    """Gives the stems of the files whose content differs between two folders of one layout."""

    def compare(before, after):
        return {
            path.stem
            for path in Path(after).rglob("*.*")
            if path.read_bytes() != Path(before, path.relative_to(after)).read_bytes()
        }

    return compare


@pytest.fixture(scope="session")
def terms():
    """Made-up terms whose class is the radical of one of their characters: (texts, labels)."""
    marks = {"fish": "鮫鮪鯖鰯鯛鮭鰹鯉", "tree": "松杉桜梅柳楓椿橘", "illness": "痛痒疲症癌瘤癖痺"}
    rng = random.Random(0)
    texts, labels = {}, list(marks)
    while len(texts) < 240:
        label = labels[len(texts) % 3]
        characters = rng.choices("あいうえおかきくけこの", k=rng.randint(1, 5))
        characters.insert(rng.randint(0, len(characters)), rng.choice(marks[label]))
        texts["".join(characters)] = label
    return list(texts), list(texts.values())


@pytest.fixture(scope="session")
def terms_csv(terms, tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.csv"
    rows = [f"{text},{label}" for text, label in zip(*terms, strict=True)]
    path.write_text("\n".join(["text,label", *rows, ""]), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def trained(terms, downloaded):
    """Gives a small fitted Classifier of the named model, training each only once."""
    from ceclcnn import Classifier

    @functools.cache
    def train(model="ceclcnn-plus"):
        if not RECIPES[model].is_pretrained:
            return Classifier(model, epochs=8).fit(*terms)
        downloaded(None)
        return Classifier(model).fit(terms[0][:45], terms[1][:45])  # tuning is slow

    return train


@pytest.fixture(scope="session")
def downloaded():
    """Fetches an encoder by name, or None for the default, and skips the test if it cannot."""
    from ceclcnn.pretrained.loading import DEFAULT_ENCODER, encoder_folder

    @functools.cache
    def failure(name):
        try:
            encoder_folder(name or DEFAULT_ENCODER)
        except CeclcnnError as error:
            return str(error)

    return lambda name: failure(name) and pytest.skip(failure(name))


@pytest.fixture(scope="session")
def tiny_encoder(terms, tmp_path_factory):
    """Gives the folder of a random encoder of a `model_type`, whose tokens are characters."""
    import numpy as np
    import torch
    import transformers
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(set("".join(terms[0])))]
    tokenizer = Tokenizer(models.WordLevel({t: n for n, t in enumerate(tokens)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"\S"), "removed", invert=True)
    tokenizer.add_special_tokens(tokens[:4])
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))

    @functools.cache
    def build(model_type="bert"):
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
        config = transformers.AutoConfig.for_model(
            model_type, vocab_size=len(tokens), num_hidden_layers=6, pad_token_id=0, **sizes
        )
        network, generator = transformers.AutoModel.from_config(config), np.random.default_rng(0)
        for name, weight in sorted(network.named_parameters()):
            if weight.ndim > 1:  # by our own draws, which no release of transformers changes
                spread = 1 if "word_embeddings" in name else 0.1
                weight.data = torch.tensor(generator.normal(0, spread, weight.shape)).float()
        folder = tmp_path_factory.mktemp(model_type)
        network.save_pretrained(folder)
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
        return folder

    return build


@pytest.fixture(scope="session")
def tagged():
    """Made-up texts with none to three of the labels: (texts, a DataFrame of 0 and 1)."""
    import pandas as pd

    marks, rng, rows = {"fish": "鮫鮪", "illness": "痛癌", "tree": "松杉"}, random.Random(0), {}
    while len(rows) < 300:
        has = {label: int(rng.random() < 0.35) for label in marks}
        characters = rng.choices("あいうえおの", k=3) + [
            rng.choice(marks[x]) for x in marks if has[x]
        ]
        rows["".join(rng.sample(characters, len(characters)))] = has
    return list(rows), pd.DataFrame(rows.values())
