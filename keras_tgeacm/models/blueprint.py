"""Everything that a model is constructed from. It travels inside the saved model."""

from dataclasses import dataclass, field
from typing import Any, Self

from keras_tgeacm.config.settings import ModelSettings, Settings
from keras_tgeacm.config.validation import validate
from keras_tgeacm.models.migrations import MODEL_FORMAT
from keras_tgeacm.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Blueprint:
    settings: Settings
    vocabulary: Vocabulary
    """Only the special tokens, for a model that does not use words."""
    emotions: list[str]
    emotion_frequencies: list[float]
    mean_reply_length: float
    """In tokens, with the end token."""
    posts_are_labelled: bool
    corpus_fingerprint: str
    facts: dict[str, Any] = field(default_factory=dict)
    """What the model's own `study` found in the corpus."""

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "format_version": MODEL_FORMAT.version,
            "settings": self.settings.model_dump(),
            "vocabulary": self.vocabulary.to_json(),
        }

    @classmethod
    def from_json(cls, values: dict[str, Any], model_settings: type[ModelSettings]) -> Self:
        values = dict(values)
        values = MODEL_FORMAT.upgraded(values, values.pop("format_version"), "the model")
        values["settings"] = validate(Settings[model_settings], values["settings"])  # type: ignore[valid-type]
        values["vocabulary"] = Vocabulary.from_json(values["vocabulary"])
        return cls(**values)
