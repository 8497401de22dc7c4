"""Padded rows of tokens as one flat sequence, with no padding and no prefix twice."""

from typing import NamedTuple, Self

import tensorflow as tf


class Packing(NamedTuple):
    """Rows that begin alike share those tokens: a causal model gives them the same states.

    So the system prompt is read once for a batch, and a prompt once for all its candidates.
    """

    real: tf.Tensor
    """`[rows, time]`: false at padding, which may be on either side."""
    places: tf.Tensor
    """`[rows, time]`: where each token is in the flat sequence."""
    origins: tf.Tensor
    """`[tokens]`: where each flat token first stands, as `row * time + column`."""

    @classmethod
    def of(cls, ids: tf.Tensor, real: tf.Tensor) -> Self:
        rows, time = tf.shape(ids)[0], tf.shape(ids)[1]
        symbols = tf.cast(tf.transpose(tf.where(real, ids + 1, 0)), tf.int64)

        def extend(column: tf.Tensor, prefixes: tf.Tensor, seen: tf.TensorArray) -> tuple:
            prefixes = tf.unique(tf.cast(prefixes, tf.int64) * 2**31 + symbols[column]).idx
            return column + 1, prefixes, seen.write(column, prefixes + column * rows)

        seen = tf.while_loop(
            lambda column, *_: column < time,
            extend,
            (0, tf.zeros([rows], tf.int32), tf.TensorArray(tf.int32, time)),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None]), tf.TensorShape(None)),
        )[2]
        cells = tf.cast(tf.where(tf.reshape(real, [-1]))[:, 0], tf.int32)
        prefixes = tf.gather(tf.reshape(tf.transpose(seen.stack()), [-1]), cells)
        distinct, places = tf.unique(prefixes)
        return cls(
            real,
            tf.reshape(tf.scatter_nd(cells[:, None], places, [rows * time]), [rows, time]),
            tf.math.unsorted_segment_min(cells, places, tf.size(distinct)),
        )

    def pack(self, padded: tf.Tensor) -> tf.Tensor:
        """`[rows, time, ...]` to `[tokens, ...]`."""
        return tf.gather(tf.reshape(padded, [-1, *padded.shape[2:]]), self.origins)

    def unpack(self, packed: tf.Tensor) -> tf.Tensor:
        """`[tokens, ...]` to `[rows, time, ...]`, with some real token's values at padding."""
        return tf.gather(packed, self.places)
