from itertools import product
from pathlib import Path

from threadpoolctl import threadpool_limits

from ceclcnn.wsd import vectors
from ceclcnn.wsd.analysis import detect_language
from ceclcnn.wsd.features import FEATURE_SETS
from ceclcnn.wsd.inputs import read_thesaurus
from stages.runner import run
from stages.wsd.files import read_instances, read_targets, write_tasks
from stages.wsd.params import read_study


def vectorise(instances: Path, targets: Path, output: Path) -> None:
    """Build each set of features twice: for the hold-out within the training data, and the test."""
    study = read_study()
    thesaurus = read_thesaurus(study.features.thesaurus) if study.features.thesaurus else {}
    training, testing = read_instances(instances)
    language = detect_language(training)
    train, test = (vectors.analyse_all(part, language) for part in (training, testing))
    parts = {"validation": vectors.hold_out(train, study.seed), "test": (train, test)}
    encoded = dict(zip(training + testing, read_targets(targets), strict=True))
    sets = {name: (name, None) for name in FEATURE_SETS} | {"pretrained": ("weighted", encoded)}
    # One thread, so that the lexicon's rounding does not depend on the number of cores.
    with threadpool_limits(1):
        for name, part in product(sets, parts):
            features, joined = sets[name]
            _, tasks = vectors.vectorise(
                *parts[part],
                features=features,
                language=language,
                thesaurus=thesaurus,
                max_slots=study.features.max_slots[features],
                targets=joined,
            )
            write_tasks(output / f"{name}-{part}.safetensors", tasks)


if __name__ == "__main__":
    run(vectorise)
