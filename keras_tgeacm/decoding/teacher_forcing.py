"""Runs a decoder along a given reply."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.state import changing_parts, with_changing_parts


def unroll(
    step: Callable[[tf.Tensor, Any], tuple[tf.Tensor, Any, tf.Tensor]],
    words: tf.Tensor,
    state: Any,
    watch: Callable[[Any], tf.Tensor] | None = None,
) -> list[tf.Tensor]:
    """Calls `step` along `[batch, time, units]`. Returns all features, and all `watch(state)`."""
    steps = tf.shape(words)[1]
    inputs = tf.TensorArray(words.dtype, steps).unstack(tf.transpose(words, [1, 0, 2]))

    def advance(time: tf.Tensor, parts: list[tf.Tensor], records: list[tf.TensorArray]) -> Any:
        features, following, _ = step(inputs.read(time), with_changing_parts(state, parts))
        renewed = changing_parts(following)
        for new, old in zip(renewed, parts, strict=True):
            new.set_shape(old.shape)
        seen = [features, watch(following)] if watch else [features]
        return time + 1, renewed, [r.write(time, x) for r, x in zip(records, seen, strict=True)]

    records = [tf.TensorArray(words.dtype, steps) for _ in range(2 if watch else 1)]
    first = (0, changing_parts(state), records)
    records = tf.while_loop(lambda time, *_: time < steps, advance, first)[2]
    return [tf.transpose(record.stack(), [1, 0, 2]) for record in records]


def token_costs(
    score: Callable[[Any, tf.Tensor], tf.Tensor], features: Any, reply: tf.Tensor, pad: int
) -> tf.Tensor:
    """`[batch, time]`: minus `score` of each real token. Padding never reaches it, and costs 0."""
    places = tf.cast(tf.where(tf.not_equal(reply, pad)), tf.int32)
    rows = tf.nest.map_structure(lambda part: tf.gather_nd(part, places), features)
    return tf.scatter_nd(places, -score(rows, tf.gather_nd(reply, places)), tf.shape(reply))
