from itertools import product
from pathlib import Path

from threadpoolctl import threadpool_limits

from ceclcnn.wsd import vectors
from ceclcnn.wsd.analysis import detect_language
from ceclcnn.wsd.features import FEATURE_SETS
from ceclcnn.wsd.inputs import read_thesaurus
from stages.runner import run
from stages.wsd.files import read_instances, write_tasks
from stages.wsd.params import read_study


def vectorise(instances: Path, output: Path) -> None:
    """Build both feature sets, twice: for the hold-out within the training data, and the test."""
    study = read_study()
    thesaurus = read_thesaurus(study.features.thesaurus) if study.features.thesaurus else {}
    training, testing = read_instances(instances)
    language = detect_language(training)
    train, test = (vectors.analyse_all(part, language) for part in (training, testing))
    parts = {"validation": vectors.hold_out(train, study.seed), "test": (train, test)}
    # One thread, so that the lexicon's rounding does not depend on the number of cores.
    with threadpool_limits(1):
        for features, part in product(FEATURE_SETS, parts):
            _, tasks = vectors.vectorise(
                *parts[part],
                features=features,
                language=language,
                thesaurus=thesaurus,
                max_slots=study.features.max_slots[features],
            )
            write_tasks(output / f"{features}-{part}.safetensors", tasks)


if __name__ == "__main__":
    run(vectorise)
