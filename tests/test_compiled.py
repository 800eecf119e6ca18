import subprocess
import sys
from pathlib import Path
from threading import get_ident

import numpy as np

from ceclcnn.compiled import compiled, in_parallel
from ceclcnn.spans import Spans

LOOP = """
import numpy as np
from ceclcnn.compiled import compiled
from step import step

@compiled
def loop(count):
    return step(np.empty(count).size)

print(loop(3), len(loop.stats.cache_hits))
"""


def test_a_loop_is_compiled_again_only_when_what_it_calls_has_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "loop.py").write_text(LOOP)

    def run(factor):
        step = f"from ceclcnn.compiled import inlined\n@inlined\ndef step(n): return {factor} * n"
        (tmp_path / "step.py").write_text(step)
        return subprocess.check_output([sys.executable, tmp_path / "loop.py"], text=True).split()

    assert [run(2), run(2), run(5)] == [["6", "0"], ["6", "1"], ["15", "0"]]


def test_a_loop_runs_where_no_cache_can_be_written():
    assert compiled(eval("lambda n: 2 * n"))(3) == 6  # it has no file to keep a cache beside


def test_threads_give_every_text_once_and_in_order(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    texts = Spans.of(["猫" * (n % 50) for n in range(2000)])
    parts = in_parallel(lambda block: block.starts, texts)
    threads = in_parallel(lambda block: set(in_parallel(lambda _: get_ident(), block)), texts)
    assert set(map(len, threads)) == {1}
    assert len(parts) == 3 and np.array_equal(np.concatenate(parts), texts.starts)
