"""What a model answers with, in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

BITS_PER_UNKNOWN_CHARACTER = 12
"""What spelling an unknown word costs. Without it, a small vocabulary would score best."""

type Outputs = Mapping[str, np.ndarray]
"""The outputs of a signature, each with one row for each post."""


@dataclass(frozen=True)
class Reply:
    post: str
    text: str
    post_emotion: dict[str, float]
    """The emotion perceived in the post, as a probability for each name."""
    response_emotion: dict[str, float]
    """The emotion that the reply was written with."""
    cut: bool
    """Whether the post was longer than the model reads."""
    attention: list[tuple[str, float]]
    """Each word of the post, with its mean attention weight over the reply."""
    alternatives: list[tuple[str, float]]
    """Up to `n_best` replies with their scores, best first. The first is `text`."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    """Without the end token."""
    confidence: float | None = None
    """A retriever's probability that the reply fits."""
    matched_post: str | None = None
    """The stored post that a retriever's reply once answered."""

    @classmethod
    def from_outputs(cls, post: str, row: Mapping[str, Any], emotions: Sequence[str]) -> Self:
        """Reads one row of the outputs of `with_options`."""

        def by_name(key: str) -> dict[str, float]:
            return dict(zip(emotions, row[key].tolist(), strict=True))

        attention = zip(row["post_words"], row["attention"].tolist(), strict=True)
        alternatives = zip(row["alternatives"], row["scores"].tolist(), strict=True)
        return cls(
            post=post,
            text=as_text(row["response"]),
            post_emotion=by_name("post_emotion"),
            response_emotion=by_name("response_emotion"),
            cut=bool(row["cut"]),
            attention=[(as_text(word).lstrip("▁"), weight) for word, weight in attention if word],
            alternatives=[(as_text(text), score) for text, score in alternatives][: row["found"]],
            prompt_tokens=int(row["prompt_tokens"]),
            reply_tokens=int(row["reply_tokens"]),
            confidence=float(row["confidence"]) if "confidence" in row else None,
            matched_post=as_text(row["matched_post"]) if "matched_post" in row else None,
        )

    @property
    def perceived(self) -> str:
        """The name of the post's likeliest emotion."""
        return max(self.post_emotion, key=self.post_emotion.__getitem__)

    @property
    def chosen(self) -> str:
        """The name of the reply's strongest emotion."""
        return max(self.response_emotion, key=self.response_emotion.__getitem__)

    def __str__(self) -> str:
        return self.text


class Scores(NamedTuple):
    """How likely given replies are. Each field has one row for each pair."""

    nll: np.ndarray
    """In nats, end token included. NaN for a model that gives no likelihood."""
    tokens: np.ndarray
    characters: np.ndarray
    """Non-space characters of the reply."""
    unknown_words: np.ndarray
    """Those that the model could neither generate nor copy."""
    unknown_characters: np.ndarray
    forecast: np.ndarray
    """`[pairs, emotions]`: the reply's emotion as forecast from the conversation alone."""

    @property
    def bits(self) -> np.ndarray:
        """The cost of each reply in bits, with the spelling of its unknown words."""
        return self.nll / np.log(2) + BITS_PER_UNKNOWN_CHARACTER * self.unknown_characters

    @property
    def bits_per_character(self) -> float:
        """Over all replies. Each one's end counts as a character."""
        return float(self.bits.sum() / (self.characters + 1).sum())


def as_text(value: str | bytes) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
