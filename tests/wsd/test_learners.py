import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.decision_list import DecisionList
from ceclcnn.wsd.decisions import decision_of
from ceclcnn.wsd.networks import MultilayerPerceptron, StackedDenoisingAutoencoder, layer_widths
from ceclcnn.wsd.recipes import LEARNERS, Recipe


@pytest.mark.parametrize("senses", [2, 3])
@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_generalises_and_its_arrays_decide_as_it_does(task, learner, senses):
    inputs, labels = task[0], task[1].clip(max=senses - 1)
    estimator = Recipe(learner).estimator(0).fit(inputs[:60], labels[:60])
    predicted = estimator.predict(inputs[60:])
    assert (decision_of(estimator).scores(inputs[60:]).argmax(axis=1) == predicted).all()
    assert (predicted == labels[60:]).mean() > (0.3 if learner == "most-frequent" else 0.85)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        StackedDenoisingAutoencoder(structure="a-8-b", epochs=30, pretrain_epochs=2, rate=0.1),
        MultilayerPerceptron(structure="a-8-b", epochs=30),
        DecisionList(),
    ],
)
def test_scikit_learns_conventions_hold(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert {result["check_name"] for result in results if result["status"] == "failed"} == set()


def test_structures_read_as_the_paper_writes_them():
    assert layer_widths("a-a/4-a/4-a/16-b", 3200, 5) == [3200, 800, 800, 200, 5]
    assert layer_widths("a-a-64-a/256-b", 100, 2) == [100, 100, 64, 1, 2]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"structure": "a-a/0-b"}, "cannot read the structure"),
        ({"structure": "a-99999-99999-b"}, "choose narrower layers"),
        ({"structure": "a-a/4-a/16-b"}, "must be 2 levels"),
        ({"top": "svm"}, "'lr' or 'mlp'"),
        ({"dropout": 1}, "dropout is 1"),
        ({"epochs": 0}, "epochs is 0"),
        ({"epoch": 9}, "no setting 'epoch'"),
    ],
)
def test_bad_settings_are_named(task, settings, cause):
    with pytest.raises(CeclcnnError, match=cause):
        Recipe("sda", settings=settings).estimator(0).fit(*task)


def test_a_stage_is_what_that_many_epochs_would_give(task):
    settings = {"structure": "a-a/4-a/16-b", "top": "mlp", "l2": 0.0001, "dropout": 0.2}
    staged = StackedDenoisingAutoencoder(epochs=25, **settings)
    stages = {epoch: staged.predict_proba(task[0]) for epoch in staged.staged_fit(*task)}
    assert list(stages) == [10, 20, 25]
    direct = StackedDenoisingAutoencoder(epochs=20, **settings).fit(*task)
    np.testing.assert_array_equal(stages[20], direct.predict_proba(task[0]))


def test_unlabelled_rows_help_when_labels_are_few(task):
    inputs, labels = task
    network = StackedDenoisingAutoencoder(structure="a-8-b", pretrain_epochs=150, epochs=30)
    alone = network.fit(inputs[:3], labels[:3]).score(inputs[60:], labels[60:])
    helped = network.fit(inputs[:3], labels[:3], inputs[3:60]).score(inputs[60:], labels[60:])
    assert helped > alone + 0.1


def test_l1_reaches_the_encoder_only_when_asked(task):
    def size(**settings):
        network = StackedDenoisingAutoencoder(epochs=30, l1=0.001, **settings).fit(*task)
        return np.abs(network.decision_.stack[0].matrix).mean()

    assert size(penalise_encoders=True) < 0.8 * size()


def test_one_strong_rule_outweighs_many_weak_ones():
    rows = [[1, 0, 0, 0]] * 6 + [[0, 1, 1, 1]] * 4 + [[0, 0, 0, 0]] * 3
    rules = DecisionList(smoothing=0.1).fit(rows, ["strong"] * 6 + ["weak"] * 7)
    assert list(rules.predict([[1, 1, 1, 1], [0, 0, 0, 0]])) == ["strong", "weak"]
