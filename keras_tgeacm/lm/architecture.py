"""The sizes and constants of a Llama-style or Qwen3 decoder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

_SUPPORTED: dict[str, tuple[Any, ...]] = {
    "hidden_act": ("silu",),
    "attention_bias": (False,),
    "mlp_bias": (False,),
    "use_sliding_window": (False,),
    "quantization_config": (None,),
    # KerasHub would construct whichever classes such a file names.
    "registered_name": (None,),
}


class Unsupported(ValueError):
    """Names a feature of a backbone that this package cannot run."""


@dataclass(frozen=True)
class Architecture:
    family: str
    vocabulary_size: int
    layers: int
    width: int
    inner_width: int
    heads: int
    key_heads: int
    head_width: int
    epsilon: float
    tied: bool
    """Whether the output layer is the embedding table."""
    frequencies: list[float]
    """Of the rotary position embedding, in radians per token."""

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """Reads a Hugging Face `config.json`."""
        if config.get("model_type") not in ("llama", "qwen3"):
            raise Unsupported(f"its architecture is {config.get('model_type')!r}")
        for name, values in _SUPPORTED.items():
            if name in config and config[name] not in values:
                raise Unsupported(f"its config.json sets {name}")
        width, heads = config["hidden_size"], config["num_attention_heads"]
        head_width = config.get("head_dim") or width // heads
        if config["model_type"] == "llama" and head_width * heads != width:
            raise Unsupported("its config.json sets head_dim")
        return cls(
            family=config["model_type"],
            vocabulary_size=config["vocab_size"],
            layers=config["num_hidden_layers"],
            width=width,
            inner_width=config["intermediate_size"],
            heads=heads,
            key_heads=config["num_key_value_heads"],
            head_width=head_width,
            epsilon=config["rms_norm_eps"],
            tied=config["tie_word_embeddings"],
            frequencies=_rotary_frequencies(config, head_width).tolist(),
        )

    @property
    def normalizes_heads(self) -> bool:
        return self.family == "qwen3"

    @property
    def projections(self) -> dict[str, tuple[int, int]]:
        """The outputs and inputs of a layer's four matrices."""
        return {
            "query_key_value": ((self.heads + 2 * self.key_heads) * self.head_width, self.width),
            "attention_output": (self.width, self.heads * self.head_width),
            "gate_up": (2 * self.inner_width, self.width),
            "down": (self.width, self.inner_width),
        }

    @property
    def parameters(self) -> int:
        tables = (1 if self.tied else 2) * self.vocabulary_size * self.width
        return tables + self.layers * sum(map(math.prod, self.projections.values()))


def _rotary_frequencies(config: Mapping[str, Any], head_width: int) -> np.ndarray:
    rope = {**config, **(config.get("rope_parameters") or config.get("rope_scaling") or {})}
    frequencies = float(rope["rope_theta"]) ** (-np.arange(0, head_width, 2) / head_width)
    match rope.get("rope_type", rope.get("type", "default")):
        case "default":
            return frequencies
        case "llama3":  # Slows the frequencies that made few turns in a pretraining sequence.
            turns = rope["original_max_position_embeddings"] * frequencies / (2 * math.pi)
            band = [rope["low_freq_factor"], rope["high_freq_factor"]]
            return frequencies * np.interp(turns, band, [1 / rope["factor"], 1])
        case other:
            raise Unsupported(f"its rotary embedding is of type {other!r}")
