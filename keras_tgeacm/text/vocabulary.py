"""The tokens that a model knows."""

import base64
import collections
import functools
import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np

from keras_tgeacm.text.tokenizer import TOKENIZER_VERSION

PAD, UNKNOWN, START, END = range(4)
SPECIAL_TOKENS = ["<pad>", "<unknown>", "<start>", "<end>"]

_BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    """The special tokens, then the rest from most to least frequent in replies."""
    counts: list[int]
    """How often each token occurs in the training replies."""
    spellings: dict[str, str] = field(default_factory=dict)
    """Words that are usually written with capitals, such as `{"london": "London"}`."""
    subword_model: bytes | None = None
    """A SentencePiece model when `words` are pieces of words."""
    tokenizer_version: int = TOKENIZER_VERSION

    def __len__(self) -> int:
        return len(self.words)

    @functools.cached_property
    def frequencies(self) -> np.ndarray:
        """The unigram distribution of reply tokens, smoothed so that none is zero."""
        smoothed = np.array(self.counts, np.float64) + 0.2
        return (smoothed / smoothed.sum()).astype(np.float32)

    @functools.cached_property
    def surfaces(self) -> list[bytes]:
        """What each token adds to a text, with a space before each new word."""
        tokens = self.words[len(SPECIAL_TOKENS) :]
        if self.subword_model is None:
            surfaces = [f" {word}".encode() for word in tokens]
        else:
            surfaces = [_piece_surface(piece) for piece in tokens]
        return [b""] * len(SPECIAL_TOKENS) + surfaces

    @functools.cached_property
    def plain_words(self) -> list[str]:
        """The tokens as a lexicon or a file of vectors would list them."""
        return [surface.decode(errors="replace").strip() for surface in self.surfaces]

    def extended(self, other: Self) -> Self:
        """Returns these tokens in their places, then those that only `other` has."""
        counts = collections.Counter(dict(zip(self.words, self.counts, strict=True)))
        counts.update(dict(zip(other.words, other.counts, strict=True)))
        spellings = other.spellings | self.spellings
        return replace(self, words=list(counts), counts=list(counts.values()), spellings=spellings)

    def to_json(self) -> dict[str, Any]:
        model = self.subword_model and base64.b64encode(self.subword_model).decode()
        return {**{f.name: getattr(self, f.name) for f in fields(self)}, "subword_model": model}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        model = values["subword_model"] and base64.b64decode(values["subword_model"])
        return cls(**{**values, "subword_model": model})


def _piece_surface(piece: str) -> bytes:
    byte = _BYTE_PIECE.fullmatch(piece)
    return bytes.fromhex(byte[1]) if byte else piece.replace("▁", " ").encode()
