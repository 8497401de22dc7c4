"""The settings of a classifier preset."""

from typing import Any, Literal

from pydantic import Field

from keras_tgeacm.config.validation import Section

SECONDARY_THRESHOLD = 0.25


class BiLSTMSettings(Section):
    embedding_size: int = Field(default=64, gt=0)
    hidden_size: int = Field(default=64, gt=0)
    ngrams: int = Field(default=150_000, gt=0)
    embedded_ngrams: int = Field(default=12_000, gt=0)
    max_units: int = Field(default=128, gt=0, le=1024)
    linear_scale: float = Field(default=4.0, gt=0)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    ngram_dropout: float = Field(default=0.3, ge=0, lt=1)


class BertSettings(Section):
    backbone: str = "hf://google-bert/bert-base-chinese"
    top_layers: int | None = Field(default=None, gt=0)
    max_tokens: int = Field(default=64, gt=2)
    lowercase: bool = True
    dropout: float = Field(default=0.1, ge=0, lt=1)
    precision: Literal["float32", "mixed_bfloat16"] = "float32"


class LexiconSettings(Section):
    path: str | None = None


class TrainingSettings(Section):
    epochs: int = Field(default=4, gt=0)
    batch_size: int = Field(default=64, gt=0)
    learning_rate: float = Field(default=3e-3, gt=0)
    warmup: float = Field(default=0.06, ge=0, lt=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    teacher_texts: int = Field(default=200_000, gt=0)


class ClassifierSettings(Section):
    kind: Literal["bilstm", "bert", "lexicon"]
    secondary_threshold: float = Field(default=SECONDARY_THRESHOLD, gt=0, le=1)
    bilstm: BiLSTMSettings = BiLSTMSettings()
    bert: BertSettings = BertSettings()
    lexicon: LexiconSettings = LexiconSettings()
    training: TrainingSettings = TrainingSettings()

    @property
    def network(self) -> Any:
        """The section that belongs to `kind`."""
        return self.bert if self.kind == "bert" else self.bilstm
