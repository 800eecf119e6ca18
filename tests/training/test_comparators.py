"""The models that the paper compares itself with."""

import numpy as np
import pytest
import torch

from ceclcnn import Classifier
from ceclcnn.networks.encoders import auto
from ceclcnn.probabilities import softmax
from ceclcnn.settings import Settings, settings_from
from ceclcnn.sources.user_file import UserFile
from ceclcnn.spans import Spans
from ceclcnn.training import checkpoint
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from ceclcnn.training.plan import make_plan
from ceclcnn.training.trainer import Trainer


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("ceclcnn", (12, 256, 0.3, 0.1)),
        ("cae-clcnn", (12, 256, 0, 0.1)),
        ("liu-visual", (10, 400, 0, 0)),
        ("liu-lookup", (10, 400, 0, 0)),
    ],
)
def test_each_has_its_own_papers_settings(model, expected):
    (network,) = Settings(model).recipe.networks
    settings = Settings(model).in_effect(network)
    plan = make_plan(np.full(10_000, 6), network.schedule, settings.training)
    assert (plan.chunk, plan.batch_size, settings.re_prob, settings.wt_ratio) == expected
    assert plan.learning_rate == 0.001


def test_the_autoencoders_codes_owe_nothing_to_the_labels(terms, monkeypatch):
    monkeypatch.setattr(auto, "_MOST_STEPS", 3)
    one, two = (Classifier("cae-clcnn", epochs=n).fit(*terms).model_.terms[0].term for n in (1, 2))
    assert one.codes.shape[1] == 64 and np.array_equal(one.codes, two.codes)
    assert not torch.equal(one.network.head.first.weight, two.network.head.first.weight)


def test_lius_models_read_ten_characters_of_a_title(trained):
    model, text = trained("liu-visual"), "あの" * 4 + "鮫の松松松"
    assert np.allclose(*model.model_.scores(Spans.of([text, text[:10]])), atol=1e-5)
    weights = model.explain(text).weights
    assert np.argmax(weights) == 8 and weights[10:] == [0, 0, 0]


def test_a_lookup_table_cannot_tell_unseen_characters_apart(trained):
    model = trained("liu-lookup")
    assert np.allclose(*model.predict_proba(["の鰤", "の桐"]))
    nearest = model.neighbors("鰤鮫")
    assert nearest["鰤"] == [] and len(nearest["鮫"]) == 5


def test_the_ensemble_is_the_mean_of_its_members_softmaxes(trained):
    texts, ensemble = Spans.of(["の鰤", "松痛", ""]), trained("liu-ensemble").model_
    members = [
        trained(name).model_.terms[0].term.scores(texts) for name in ("liu-visual", "liu-lookup")
    ]
    mean = np.mean([softmax(scores) for scores in members], axis=0)
    assert np.allclose(np.exp(ensemble.terms[0].term.scores(texts)), mean, atol=1e-6)


def test_the_ensembles_explanation_is_autograds(trained):
    model, text = trained("liu-ensemble").model_.terms[0].term, Spans.of(["松の痛"])
    direction, rows = np.array([-0.2, 1, -0.8]), Spans(np.arange(3), text.starts, text.lengths)
    members = [member.term for member in model.members]
    codes = [torch.tensor(member.codes_of(text.symbols), requires_grad=True) for member in members]
    chances = [m.network.head.read(c, rows).softmax(1) for m, c in zip(members, codes, strict=True)]
    (sum(chances).log()[0].double() @ torch.tensor(direction)).backward()
    expected = sum((each.grad * each.detach()).sum(1) for each in codes)
    assert np.allclose(model.attribute(text, direction), expected, atol=1e-4)


@pytest.mark.parametrize("model", ["liu-ensemble", "cae-clcnn"])
def test_an_interrupted_run_goes_on_where_it_stopped(model, terms_csv, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(auto, "_MOST_STEPS", 3)
    corpus, path = UserFile(path=terms_csv).corpus(), tmp_path / "run" / "model.checkpoint"
    settings, steps, step = settings_from(model=model, epochs=1, batch_size=60), [], Trainer.step
    Fit(corpus, settings).model.save(tmp_path / "unbroken")
    total = 8 if model == "liu-ensemble" else 4  # the last step, which learns the val split

    def counted(trainer, number, *rest):
        steps.append(number)
        if len(steps) == total:
            raise KeyboardInterrupt
        return step(trainer, number, *rest)

    monkeypatch.setattr(Trainer, "step", counted)
    with pytest.raises(KeyboardInterrupt):
        Fit(corpus, settings, checkpoints=Checkpoints(path))
    checkpoints = Checkpoints(path)
    Fit(corpus, settings, checkpoints=checkpoints).model.save(tmp_path / "resumed")
    assert len(steps) == total + 1
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "unbroken").read_bytes()
    checkpoints.remove()
    assert not list(path.parent.iterdir())
