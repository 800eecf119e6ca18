import numpy as np
import pytest

from ceclcnn import CeclcnnError
from ceclcnn.analysis.gradcam import deletion_test
from ceclcnn.analysis.phrases import strongest_phrases
from ceclcnn.limits import MAX_EXPLAINED_CHARACTERS
from ceclcnn.recipes import RECIPES
from ceclcnn.spans import Spans

MODELS = pytest.mark.parametrize("name", RECIPES)


@MODELS
def test_odd_texts_get_a_finite_prediction_and_a_weight_for_each_character(trained, name, cases):
    for case in cases("odd-text"):
        probabilities = trained(name).predict_proba([case["text"]])
        explanation = trained(name).explain(case["text"])
        assert probabilities.sum() == pytest.approx(1), case["why"]
        assert explanation.confidence == pytest.approx(probabilities.max()), case["why"]
        assert len(explanation.weights) == len(case["text"]), case["why"]
        assert np.isfinite(explanation.weights).all(), case["why"]


@MODELS
def test_the_weight_falls_on_the_users_own_character(trained, name):
    text = "か\u3099\u200b…鮫\U000e0100の"
    assert text[np.argmax(trained(name).explain(text).weights)] == "鮫"


@pytest.mark.parametrize("name", ["ceclcnn-plus", "ceclcnn", "ngram-svm"])
def test_deleting_the_top_tenth_hurts_more_than_twice_a_random_one(trained, name, terms):
    explanations = [trained(name).explain(text) for text in terms[0][:60]]
    drops = deletion_test(trained(name).model_, explanations)
    assert drops["drop_top_tenth"] > 2 * drops["drop_random_tenth"] > 0


@pytest.mark.parametrize("text", ["鮫", "のの鮫の松のの", "あ鮫" * 3000], ids=len)
def test_both_parts_of_the_fused_decision_are_accounted_for(trained, text):
    model, spans, direction = trained().model_, Spans.of([text]), np.array([1, -0.3, -0.7])
    (network, weight), (ngrams, _) = model.terms
    margin = (ngrams.scores(spans)[0] - ngrams.bias) @ direction
    assert ngrams.attribute(spans, direction).sum() == pytest.approx(margin, abs=1e-3)
    whole = model.attribute(spans, direction) / model.calibration.scales(spans)
    rest = whole - ngrams.attribute(spans, direction)
    assert np.allclose(rest, weight * network.attribute(spans, direction)) and rest.sum() > 0


def test_the_runner_up_is_the_second_most_probable_class(trained):
    explanation, (probabilities,) = trained().explain("鮫鮪松"), trained().predict_proba(["鮫鮪松"])
    assert (explanation.label, explanation.runner_up) == ("fish", "tree")
    assert explanation.runner_up_confidence == pytest.approx(np.sort(probabilities)[-2])
    assert explanation.phrases == ["鮫鮪"]


@pytest.mark.parametrize(
    ("text", "weights", "phrases"),
    [
        ("料理が冷めていた", [0, 0, 0, 5, 3, 2, 0.1, 0], ["冷めて"]),
        ("ｽｰﾌﾟが冷たい", [0, 0, 2, 2, -1, 3, 0.1, 0], ["ｽｰﾌﾟ", "冷た"]),
        ("so cold、寒い", [0, 0, 9, 0, 1, 0, 0, 9, 2, 2], ["寒い", "cold"]),
        ("국이 식었다", [0, 0, 0, 2, 0, 0], ["식었다"]),
        ("猫犬", [-1, 0], []),
        ("", [], []),
    ],
)
def test_phrases_are_whole_words_where_the_script_shows_them(text, weights, phrases):
    assert strongest_phrases(text, weights) == phrases


def test_a_text_past_the_limit_is_refused(trained):
    with pytest.raises(CeclcnnError, match="limit for an explanation"):
        trained().explain("あ" * (MAX_EXPLAINED_CHARACTERS + 1))
