import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from safetensors.numpy import save_file

from ceclcnn import CeclcnnError, Classifier, character_table, spans
from ceclcnn.modelfile import write_model_file
from ceclcnn.recipes import RECIPES
from ceclcnn.schema import FORMAT_VERSION

MODELS = pytest.mark.parametrize("name", RECIPES)
SAVED = Path(__file__).parent / "formats/saved"
TEXTS = ["鮫のあ", "", "鰤", "🍣", "あ松" * 300, "痛い" * 9]


@MODELS
def test_it_learns(trained, name, terms):
    # Chance is a third, and every model gets over 0.9: no rounding bridges either gap.
    reversed_terms = [text[::-1] for text in terms[0]]
    assert trained(name).score(reversed_terms, terms[1]) > 0.65


def test_characters_never_seen_are_classified_by_their_look(trained, terms):
    unseen = {"fish": "鰤鱈鮎鰻鯨鰆鮒鯵", "tree": "桧榎樫楠槙桐栃柏", "illness": "病疾痢疫痘痕瘍疹"}
    texts = [f"の{character}あ" for characters in unseen.values() for character in characters]
    labels = np.repeat(list(unseen), 8)
    assert Classifier().fit(*terms).score(texts, labels) > 0.8
    assert trained("ngram-svm").score(texts, labels) < 0.4


@MODELS
def test_a_texts_result_does_not_depend_on_its_batch(trained, name):
    alone = np.vstack([trained(name).predict_proba([text]) for text in TEXTS])
    assert np.allclose(trained(name).predict_proba(TEXTS), alone, atol=1e-5)


@pytest.mark.parametrize("name", ["ceclcnn-plus", "ceclcnn", "cae-clcnn", "ngram-svm"])
def test_the_end_of_a_long_text_is_read(trained, name):
    fish, tree = trained(name).predict_proba(["の" * 5000 + end * 200 for end in "鮫松"])
    assert fish[0] > tree[0] and tree[2] > fish[2]


@pytest.mark.parametrize("name", ["ceclcnn-plus", "ngram-svm"])
def test_no_bit_depends_on_the_batch_or_the_threads(trained, name, terms, monkeypatch):
    model, texts = trained(name), [*TEXTS, "あ松" * 5000, *terms[0] * 20]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = np.vstack([model.predict_proba([text]) for text in texts[:20]])
    together = model.predict_proba(texts)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert np.array_equal(model.predict_proba(texts), together)
    assert np.array_equal(together[:20], alone)


def test_a_servers_threads_and_forked_workers_share_a_model(trained, terms, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    model, fresh = trained(), pickle.loads(pickle.dumps(trained()))
    requests = [[*terms[0] * 5, chr(0x9C00 + n) + chr(0x9C00 + n // 2)] for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(fresh.predict_proba, requests))
    assert np.array_equal(found, list(map(model.predict_proba, requests)))

    def work():
        sys.exit(not np.array_equal(fresh.predict_proba([*requests[0], "鼠"])[:-1], found[0]))

    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0


def test_prediction_imports_no_pytorch_even_for_a_new_character(trained, tmp_path):
    trained().save(tmp_path / "model")
    code = (
        "import sys, ceclcnn\n"
        "for path in sys.argv[1:]: print(*ceclcnn.Classifier.load(path).predict(['の\\u9c24']))\n"
        "print('torch' in sys.modules)"
    )
    paths = tmp_path / "model", SAVED / "version-1.safetensors"
    printed = subprocess.check_output([sys.executable, "-c", code, *paths], text=True).split()
    assert printed == [*(Classifier.load(path).predict(["の鰤"])[0] for path in paths), "False"]


@MODELS
def test_texts_that_look_the_same_get_the_same_probabilities(trained, name, cases):
    for case in cases("same-text"):
        first, second = (trained(name).predict_proba([case[key]]) for key in ("text", "same_as"))
        assert np.array_equal(first, second), case["why"]


@MODELS
def test_a_saved_or_pickled_model_predicts_the_same(trained, name, tmp_path):
    expected = trained(name).predict_proba(TEXTS)
    trained(name).save(tmp_path / "model")
    for copy in Classifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(trained(name))):
        assert np.allclose(copy.predict_proba(TEXTS), expected, atol=1e-5)
        assert copy.get_params() == trained(name).get_params()


def test_the_users_font_travels_in_the_file_and_its_path_does_not(terms, tmp_path):
    font = tmp_path / "font.ttf"
    shutil.copy(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf", font)
    model = Classifier(epochs=1, fonts=[font]).fit(*terms)
    model.save(tmp_path / "model")
    font.unlink()
    moved = Classifier.load(tmp_path / "model")
    assert np.allclose(moved.predict_proba(["Ωж"]), model.predict_proba(["Ωж"]), atol=1e-5)
    assert str(tmp_path).encode() not in (tmp_path / "model").read_bytes()


def test_a_model_of_format_version_1_predicts_as_it_did():
    expected = json.loads((SAVED / "version-1.json").read_bytes())
    model = Classifier.load(SAVED / "version-1.safetensors")
    assert model.classes_.tolist() == ["fish", "illness", "tree"]
    assert np.allclose(model.predict_proba(list(expected)), list(expected.values()), atol=0.01)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "cut short"),
        (lambda path: path.write_bytes(b""), "not a ceclcnn model"),
        (lambda path: path.write_bytes(pickle.dumps({})), "not a ceclcnn model"),
        (lambda path: save_file({"x": np.zeros(1)}, path), "not a ceclcnn model"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4] + b"oops"), "damaged"),
        (
            lambda path: rewrite(path, kind="text classifier", version=FORMAT_VERSION + 1),
            "newer release",
        ),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"F32", b"I32", 1)), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"F64", b"I64", 1)), "damaged"),
        (lambda path: rewrite(path, kind="text classifier", version=FORMAT_VERSION), "damaged"),
        (lambda path: rewrite(path, kind="checkpoint", version=1), "holds a 'checkpoint'"),
    ],
)
@pytest.mark.parametrize("released", [True, False])
def test_a_bad_file_gets_a_clear_error(spoil, message, released, trained, tmp_path):
    path = Path(shutil.copy(SAVED / "version-1.safetensors", tmp_path))
    if not released:
        trained().save(path)
    spoil(path)
    with pytest.raises(CeclcnnError, match=message):
        Classifier.load(path)


def rewrite(path, **identity):
    write_model_file(path, **identity, header={}, arrays={})


def test_unseen_characters_are_bounded_in_number(monkeypatch):
    for module in character_table, spans:
        monkeypatch.setattr(module, "MAX_ALPHABET", 50)
    model, hangul = Classifier.load(SAVED / "version-1.safetensors"), range(0xAC00, 0xAC00 + 120)
    text = "".join(map(chr, hangul))
    first = model.predict_proba([text[:40]])
    model.predict_proba([text[40:80]])
    term = model.model_.terms[0].term
    assert len(term._codes) == len(term.alphabet) + 41
    assert np.allclose(model.predict_proba([text[:40]]), first, atol=1e-5)
    with pytest.raises(CeclcnnError, match="different characters and the limit is 50"):
        model.predict([text])
