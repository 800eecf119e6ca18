import json
from pathlib import Path

from ceclcnn.pretrained.encoder import Encoder
from ceclcnn.wsd.analysis import detect_language
from ceclcnn.wsd.targets import target_vectors
from stages.runner import run
from stages.wsd.files import read_instances, write_targets


def encode(settings: Path, instances: Path, targets: Path) -> None:
    """Write the vector that the encoder named in SETTINGS gives each target, into TARGETS."""
    encoder = Encoder.load(json.loads(settings.read_bytes())["pretrained"])
    train, test = read_instances(instances)
    found = target_vectors(encoder, train + test, detect_language(train))
    write_targets(targets, [found[instance] for instance in train + test])


if __name__ == "__main__":
    run(encode)
