"""A dense layer that stays one matrix product, forward and backward, for inputs of any rank."""

from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.layers.block import Block


class Linear(Block):
    def __init__(
        self,
        inputs: int,
        outputs: int,
        use_bias: bool = True,
        initializer: str = "glorot_uniform",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.kernel = self.weight("kernel", (inputs, outputs), initializer)
        self.bias: keras.Variable = self.weight("bias", (outputs,), "zeros") if use_bias else None

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        bias = None if self.bias is None else self.computed(self.bias)
        return affine(self.computed(inputs), self.computed(self.kernel), bias)


def affine(inputs: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor | None) -> tf.Tensor:
    """`inputs @ kernel + bias` over the last axis."""
    is_matrix = inputs.shape.rank == 2
    outputs = tf.matmul(inputs if is_matrix else tf.reshape(inputs, [-1, kernel.shape[0]]), kernel)
    if bias is not None:
        outputs = tf.nn.bias_add(outputs, bias)
    if is_matrix:
        return outputs
    outputs = tf.reshape(outputs, tf.concat([tf.shape(inputs)[:-1], kernel.shape[1:]], axis=0))
    outputs.set_shape(inputs.shape[:-1] + kernel.shape[1:])
    return outputs
