"""How replies are searched for. The defaults are the papers' plain greedy decoding."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from keras_tgeacm.config.validation import Section, validate

MAX_NGRAM = 4


class DecodingOptions(Section):
    """What a caller may change for each request, in Python or in the export."""

    search: Literal["greedy", "beam", "sample"] = "greedy"
    beam_width: int = Field(default=5, ge=1, le=64)
    samples: int = Field(default=1, ge=1, le=64)
    """Sampled replies to rerank."""
    n_best: int = Field(default=1, ge=1, le=64)
    top_k: int = Field(default=40, ge=1, le=1000)
    """The plausible words of each step. Sampling and every rule choose among these."""
    top_p: float = Field(default=1.0, gt=0, le=1)
    temperature: float = Field(default=1.0, ge=0.01, le=10)
    seed: int = Field(default=0, ge=0, le=2**31 - 1)
    min_length: int = Field(default=1, ge=0, le=200)
    max_length: int = Field(default=29, ge=1, le=200)
    length_penalty: float = Field(default=1.0, ge=0, le=4)
    """Finished replies rank by score / length ** length_penalty."""
    no_repeat_ngram: int = Field(default=0, ge=0, le=MAX_NGRAM)
    no_echo_ngram: int = Field(default=0, ge=0, le=MAX_NGRAM)
    repetition_penalty: float = Field(default=0.0, ge=0, le=20)
    echo_penalty: float = Field(default=0.0, ge=0, le=20)
    emoticon_penalty: float = Field(default=0.0, ge=0, le=20)
    emotion_strength: float = Field(default=0.0, ge=0, le=10)
    anti_generic: float = Field(default=0.0, ge=0, le=10)
    block_words: bool = False
    draw_emotion: bool = False
    """With no emotion asked for, draw one from the model's forecast and commit to it."""

    @model_validator(mode="after")
    def _lengths_agree(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError(f"min_length {self.min_length} exceeds max_length {self.max_length}")
        return self

    @property
    def has_one_hypothesis(self) -> bool:
        """Whether each word is final as soon as it is chosen."""
        return {"greedy": 1, "beam": self.beam_width, "sample": self.samples}[self.search] == 1

    def changed(self, **changes: Any) -> DecodingOptions:
        """These options with `changes`. Greedy search turns off every rule but the blocklist."""
        changes = {name: value for name, value in changes.items() if value is not None}
        is_plain = changes.get("search") == "greedy"
        kept = {"max_length", "block_words"} if is_plain else DecodingOptions.model_fields
        values = self.model_dump(include=set(kept)) | changes
        if "min_length" not in changes and isinstance(values["max_length"], int):
            values["min_length"] = min(values.get("min_length", 1), max(values["max_length"], 0))
        return validate(DecodingOptions, values)


class DecodingSettings(DecodingOptions):
    """A model's default options, and the words that `block_words` blocks."""

    builtin_blocklist: bool = True
    blocklist: list[str] | str = []
    """More entries, or a file of them, which is read into the model when it is built."""
