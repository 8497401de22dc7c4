"""Embedding similarity: how near a reply is in meaning to a reference."""

from collections.abc import Sequence
from itertools import chain
from typing import Protocol

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from keras_tgeacm.evaluation.memo import Memo


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> np.ndarray: ...


class Similarity:
    def __init__(self, encoder: Encoder) -> None:
        self.name = encoder.name
        self._vectors: Memo[str, np.ndarray] = Memo(encoder.encode)

    @classmethod
    def chosen(cls, encoder: Encoder | bool) -> Similarity | None:
        """True takes the pretrained multilingual encoder, which is downloaded once."""
        if not isinstance(encoder, bool):
            return cls(encoder)
        if not encoder:
            return None
        from keras_tgeacm.labelling.sentence_encoder import SentenceEncoder

        return cls(SentenceEncoder())

    def __call__(self, replies: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
        """Returns each reply's cosine with its nearest reference. An empty reply gets 0."""
        self._vectors(chain(replies, *references))  # Fills the memo in one batch.
        return [
            float(cosine_similarity(self._vectors([reply]), self._vectors(group)).max())
            if reply.strip()
            else 0.0
            for reply, group in zip(replies, references, strict=True)
        ]
