"""The log-likelihood of one class under a wide softmax, in few passes over the wide array."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.linear import affine

_SMALLEST_PROBABILITY = 1e-37


def barred(logits: tf.Tensor, barrier: tf.Tensor | None) -> tf.Tensor:
    """`logits + barrier`, in float32."""
    logits = tf.cast(logits, tf.float32)
    return logits if barrier is None else logits + barrier


def softmax_likelihood(
    features: tf.Tensor,
    kernel: tf.Tensor,
    bias: tf.Tensor,
    classes: tf.Tensor,
    barrier: tf.Tensor | None = None,
) -> tf.Tensor:
    """`log softmax(features @ kernel + bias + barrier)[classes]`, `[rows]` in float32."""

    @tf.custom_gradient
    def likelihood(features: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> Any:
        probabilities = tf.nn.softmax(barred(affine(features, kernel, bias), barrier))
        cells, width = tf.reshape(probabilities, [-1]), kernel.shape[1]
        places = tf.range(0, tf.size(cells), width) + classes
        chosen = tf.gather(cells, places)

        def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
            # A scatter would copy the array. Depending on `chosen` makes this its last use.
            errors = tf.raw_ops.InplaceUpdate(x=cells, i=places, v=chosen - 1)
            errors = tf.cast(tf.reshape(errors, [-1, width]), features.dtype)
            # Each row's factor goes on the narrow side, where the bias is one more feature.
            factors = tf.cast(-upstream[:, None], features.dtype)
            inputs = tf.concat([factors * features, factors], axis=1)
            of_weights = tf.matmul(inputs, errors, transpose_a=True)
            of_features = factors * tf.matmul(errors, kernel, transpose_b=True)
            return of_features, of_weights[:-1], of_weights[-1]

        return tf.math.log(tf.maximum(chosen, _SMALLEST_PROBABILITY)), gradients

    return likelihood(features, kernel, bias)
