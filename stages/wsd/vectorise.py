"""Build both feature sets, twice: for the hold-out within the training data, and for the test."""

from pathlib import Path

import typer
from threadpoolctl import threadpool_limits

from ceclcnn.errors import plain_errors
from ceclcnn.wsd.analysis import detect_language
from ceclcnn.wsd.features import FEATURE_SETS
from ceclcnn.wsd.inputs import read_thesaurus
from ceclcnn.wsd.vectors import analyse_all, hold_out, vectorise
from stages.wsd.files import read_instances, read_params, write_tasks


def main(params: Path, instances: Path, output: Path) -> None:
    # One thread, so that the lexicon's rounding does not depend on the number of cores.
    with plain_errors(), threadpool_limits(1):
        settings = read_params(params, "features")
        thesaurus = read_thesaurus(Path(settings["thesaurus"])) if settings["thesaurus"] else {}
        training = read_instances(instances / "train.parquet")
        language = detect_language(training)
        train = analyse_all(training, language)
        test = analyse_all(read_instances(instances / "test.parquet"), language)
        parts = {"validation": hold_out(train, read_params(params, "seed")), "test": (train, test)}
        for features in FEATURE_SETS:
            for name, pair in parts.items():
                _, tasks = vectorise(
                    *pair,
                    features=features,
                    language=language,
                    thesaurus=thesaurus,
                    max_slots=settings["max_slots"][features],
                )
                write_tasks(output / f"{features}-{name}.safetensors", tasks)


if __name__ == "__main__":
    typer.run(main)
