"""Finds a pretrained backbone, checks that it can run here, and reads it with KerasHub."""

import contextlib
import gc
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.block import seeded_weights
from keras_tgeacm.lm.architecture import Architecture, Unsupported
from keras_tgeacm.lm.byte_pairs import BytePairTables
from keras_tgeacm.lm.chat_template import ChatTemplate

ENGLISH_BACKBONE = "hf://HuggingFaceTB/SmolLM2-135M-Instruct"
MULTILINGUAL_BACKBONE = "hf://Qwen/Qwen3-0.6B"

_HUB = "hf://"
_TEXT_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHT_FILES = ["model*.safetensors", "model.safetensors.index.json"]
_BYTES_PER_PARAMETER = 10  # Our float32 copy, KerasHub's, and a matrix on its way between them.
_WORKING_BYTES = 2**30
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def is_english(texts: Iterable[str]) -> bool:
    """Whether nearly all letters of `texts` are ASCII."""
    letters = [letter.isascii() for text in texts for letter in text if letter.isalpha()]
    return sum(letters) >= 0.95 * len(letters)


def default_backbone(texts: Iterable[str]) -> str:
    return ENGLISH_BACKBONE if is_english(texts) else MULTILINGUAL_BACKBONE


class Pretrained:
    """A backbone in Hugging Face's format, named `hf://OWNER/NAME[@REVISION]` or by its folder.

    Only JSON, safetensors and the chat template are read, so no code of its own ever runs.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        with self._explained():
            self.folder = self._fetch(_TEXT_FILES)
            self.config = self._json("config.json")
            self.architecture = Architecture.from_config(self.config)

    @property
    def exact_name(self) -> str:
        """A name that gives the same files later, from any working directory."""
        if self.name.startswith(_HUB):
            return f"{self.name.partition('@')[0]}@{self.folder.name}"
        return str(self.folder.resolve())

    def tokenizer(self) -> BytePairTables:
        with self._explained():
            return BytePairTables.from_tokenizer(self._json("tokenizer.json"))

    def chat_template(self, system_prompt: str) -> ChatTemplate:
        with self._explained():
            config, file = self._json("tokenizer_config.json"), self.folder / "chat_template.jinja"
            if file.is_file():
                config["chat_template"] = file.read_text(encoding="utf-8")
            return ChatTemplate.render(config, self._json("tokenizer.json"), system_prompt)

    def require_memory(self) -> None:
        needed = self.architecture.parameters * _BYTES_PER_PARAMETER + _WORKING_BYTES
        if needed > (free := _free_memory()):
            raise UserError(
                f"the backbone {self.name} needs about {needed / 1e9:.1f} GB of memory, and "
                f"{free / 1e9:.1f} GB is free. Free some, set model.backbone to a smaller model, "
                "or train tgeacm-retrieval."
            )

    def weights(self) -> Iterator[tuple[str, np.ndarray]]:
        """Yields the weights of a `Backbone` by name, one at a time to save memory."""
        with self._explained():
            from keras_hub.models import Llama3Backbone, Qwen3Backbone

            folder = self._fetch(_WEIGHT_FILES)
            if not any(folder.glob(_WEIGHT_FILES[0])):
                raise Unsupported("it has no model.safetensors")
            stored = self.config.get("dtype") or self.config.get("torch_dtype")
            loader = Qwen3Backbone if self.architecture.family == "qwen3" else Llama3Backbone
            with seeded_weights(0):
                source = loader.from_preset(
                    str(folder.resolve()), dtype="bfloat16" if stored == "bfloat16" else "float32"
                )
        yield from _converted(source, self.architecture)
        del source
        gc.collect()  # A functional model is a reference cycle.

    def _fetch(self, patterns: list[str]) -> Path:
        if not self.name.startswith(_HUB):
            if not Path(self.name).expanduser().is_dir():
                raise UserError(
                    f"model.backbone {self.name!r} is not a folder. "
                    f"Name a model on Hugging Face as {_HUB}OWNER/NAME."
                )
            return Path(self.name).expanduser()
        from huggingface_hub import snapshot_download

        repository, _, revision = self.name.removeprefix(_HUB).partition("@")
        try:
            return Path(
                snapshot_download(repository, revision=revision or None, allow_patterns=patterns)
            )
        except Exception as error:  # The hub, its HTTP client and Xet share no narrower class.
            raise UserError(
                f"cannot download {self.name} ({_first_line(error)}). Check the name and the "
                "network, set HF_TOKEN for a gated model or HF_ENDPOINT for a mirror, or set "
                "model.backbone to a folder that holds the model."
            ) from error

    def _json(self, name: str) -> dict[str, Any]:
        return json.loads((self.folder / name).read_bytes())

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """Turns whatever reading someone else's files raises into one message."""
        try:
            yield
        except UserError:
            raise
        except ImportError as error:
            raise UserError(
                f"tgeacm-lm needs the lm extra: pip install '.[lm]' ({error})"
            ) from error
        except Unsupported as error:
            raise UserError(
                f"the backbone {self.name} is not supported: {error}. Choose a chat model of the "
                f"Llama or Qwen3 family, such as {ENGLISH_BACKBONE} or {MULTILINGUAL_BACKBONE}."
            ) from error
        except Exception as error:
            raise UserError(
                f"the backbone {self.name} is incomplete or damaged ({_first_line(error)}). "
                "Download it again."
            ) from error


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition('\n')[0][:200]}"


def _free_memory() -> int:
    import psutil

    free = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):  # There is no container, or it has no limit.
        return min(free, int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return free


def _converted(source: Any, architecture: Architecture) -> Iterator[tuple[str, np.ndarray]]:
    """KerasHub's weights as `[layers, outputs, inputs]`, with each norm's scale folded in."""

    def read(layer: Any, path: str) -> np.ndarray:
        [weight] = (weight for weight in layer.weights if weight.path.endswith(f"/{path}"))
        return weight.numpy().astype(np.float32)

    def fused(layer: Any, parts: list[str], norm: str | None, inputs: int) -> np.ndarray:
        kernels = [read(layer, f"{part}/kernel").reshape(inputs, -1).T for part in parts]
        return np.concatenate(kernels) * (read(layer, f"{norm}/scale") if norm else 1)

    layers = source.transformer_layers
    for name, parts, norm in [
        ("query_key_value", ["query", "key", "value"], "self_attention_layernorm"),
        ("attention_output", ["attention_output"], None),
        (
            "gate_up",
            ["feedforward_gate_dense", "feedforward_intermediate_dense"],
            "feedforward_layernorm",
        ),
        ("down", ["feedforward_output_dense"], None),
    ]:
        shape = architecture.projections[name]
        stacked = np.empty((len(layers), *shape), np.float32)
        for index, layer in enumerate(layers):
            stacked[index] = fused(layer, parts, norm, shape[1])
        yield name, stacked
    if architecture.normalizes_heads:
        heads = ["query"] * architecture.heads + ["key"] * architecture.key_heads
        paths = [f"{head}_dense_layernorm/scale" for head in heads]
        yield "head_scales", np.array([[read(layer, path) for path in paths] for layer in layers])
    yield "final_scale", read(source.layer_norm, "scale")
    yield "embeddings", read(source.token_embedding, "embeddings")
    if not architecture.tied:
        yield "output_embeddings", read(source.token_embedding, "reverse_embeddings").T
