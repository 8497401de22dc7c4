"""The scores `v tanh(key + query)` of additive attention, with their gradient written by hand.

All pairs of positions at once would be the largest array of a training step. One query at a time
stays in the processor's cache, and is cheaper to compute again than to keep for the gradient.
"""

from typing import Any

import tensorflow as tf


def additive_scores(queries: tf.Tensor, keys: tf.Tensor, vector: tf.Tensor) -> tf.Tensor:
    """`[batch, time, units]` queries and `[batch, post time, units]` keys to `[batch, both]`."""
    if queries.shape[1] == 1:
        hidden = _hidden(tf.squeeze(queries, 1), *_flattened(keys))
        return tf.reshape(hidden @ vector, [-1, 1, tf.shape(keys)[1]])
    scores = _scores_in_turn(tf.transpose(queries, [1, 0, 2]), keys, vector)
    return tf.transpose(scores, [1, 0, 2])


def _flattened(keys: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The keys as a matrix, and the row of the batch that each belongs to."""
    rows, width = tf.unstack(tf.shape(keys))[:2]
    return tf.reshape(keys, [-1, keys.shape[2]]), tf.range(rows * width) // width


def _hidden(query: tf.Tensor, keys: tf.Tensor, owners: tf.Tensor) -> tf.Tensor:
    # Copying rows is faster on a CPU than broadcasting along a middle axis.
    return tf.tanh(tf.gather(query, owners) + keys)


@tf.custom_gradient
def _scores_in_turn(queries: tf.Tensor, keys: tf.Tensor, vector: tf.Tensor) -> Any:
    """Queries and scores have time as their first axis."""
    steps, shape = tf.shape(queries)[0], tf.shape(keys)
    flat, owners = _flattened(keys)

    def repeat(body: Any, *totals: tf.Tensor) -> Any:
        start = (0, tf.TensorArray(keys.dtype, steps), *totals)
        _, records, *totals = tf.while_loop(
            lambda time, *_: time < steps, body, start, parallel_iterations=1
        )
        return records.stack(), *totals

    def advance(time: tf.Tensor, records: tf.TensorArray) -> Any:
        return time + 1, records.write(time, _hidden(queries[time], flat, owners) @ vector)

    def gradients(of_scores: tf.Tensor) -> tuple[tf.Tensor, ...]:
        of_scores = tf.reshape(of_scores, [steps, -1, 1])

        def retreat(time: tf.Tensor, records: Any, of_keys: Any, of_vector: Any) -> Any:
            hidden, of_score = _hidden(queries[time], flat, owners), of_scores[time]
            of_vector += tf.matmul(hidden, of_score, transpose_a=True)
            # The vector is a factor of every step's gradient, so it is applied after the loop.
            of_sum = tf.raw_ops.TanhGrad(y=hidden, dy=tf.broadcast_to(of_score, tf.shape(hidden)))
            of_query = tf.reduce_sum(tf.reshape(of_sum, shape), axis=1)
            of_keys = tf.ensure_shape(of_keys + of_sum, flat.shape)
            return time + 1, records.write(time, of_query), of_keys, of_vector

        of_queries, of_keys, of_vector = repeat(retreat, tf.zeros_like(flat), tf.zeros_like(vector))
        return of_queries * vector[:, 0], tf.reshape(of_keys, shape) * vector[:, 0], of_vector

    return tf.reshape(repeat(advance)[0], [steps, shape[0], shape[1]]), gradients
