from pathlib import Path

from ceclcnn.sources.archives import members
from ceclcnn.sources.download import fetch
from ceclcnn.wsd.jsemcor import lexical_sample
from stages.runner import run
from stages.wsd.files import write_instances
from stages.wsd.params import read_study


def jsemcor(instances: Path) -> None:
    """Cut Japanese SemCor down to a lexical sample, in the folder INSTANCES."""
    settings = read_study().jsemcor
    train, test = lexical_sample(
        members(fetch(settings.url)),
        min_instances=settings.min_instances,
        max_unlabelled=settings.max_unlabelled,
    )
    write_instances(instances, train, test)


if __name__ == "__main__":
    run(jsemcor)
