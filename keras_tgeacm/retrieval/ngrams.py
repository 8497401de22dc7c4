"""Texts as bags of hashed n-grams, inside the graph."""

from typing import Any, NamedTuple, Self

import tensorflow as tf

from keras_tgeacm.text.codec import last_bytes, last_turns
from keras_tgeacm.text.normalization import Normalizer
from keras_tgeacm.text.tokenizer import EMOTICON, LETTER

UNIGRAM, BIGRAM, EDGE = KINDS = range(3)
"""An id's remainder by 3. An edge is a text's first or last token, marked as such."""

_TOKEN = rf"{EMOTICON}|(?:{LETTER}\pM*|[0-9])+(?:'[a-z]+)?|[^ ]"
_HASHES = 715_827_881  # The largest prime that keeps ids within int32.
_MULTIPLIER = 1_000_003
_START, _END = 1, 2


class Bags(NamedTuple):
    """The distinct n-grams of `count` texts, one text after another."""

    ids: tf.Tensor
    texts: tf.Tensor
    """The number of the text that each n-gram is in."""
    count: tf.Tensor

    @classmethod
    def from_lengths(cls, ids: tf.Tensor, lengths: tf.Tensor) -> Self:
        lengths = tf.cast(tf.reshape(lengths, [-1]), tf.int32)
        ids = tf.convert_to_tensor(ids)
        texts = tf.searchsorted(tf.cumsum(lengths), tf.range(tf.size(ids)), side="right")
        return cls(ids, texts, tf.size(lengths))

    def sums(self, values: tf.Tensor) -> tf.Tensor:
        """Adds up a value of each n-gram, text by text."""
        return tf.math.unsorted_segment_sum(values, self.texts, self.count)

    def spread(self, values: tf.Tensor) -> tf.Tensor:
        """Gives each n-gram the value of its text."""
        return tf.gather(values, self.texts)

    def followed_by(self, other: Bags) -> Bags:
        ids = tf.concat([self.ids, other.ids], 0)
        texts = tf.concat([self.texts, other.texts + self.count], 0)
        return Bags(ids, texts, self.count + other.count)

    def take(self, texts: tf.Tensor) -> Bags:
        bounds = (tf.searchsorted(self.texts, texts, side) for side in ("left", "right"))
        places, owners = spans(*bounds)
        return Bags(tf.gather(self.ids, places), owners, tf.size(texts))


def spans(starts: tf.Tensor, ends: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the numbers from each start up to its end, and which span each of them is in."""
    places = tf.ragged.range(starts, ends, row_splits_dtype=tf.int32).values
    return places, Bags.from_lengths(places, ends - starts).texts


class NgramReader:
    """Reads single tokens and neighbouring pairs. It needs no dictionary.

    A token is a word, an emoticon, a mark, or a character of a script without spaces.
    """

    def __init__(self) -> None:
        self.normalize = Normalizer()

    @property
    def resources(self) -> list[Any]:
        return self.normalize.resources

    def tokens(self, texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the tokens of `[batch]` texts, and the number of the text that each is in."""
        spaced = tf.strings.regex_replace(self.normalize(last_bytes(texts)), _TOKEN, r" \0")
        tokens = tf.compat.v1.string_split(spaced, " ")
        return tokens.values, tokens.indices[:, 0]

    def token_counts(self, texts: tf.Tensor) -> tf.Tensor:
        owners = self.tokens(texts)[1]
        return tf.math.unsorted_segment_sum(tf.ones_like(owners, tf.int32), owners, tf.size(texts))

    def bags(self, texts: tf.Tensor) -> Bags:
        tokens, owners = self.tokens(texts)
        hashes = tf.strings.to_hash_bucket_fast(tokens, _HASHES)
        neighbours = tf.pad(owners, [[1, 1]], constant_values=-1)
        is_first, is_last = (tf.not_equal(owners, at) for at in (neighbours[:-2], neighbours[2:]))
        previous = tf.pad(hashes, [[1, 0]])[:-1]
        unigrams = _id(hashes, UNIGRAM)
        bigrams = tf.where(is_first, _pair(_START, hashes, EDGE), _pair(previous, hashes, BIGRAM))
        endings = tf.where(is_last, _pair(hashes, _END, EDGE), unigrams)
        keys = tf.stack([unigrams, bigrams, endings], axis=1) + owners[:, None] * 2**31
        distinct = tf.unique(tf.reshape(keys, [-1])).y
        ids, numbers = (tf.cast(part, tf.int32) for part in (distinct % 2**31, distinct // 2**31))
        return Bags(ids, numbers, tf.size(texts))

    def fingerprints(self, texts: tf.Tensor) -> tf.Tensor:
        """Returns a number for each text, the same whatever its case, width and spacing."""
        plain = tf.strings.regex_replace(self.normalize(last_bytes(texts)), " ", "")
        return tf.strings.to_hash_bucket_fast(plain, 2**63 - 1)


def newest_first(posts: tf.Tensor, contexts: tf.Tensor, context_turns: int) -> tf.Tensor:
    """`[batch, 1 + context_turns]`: each post, then the turns before it, then empty texts."""
    turns = last_turns(contexts, context_turns)
    places = turns.row_splits[1:, None] - tf.range(context_turns, dtype=tf.int64)
    places *= tf.cast(places > turns.row_splits[:-1, None], tf.int64)
    earlier = tf.gather(tf.concat([[""], turns.values], 0), places)
    return tf.concat([posts[:, None], earlier], axis=1)


def _id(hashes: tf.Tensor, kind: int) -> tf.Tensor:
    return hashes * len(KINDS) + kind


def _pair(first: tf.Tensor | int, second: tf.Tensor | int, kind: int) -> tf.Tensor:
    return _id((first * _MULTIPLIER + second) % _HASHES, kind)
