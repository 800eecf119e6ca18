import shutil
import sys

from huggingface_hub import constants


def test_the_model_file_needs_neither_the_encoders_folder_nor_a_hub(
    ceclcnn, tiny_encoder, terms_csv, tmp_path, monkeypatch
):
    folder, model = shutil.copytree(tiny_encoder(), tmp_path / "encoder"), tmp_path / "model"
    options = "--model", "ceclcnn-max", "--pretrained", folder, "--epochs", 1
    assert (
        "held-out texts: ceclcnn-max" in ceclcnn("train", terms_csv, "-o", model, *options).stdout
    )
    shutil.rmtree(folder)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert ceclcnn("explain", model, "の鮫").stdout.startswith("fish")
    assert str(tmp_path).encode() not in model.read_bytes()

    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "needs the extra `pretrained`" in str(ceclcnn("explain", model, "の鮫").exception)
