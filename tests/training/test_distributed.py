import os
import subprocess
import sys

import torch

# One step of the paper's model, whose gradients the writing process saves.
ONE_STEP = """
import sys, torch
from ceclcnn.settings import settings_from
from ceclcnn.sources.user_file import UserFile
from ceclcnn.training import trainer
from ceclcnn.training.fit import Fit
from ceclcnn.training.hardware import process_group

def end_epoch(self, progress, validation):
    if self.hardware.rank == 0 and len(validation):
        torch.save([p.grad for p in self.network.parameters()], sys.argv[2])
    original(self, progress, validation)

original, trainer.Trainer._end_epoch = trainer.Trainer._end_epoch, end_epoch
corpus = UserFile(path=sys.argv[1]).corpus()
settings = settings_from(
    model="ceclcnn", epochs=1, batch_size=1000, wt_ratio=0, re_prob=0, device="cpu",
    precision="float32",
)
with process_group(settings.training) as is_writer:
    model = Fit(corpus, settings).model
    print("writer" if is_writer else "other", round(model.provenance.history[0]["train_loss"], 4))
"""


def test_two_processes_get_one_processs_gradients_and_one_of_them_writes(terms_csv, tmp_path):
    script = tmp_path / "one_step.py"
    script.write_text(ONE_STEP)
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    environment = {
        **os.environ,
        **({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}),
    }

    def run(name, *launcher):
        command = [sys.executable, *launcher, script, terms_csv, tmp_path / name]
        return subprocess.check_output(command, env=environment, text=True, timeout=200)

    loss = run("one").split()[1]
    lines = run("two", *torchrun, "--nproc-per-node", "2").splitlines()
    assert sorted(lines) == [f"other {loss}", f"writer {loss}"]
    for one, two in zip(torch.load(tmp_path / "one"), torch.load(tmp_path / "two"), strict=True):
        assert (one - two).norm() < 1e-3 * one.norm()
