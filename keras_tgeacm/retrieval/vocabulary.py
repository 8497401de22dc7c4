"""The n-grams that have weights of their own, and what counting tells of them."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.retrieval.ngrams import KINDS, Bags
from keras_tgeacm.retrieval.table import NgramTable

_UNUSED = 2**31
_TYPICAL_IDF = 6.0


class Lookup(NamedTuple):
    rows: tf.Tensor
    """The distinct rows of the weight tables that some n-grams have."""
    places: tf.Tensor
    """The place of each n-gram's row among those."""

    def spread(self, values: tf.Tensor) -> tf.Tensor:
        """Gives each n-gram the value of its row."""
        return tf.gather(values, self.places)


class NgramVocabulary(Block):
    """Has a row for each of `size` frequent n-grams, then one for all others of each kind."""

    def __init__(self, size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size, self.rows = size, size + len(KINDS)
        self.ids = self.add_weight((size,), "zeros", "int64", trainable=False, name="ids")
        self.rarity = self.weight("rarity", (self.rows,), "zeros", trainable=False)
        """Inverse document frequency, scaled to about 1."""
        self.topicality = self.weight("topicality", (self.rows,), "zeros", trainable=False)
        """-log P(the conversation lacks it | the reply has it), beyond chance. High for names."""

    def call(self, ids: tf.Tensor) -> Lookup:
        distinct, places = tf.unique(ids)
        known, distinct = tf.convert_to_tensor(self.ids), tf.cast(distinct, tf.int64)
        nearest = tf.minimum(tf.searchsorted(known, distinct), self.size - 1)
        shared = self.size + tf.cast(distinct % len(KINDS), tf.int32)
        rows = tf.unique(tf.where(tf.equal(tf.gather(known, nearest), distinct), nearest, shared))
        return Lookup(rows.y, tf.gather(rows.idx, places))

    def kinds(self, rows: tf.Tensor) -> tf.Tensor:
        ids = tf.gather(tf.convert_to_tensor(self.ids), tf.minimum(rows, self.size - 1))
        return tf.where(rows < self.size, tf.cast(ids % len(KINDS), tf.int32), rows - self.size)

    def rarities(self, lookup: Lookup) -> tf.Tensor:
        return lookup.spread(tf.gather(self.rarity.value, lookup.rows))

    def tfidf(self, bags: Bags, lookup: Lookup) -> tf.Tensor:
        """Returns each n-gram's rarity, scaled so that each text has length one."""
        rarities = self.rarities(lookup)
        return rarities * bags.spread(tf.math.rsqrt(bags.sums(tf.square(rarities)) + 1e-6))

    def rows_shared_with(self, other: Self) -> tuple[np.ndarray, np.ndarray]:
        """The rows, here and in `other`, that stand for the same n-grams."""
        ids, *known = np.intersect1d(self.ids.numpy(), other.ids.numpy(), return_indices=True)
        ours, theirs = (rows[ids != _UNUSED] for rows in known)
        return np.r_[ours, self.size : self.rows], np.r_[theirs, other.size : other.rows]

    def count(self, table: NgramTable) -> None:
        """Sets the n-grams and their statistics from the training pairs."""
        texts, pairs = table.texts, len(table.replies)
        found = tf.unique_with_counts(texts.values)
        ids, places, counts = (part.numpy() for part in found)
        frequent = np.argsort(-counts, kind="stable")[: min(self.size, np.sum(counts > 1))]
        known = np.sort(ids[frequent]).astype(np.int64)
        self.ids.assign(np.pad(known, (0, self.size - len(known)), constant_values=_UNUSED))
        lookup = self(ids)
        rows = lookup.spread(lookup.rows).numpy()

        def by_row(values: np.ndarray) -> np.ndarray:
            return np.bincount(rows, values, self.rows)

        members = np.maximum(by_row(np.ones(len(ids))), 1)
        idf = np.log((len(texts) + 1) / (by_row(counts) / members + 1))
        self.rarity.assign(idf / _TYPICAL_IDF)

        def occurrences(numbers: np.ndarray) -> np.ndarray:
            uses = np.repeat(np.bincount(numbers.ravel(), minlength=len(texts)), texts.lengths)
            return by_row(np.bincount(places, uses, len(ids)))

        in_replies = replace(texts, values=rows[places]).take(table.replies).values
        borrowed = np.bincount(in_replies[table.borrowed()], minlength=self.rows)
        given_reply = (borrowed + 0.1) / (occurrences(table.replies) + 2)
        by_chance = np.minimum(occurrences(table.turns) / members / pairs, 0.9)
        self.topicality.assign(np.maximum(np.log1p(-by_chance) - np.log1p(-given_reply), 0))
