"""Training batches whose rows are groups of pairs that serve as each other's negatives."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.corpus.batching import Batches
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.retrieval.ngrams import Bags, spans
from keras_tgeacm.retrieval.table import NgramTable

_LEAST_STEPS_AN_EPOCH = 64
_LEAST_BATCH_SIZE = 32


class Groups(NamedTuple):
    """A group is never split, so the update is the same on any number of lanes and replicas."""

    turn_ngrams: tf.Tensor
    """`[groups, n-grams]`: those of all the group's turns, padded on the right."""
    turn_lengths: tf.Tensor
    """`[groups, pairs, turns]`"""
    reply_ngrams: tf.Tensor
    reply_lengths: tf.Tensor
    post_emotion: tf.Tensor
    """`[groups, pairs, emotions]`. This and the next five are `Batch` fields, by group."""
    reply_emotion: tf.Tensor
    post_label: tf.Tensor
    reply_label: tf.Tensor
    pair_weight: tf.Tensor
    pair_seed: tf.Tensor
    weight: tf.Tensor
    """`[groups]`: how many of the pairs are real."""
    seed: tf.Tensor

    @property
    def turns(self) -> Bags:
        return _unpadded(self.turn_ngrams, self.turn_lengths)

    @property
    def replies(self) -> Bags:
        return _unpadded(self.reply_ngrams, self.reply_lengths[:, :, None])


class GroupedBatches:
    """`Batches` in random order, each dealt into `groups`. A small corpus gets smaller ones."""

    def __init__(
        self,
        examples: Examples,
        table: NgramTable,
        settings: TrainingSettings,
        groups: int,
        training_pairs: int,
        is_training: bool,
    ) -> None:
        size = max(training_pairs // _LEAST_STEPS_AN_EPOCH, _LEAST_BATCH_SIZE)
        size = math.ceil(min(size, settings.batch_size) / groups) * groups
        settings = settings.model_copy(
            update={"batch_size": size, "balance": settings.balance * is_training}
        )
        # Equal lengths keep the order random: neighbours in a file would be false negatives.
        lengths = np.zeros(len(examples), np.int32)
        self.plain = Batches(
            examples, lambda rows: {"row": rows}, (lengths, lengths), settings, shuffle=True
        )
        self.examples, self.table, self.groups = examples, table, groups
        self.is_training = is_training

    def __len__(self) -> int:
        return len(self.plain)

    def epochs(self) -> tf.data.Dataset:
        """A dataset of one epoch. Only training data comes in a new order each time."""
        plain = self.plain.epochs() if self.is_training else self.plain.endless(0).take(len(self))
        return self._grouped(plain)

    def endless(self, first_step: int) -> tf.data.Dataset:
        return self._grouped(self.plain.endless(first_step))

    def _grouped(self, batches: tf.data.Dataset) -> tf.data.Dataset:
        table, groups = self.table, self.groups
        with tf.device("CPU"):
            ids, offsets = (
                tf.constant(table.texts.values),
                tf.constant(table.texts.offsets, "int32"),
            )
            sides = {"turn": tf.constant(table.turns), "reply": tf.constant(table.replies)}

            def group(batch: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
                fields = {
                    name: tf.stack([values[first::groups] for first in range(groups)])
                    for name, values in batch.items()
                }
                rows, weights, seeds = (fields.pop(name) for name in ("row", "weight", "seed"))
                for side, numbers in sides.items():
                    texts = tf.gather(numbers, rows)
                    starts, ends = tf.gather(offsets, texts), tf.gather(offsets, texts + 1)
                    places = spans(tf.reshape(starts, [-1]), tf.reshape(ends, [-1]))[0]
                    totals = tf.reduce_sum(tf.reshape(ends - starts, [groups, -1]), axis=1)
                    ngrams = tf.RaggedTensor.from_row_lengths(
                        tf.gather(ids, places), totals, validate=False
                    )
                    fields |= {
                        f"{side}_ngrams": ngrams.to_tensor(),
                        f"{side}_lengths": ends - starts,
                    }
                by_group = {"weight": tf.reduce_sum(weights, axis=1), "seed": seeds[:, 0]}
                return {**fields, **by_group, "pair_weight": weights, "pair_seed": seeds}

            return batches.map(tf.autograph.experimental.do_not_convert(group)).prefetch(2)


def _unpadded(ngrams: tf.Tensor, lengths: tf.Tensor) -> Bags:
    starts = tf.range(tf.shape(ngrams)[0]) * tf.shape(ngrams)[1]
    places = tf.ragged.range(starts, starts + tf.reduce_sum(lengths, axis=[1, 2])).values
    return Bags.from_lengths(tf.gather(tf.reshape(ngrams, [-1]), places), lengths)
