"""Sums gradients over lanes and replicas, before anything clips or squares them."""

from collections.abc import Sequence

import keras
import tensorflow as tf

from keras_tgeacm.internals import taking_summed_gradients
from keras_tgeacm.optimization.row_adam import RowAdam

type Gradient = tf.Tensor | tf.IndexedSlices


def add(parts: Sequence[Gradient]) -> Gradient:
    if all(isinstance(part, tf.IndexedSlices) for part in parts):
        values = tf.concat([part.values for part in parts], axis=0)
        indices = tf.concat([part.indices for part in parts], axis=0)
        return tf.IndexedSlices(values, indices, parts[0].dense_shape)
    return tf.add_n([tf.convert_to_tensor(part) for part in parts])


def merge_rows(gradient: Gradient) -> Gradient:
    """Adds up repeated embedding rows. Keras squares them apart, which is wrong."""
    if not isinstance(gradient, tf.IndexedSlices):
        return gradient
    rows, places = tf.unique(gradient.indices)
    values = tf.math.unsorted_segment_sum(gradient.values, places, tf.size(rows))
    return tf.IndexedSlices(values, rows, gradient.dense_shape)


def sum_over_replicas(values: Sequence[Gradient]) -> list[Gradient]:
    replicas = tf.distribute.get_replica_context()
    if replicas.num_replicas_in_sync == 1:
        return list(values)
    return replicas.all_reduce(tf.distribute.ReduceOp.SUM, list(values))


def apply_summed(
    optimizer: keras.optimizers.Optimizer,
    gradients: Sequence[Gradient],
    variables: Sequence[keras.Variable],
) -> None:
    """Updates `variables` with gradients that are already summed over replicas."""
    prepare = merge_rows if _updates_rows(optimizer) else tf.convert_to_tensor
    taking_summed_gradients(optimizer).apply(list(map(prepare, gradients)), variables)


def _updates_rows(optimizer: keras.optimizers.Optimizer) -> bool:
    """Whether the optimizer is right on embedding rows alone. Many of Keras's fail on them."""
    inner = getattr(optimizer, "inner_optimizer", optimizer)
    is_plain_sgd = type(inner) is keras.optimizers.SGD and not inner.momentum
    needs_tables = inner.clipnorm or inner.clipvalue or inner.gradient_accumulation_steps
    return (isinstance(inner, RowAdam) or is_plain_sgd) and not needs_tables
