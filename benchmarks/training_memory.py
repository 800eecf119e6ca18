import json
import tracemalloc
from pathlib import Path
from unittest import mock

import pandas as pd
import pyarrow

from ceclcnn.settings import Settings
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.fit import Fit
from ceclcnn.training.trainer import Trainer
from stages.runner import run


def main(corpus: Path, copies: int) -> None:
    """What Python, NumPy and Arrow hold after a step on so many COPIES of CORPUS's training text.

    That is everything that grows with the corpus: PyTorch's tensors depend on the batch alone.
    """

    def one_step(trainer: Trainer, *_: object) -> None:
        trainer.step(0)
        held = tracemalloc.get_traced_memory()[0] + pyarrow.total_allocated_bytes()
        characters = int(trainer.batches.examples.texts.lengths.sum())
        print(json.dumps({"bytes": held, "characters": characters}))
        raise SystemExit

    tracemalloc.start()
    with mock.patch.object(Trainer, "run", one_step):
        Fit(_copied(corpus, copies), Settings(model="ceclcnn"))


def _copied(corpus: Path, copies: int) -> pd.DataFrame:
    return pd.concat([read_corpus(corpus).query("split == 'train'") for _ in range(copies)])


if __name__ == "__main__":
    run(main)
