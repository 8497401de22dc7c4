"""A split held in memory as flat arrays of numbers, so that it is tokenized only once."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.runtime import LANES
from keras_tgeacm.text.codec import last_bytes
from keras_tgeacm.text.tokenizer import Tokenizer, as_tensor

_CHUNK_PAIRS = 32_768


@dataclass(frozen=True)
class Rows:
    """Rows of different lengths."""

    values: np.ndarray
    offsets: np.ndarray
    """Row `i` is `values[offsets[i] : offsets[i + 1]]`."""

    @classmethod
    def from_lengths(cls, values: np.ndarray, lengths: np.ndarray) -> Self:
        return cls(values, np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        values = np.concatenate([part.values for part in parts])
        return cls.from_lengths(values, np.concatenate([part.lengths for part in parts]))

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(np.zeros(0, np.int32), np.zeros(count + 1, np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, rows: np.ndarray) -> Self:
        starts, lengths = self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows]
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return self.from_lengths(self.values[shifts + np.arange(len(shifts))], lengths)

    def expanded(self, tokens_of_value: Self) -> Self:
        """Each value replaced by the row of `tokens_of_value` that it numbers."""
        if not len(self) or (tokens_of_value.lengths == 1).all():
            return replace(self, values=tokens_of_value.values[self.values])
        parts = []
        for start in range(0, len(self), _CHUNK_PAIRS):
            offsets = self.offsets[start : start + _CHUNK_PAIRS + 1]
            tokens = tokens_of_value.take(self.values[offsets[0] : offsets[-1]])
            parts.append(replace(tokens, offsets=tokens.offsets[offsets - offsets[0]]))
        return self.joined(parts)


@dataclass(frozen=True)
class Labels:
    """The emotions of many texts. Few distinct sets occur, so each row only numbers its set."""

    sets: np.ndarray
    multi_hot: np.ndarray
    """`[sets, emotions]`. The neutral emotion is on only where no other is."""
    primary_of_set: np.ndarray
    """`[sets]`, and -1 where there is no label."""

    @classmethod
    def of(cls, labels: Sequence[tuple[str, ...]], emotions: Sequence[str]) -> Self:
        numbers = {names: number for number, names in enumerate(dict.fromkeys(labels))}
        multi_hot = np.zeros((len(numbers), len(emotions)), np.float32)
        primary = np.full(len(numbers), -1, np.int32)
        for names, number in numbers.items():
            felt = [emotions.index(name) for name in [n for n in names if n != NEUTRAL] or names]
            multi_hot[number, felt] = 1
            primary[number] = felt[0] if felt else -1
        return cls(np.fromiter(map(numbers.__getitem__, labels), np.int32), multi_hot, primary)

    @property
    def primary(self) -> np.ndarray:
        return self.primary_of_set[self.sets]

    @property
    def counts(self) -> np.ndarray:
        """How often each emotion is the primary one."""
        primary = self.primary
        return np.bincount(primary[primary >= 0], minlength=self.multi_hot.shape[1])


@dataclass(frozen=True)
class Examples:
    """A split as numbers. The texts are empty for a model that has its own codec."""

    posts: Rows
    replies: Rows
    turns: Rows
    """The turns that contexts consist of. Many pairs share one."""
    contexts: Rows
    """Each pair's earlier turns, oldest first, as numbers of rows of `turns`."""
    post_labels: Labels
    reply_labels: Labels
    pairs: Callable[[], Iterator[Pair]]
    """Reads the split again, as text."""

    def __len__(self) -> int:
        return len(self.posts)

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything but `pairs`, flat."""
        parts = {name: part for name, part in vars(self).items() if name != "pairs"}
        return {f"{n}.{k}": array for n, part in parts.items() for k, array in vars(part).items()}

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], pairs: Callable[[], Iterator[Pair]]
    ) -> Self:
        def part(name: str, kind: type) -> Any:
            return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))

        parts = {f.name: part(f.name, f.type) for f in fields(cls) if f.name != "pairs"}  # type: ignore[arg-type]
        return cls(**parts, pairs=pairs)

    def with_ids(self, ids_of_words: Rows) -> Self:
        """Returns these examples with each numbered word replaced by its tokens' ids."""
        texts = {"posts": self.posts, "replies": self.replies, "turns": self.turns}
        expanded: dict = {name: rows.expanded(ids_of_words) for name, rows in texts.items()}
        return replace(self, **expanded)


def segment_pairs(
    pairs: Callable[[], Iterator[Pair]],
    emotions: Sequence[str],
    tokenizer: Tokenizer | None,
    context_turns: int,
) -> tuple[Examples, list[str]]:
    """Returns the pairs as numbered words, and the word of each number."""
    numbers: dict[bytes, int] = {}
    label_sets: dict[tuple[str, ...], tuple[str, ...]] = {}
    texts: tuple[list[Rows], ...] = ([], [], [])
    labels: tuple[list[tuple[str, ...]], ...] = ([], [])
    contexts: list[Rows] = []

    def split(chunk: Sequence[str], keeps_end: bool) -> tuple[Rows, Iterable[bytes]]:
        if tokenizer is None or not chunk:
            return Rows.empty(len(chunk)), ()
        distinct_texts, text_numbers = tf.unique(as_tensor(chunk))
        words = tokenizer(last_bytes(distinct_texts) if keeps_end else distinct_texts)
        distinct_words, word_numbers = tf.unique(words.values)
        rows = Rows(word_numbers.numpy(), words.row_splits.numpy())
        return rows.take(text_numbers.numpy()), distinct_words.numpy()

    with ThreadPoolExecutor(LANES) as lanes:
        for chunk in itertools.batched(pairs(), _CHUNK_PAIRS, strict=False):
            columns = list(zip(*chunk, strict=True))
            turns, context = _numbered_turns(columns[4], context_turns, sum(map(len, texts[2])))
            contexts.append(context)
            sides = lanes.map(split, (*columns[:2], turns), (True, False, True))
            for side, (rows, words) in zip(texts, sides, strict=True):
                renumber = np.array([numbers.setdefault(w, len(numbers)) for w in words], np.int32)
                side.append(replace(rows, values=renumber[rows.values]))
            for known, column in zip(labels, columns[2:4], strict=True):
                known.extend(label_sets.setdefault(names, names) for names in column)
    posts, replies, all_turns = map(Rows.joined, texts)
    post_labels, reply_labels = (Labels.of(side, emotions) for side in labels)
    examples = Examples(
        posts, replies, all_turns, Rows.joined(contexts), post_labels, reply_labels, pairs
    )
    return examples, [word.decode() for word in numbers]


def _numbered_turns(
    contexts: Sequence[Sequence[str]], most: int, first: int
) -> tuple[list[str], Rows]:
    """The distinct turns among the last `most` of each context, numbered from `first`."""
    if not most:
        return [], Rows.empty(len(contexts))
    numbers: dict[str, int] = {}
    kept = [[turn for turn in context if turn.strip()][-most:] for context in contexts]
    values = [numbers.setdefault(turn, first + len(numbers)) for turns in kept for turn in turns]
    lengths = np.fromiter(map(len, kept), np.int64)
    return list(numbers), Rows.from_lengths(np.array(values, np.int32), lengths)
