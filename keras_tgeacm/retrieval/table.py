"""Pairs held as n-grams, so that a text that many pairs share is read only once."""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np

from keras_tgeacm.corpus.encoded import Rows
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.retrieval.ngrams import NgramReader
from keras_tgeacm.runtime import LANES
from keras_tgeacm.text.tokenizer import as_tensor

_CHUNK_TEXTS = 8192
_CHUNK_PAIRS = 65_536


@dataclass(frozen=True)
class NgramTable:
    texts: Rows
    """The sorted n-grams of each distinct text. The first text is the empty one."""
    replies: np.ndarray
    """`[pairs]` numbers of texts."""
    turns: np.ndarray
    """`[pairs, 1 + context turns]` numbers of texts, in the order of `newest_first`."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], context_turns: int) -> Self:
        numbers, reader = {"": 0}, NgramReader()
        table = np.zeros((len(pairs), 2 + context_turns), np.int32)
        for row, pair in zip(table, pairs, strict=True):
            earlier = [turn for turn in reversed(pair.context) if turn.strip()][:context_turns]
            texts = (pair.response, pair.post, *earlier)
            row[: len(texts)] = [numbers.setdefault(text, len(numbers)) for text in texts]

        def read(texts: Sequence[str]) -> Rows:
            ids, owners, _ = (part.numpy() for part in reader.bags(as_tensor(texts)))
            in_order = np.sort(_keys(owners, ids)).astype(np.int32)
            return Rows.from_lengths(in_order, np.bincount(owners, minlength=len(texts)))

        with ThreadPoolExecutor(LANES) as lanes:
            parts = list(lanes.map(read, itertools.batched(numbers, _CHUNK_TEXTS, strict=False)))
        return cls(Rows.joined(parts), table[:, 0], table[:, 1:])

    def borrowed(self) -> np.ndarray:
        """Returns, for each n-gram of each reply, whether the reply's conversation has it too."""
        known = _keys(np.repeat(np.arange(len(self.texts)), self.texts.lengths), self.texts.values)
        parts = []
        for start in range(0, len(self.replies), _CHUNK_PAIRS):
            chunk = slice(start, start + _CHUNK_PAIRS)
            replies = self.texts.take(self.replies[chunk])
            is_found = np.zeros(len(replies.values), bool)
            for column in self.turns[chunk].T:
                turns = np.repeat(column, replies.lengths)
                wanted = _keys(turns, replies.values)[turns > 0]
                found = known.take(np.searchsorted(known, wanted), mode="clip")
                is_found[turns > 0] |= found == wanted
            parts.append(is_found)
        return np.concatenate(parts)


def _keys(texts: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Numbers that sort by text and then by n-gram, with the n-gram in their low half."""
    return texts.astype(np.int64) << 32 | ids
