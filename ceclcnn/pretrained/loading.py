"""An encoder's network and tokenizer from a Hugging Face name or folder, as data and never code."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ceclcnn.errors import CeclcnnError
from ceclcnn.networks.runtime import seeded
from ceclcnn.progress import log

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {DEFAULT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}
_FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]
# By these keys, and private ones, a configuration could have transformers fetch or run code.
_CODE_KEYS = ("auto_map", "implementation", "quantization_config", "transformers_weights")

Config = dict[str, Any]


@contextmanager
def _transformers() -> Iterator[Any]:
    """The library, without its reports on weights that we leave out on purpose."""
    try:
        import transformers
    except ImportError as error:
        raise CeclcnnError(
            f"a pretrained encoder needs the extra `pretrained` ({error}); in ceclcnn's folder, "
            'run pip install ".[pretrained]"'
        ) from None
    notes = transformers.utils.logging
    verbosity, hook = notes.get_verbosity(), notes.set_tqdm_hook(_no_bar)
    notes.set_verbosity_error()
    try:
        yield transformers
    finally:
        notes.set_verbosity(verbosity)
        notes.set_tqdm_hook(hook)


def _no_bar(bar: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return bar(*arguments, **options | {"disable": True})


def read_encoder(name: str) -> tuple[Config, nn.Module, Any]:
    """The configuration, the network, and the `tokenizers.Tokenizer`."""
    with _transformers() as transformers:
        folder = encoder_folder(name)
        if not any(folder.glob("*.safetensors")):
            raise CeclcnnError(
                f"{name} has no weights in safetensors format, and no other format is read; "
                "load it with transformers, and give the folder that save_pretrained writes"
            )
        try:
            config, _ = transformers.PreTrainedConfig.get_config_dict(folder)
            config = _built(transformers, config)
            network = _network(transformers, config, folder, use_safetensors=True)
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, config=config, trust_remote_code=False
            ).backend_tokenizer
        except Exception as error:  # three libraries read these files, each with its own errors
            raise unusable(name, error) from error
    return _plain(config.to_dict()), network, tokenizer


def network_from(config: Config, weights: dict[str, Tensor]) -> nn.Module:
    """The weights of layers past the configuration's last are left out."""
    with _transformers() as transformers:
        return _network(transformers, _built(transformers, config), None, state_dict=weights)


def parameter_names(config: Config) -> set[str]:
    with _transformers() as transformers, seeded(0), torch.device("meta"):
        built = _built(transformers, config)
        return set(dict(transformers.MODEL_MAPPING[type(built)](built).named_parameters()))


def with_depth(config: Config, depth: int) -> Config:
    """The configuration of the first `depth` layers."""
    with _transformers() as transformers:
        built = _built(transformers, config)
        built.num_hidden_layers = depth
        if getattr(built, "layer_types", None):
            built.layer_types = built.layer_types[:depth]
        return _plain(built.to_dict())


def unusable(name: str, reason: object) -> CeclcnnError:
    first_line = str(reason).strip().partition("\n")[0]
    return CeclcnnError(f"{name} cannot be used as a text encoder: {first_line}")


def encoder_folder(name: str) -> Path:
    from huggingface_hub import errors, snapshot_download, utils

    if name and Path(name).is_dir():
        return Path(name)
    log.info("reading the encoder %s", name)
    revision = REVISIONS.get(name)
    try:
        with nullcontext() if log.isEnabledFor(logging.INFO) else utils.disable_progress_bars():
            folder = snapshot_download(
                name, revision=revision, allow_patterns=_FILES, ignore_patterns="*/*"
            )
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise CeclcnnError(
            f"pretrained is {name!r}, which is neither a folder nor a model that Hugging Face "
            "lets you download; check the name, and log in if the model is private or gated"
        ) from None
    except Exception as error:  # the HTTP client's errors differ from release to release
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise CeclcnnError(
            f"cannot download the encoder {name} from Hugging Face ({reason}); check the name and "
            "the network, or set pretrained to a folder that holds the encoder"
        ) from None
    return Path(folder)


def _plain(config: Config) -> Config:
    return {
        key: value
        for key, value in config.items()
        if not key.startswith("_") and not key.endswith(_CODE_KEYS)
    }


def _built(transformers: Any, config: Config) -> Any:
    kind = config.get("model_type")
    if kind not in transformers.CONFIG_MAPPING:
        raise CeclcnnError(
            f"transformers {transformers.__version__} has no model_type {kind!r}, and code that "
            "comes with a model is never run"
        )
    return transformers.CONFIG_MAPPING[kind].from_dict(_plain(config))


def _network(transformers: Any, config: Any, folder: Path | None, **options: Any) -> nn.Module:
    with seeded(0):  # a missing pooler, which is never read, is drawn at random
        network, report = transformers.MODEL_MAPPING[type(config)].from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            use_kernels=False,  # or on a GPU it would download code for some layers, and run it
            output_loading_info=True,
            **options,
        )
    if missing := [key for key in report["missing_keys"] if "pooler" not in key]:
        raise ValueError(f"it lacks the weight {min(missing)}")
    return network.requires_grad_(False)
