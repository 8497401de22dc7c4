"""ECM's internal memory."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear


class InternalMemory(Block):
    """An emotion state that the decoder reads through one gate and wears down through another."""

    def __init__(self, emotions: int, units: int, reader_units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.initial = Linear(emotions, units, use_bias=False)
        self.read_gate = Linear(reader_units, units)
        self.write_gate = Linear(units, units)

    def call(self, emotion: tf.Tensor) -> tf.Tensor:
        """The full memory, `[batch, units]`."""
        return self.initial(emotion)

    def read(self, memory: tf.Tensor, readers: tf.Tensor) -> tf.Tensor:
        """`M_r = sigmoid(W_r [e(y); s; c]) * M`"""
        return tf.sigmoid(self.read_gate(readers)) * memory

    def write(self, memory: tf.Tensor, state: tf.Tensor) -> tf.Tensor:
        """`M = sigmoid(W_w s) * M`"""
        return tf.sigmoid(self.write_gate(state)) * memory
