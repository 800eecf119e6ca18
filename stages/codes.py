from pathlib import Path

import pandas as pd

from ceclcnn.model import Model
from ceclcnn.outputs import replacing
from stages.runner import run


def codes(model: Path, codes: Path) -> None:
    """Write each training character's code. A model with no network gives a table with no rows."""
    table = pd.DataFrame(columns=["code_point", "character", "code"])
    if space := Model.load(model).code_space:
        table["code_point"], table["character"] = space.alphabet, list(map(chr, space.alphabet))
        table["code"] = list(space.codes_of(space.alphabet))
    with replacing(codes) as scratch:
        table.sort_values("code_point").to_parquet(scratch, index=False)


if __name__ == "__main__":
    run(codes)
