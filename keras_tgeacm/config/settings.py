"""Everything a preset can say. docs/settings.md explains each name."""

from typing import Literal

from pydantic import Field

from keras_tgeacm.config.decoding import DecodingSettings
from keras_tgeacm.config.validation import Section


class ModelSettings(Section):
    """Each model extends these with its own."""

    name: str


class TextSettings(Section):
    vocabulary_size: int = Field(default=40_000, ge=5, le=1_000_000)
    max_length: int = Field(default=29, ge=1, le=200)
    subwords: bool = False
    context_turns: int = Field(default=0, ge=0, le=64)
    context_length: int = Field(default=128, ge=1, le=2048)


class TrainingSettings(Section):
    batch_size: int = Field(default=128, ge=1, le=65_536)
    epochs: float | None = Field(default=None, gt=0)
    steps: int | None = Field(default=None, ge=0)
    minutes: float | None = Field(default=None, gt=0)
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: float = Field(default=2.5e-3, gt=0)
    embedding_rate_factor: float = Field(default=1.0, ge=0)
    schedule: Literal["linear", "plateau", "constant"] = "linear"
    warmup_steps: int = Field(default=30, ge=0)
    clip_norm: float | None = Field(default=5.0, gt=0)
    balance: float = Field(default=0.0, ge=0, le=1)
    """0 draws examples as they come; 1 draws every reply emotion equally often."""
    validate_every: int | None = Field(default=None, ge=1)
    patience: int | None = Field(default=5, ge=1)
    keep: Literal["best", "last"] = "best"
    checkpoint_seconds: float = Field(default=60.0, ge=0)
    init: str | None = None
    use_init: bool = True
    expects_init: bool = False
    """Whether the preset was published with a warm start, so that its absence is reported."""
    least_pairs: int = Field(default=0, ge=0)
    """With fewer training pairs, `train` warns that the preset will not learn to make sense."""
    seed: int = Field(default=0, ge=0, le=2**31 - 1)
    precision: Literal["auto", "float32", "mixed_float16", "mixed_bfloat16"] = "auto"
    strategy: Literal["auto", "one_device", "mirrored", "multi_worker"] = "auto"
    lanes: int | None = Field(default=None, ge=1, le=16)

    @property
    def warm_start(self) -> str | None:
        """The model to start from, unless an ablation ignores it."""
        return self.init if self.use_init else None


class Settings[ModelSettingsT: ModelSettings](Section):
    model: ModelSettingsT
    text: TextSettings = TextSettings()
    training: TrainingSettings = TrainingSettings()
    decoding: DecodingSettings = DecodingSettings()
