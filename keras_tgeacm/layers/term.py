"""A model's named losses and measures."""

from dataclasses import dataclass

import tensorflow as tf


@dataclass(frozen=True)
class Term:
    """Logged as `sum(total) / sum(count)`. The objective gains `weight * total` of the mean row."""

    total: tf.Tensor
    """`[batch]`"""
    count: tf.Tensor | float = 1.0
    """`[batch]`, or the same for every row."""
    weight: tf.Tensor | float | None = None
    """None for a measure that is only logged."""


def accuracy(scores: tf.Tensor, labels: tf.Tensor) -> Term:
    """How often the top score is the label, among the rows that have one."""
    is_right = tf.equal(tf.argmax(scores, axis=1, output_type=tf.int32), labels)
    return Term(tf.cast(is_right, tf.float32), tf.cast(labels >= 0, tf.float32))
