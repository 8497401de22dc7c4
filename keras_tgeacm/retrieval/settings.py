"""The settings of `tgeacm-retrieval`. docs/retrieval.md explains each name."""

from pydantic import Field

from keras_tgeacm.config.settings import ModelSettings
from keras_tgeacm.layers.emotion_selector import SelectorSettings


class RetrieverSettings(SelectorSettings, ModelSettings):
    units: int = Field(default=64, ge=1, le=1024)
    emotion_units: int = Field(default=16, ge=1, le=1024)
    ngrams: int = Field(default=60_000, ge=1, le=4_000_000)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    context_dropout: float = Field(default=0.6, ge=0, lt=1)
    fallback: str | None = Field(default=None, pattern=r"\S")
    fallback_share: float = Field(default=0.03, ge=0, lt=1)
