"""A GRU in each direction."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.gru_stack import GRUStack, last_states
from keras_tgeacm.layers.noise import Noise


class BidirectionalGRU(Block):
    def __init__(self, inputs: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.forward = GRUStack(inputs, units, layers=1)
        self.backward = GRUStack(inputs, units, layers=1)

    def call(
        self, inputs: tf.Tensor, real: tf.Tensor, noise: Noise | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The states, `[batch, time, 2 * units]`, and both final ones, `[batch, 2 * units]`."""
        lengths = tf.reduce_sum(tf.cast(real, tf.int32), axis=1)
        [ahead] = self.forward(inputs, noise=noise)
        [back] = self.backward(tf.reverse_sequence(inputs, lengths, seq_axis=1), noise=noise)
        states = tf.concat([ahead, tf.reverse_sequence(back, lengths, seq_axis=1)], axis=2)
        return states, tf.concat([last_states(ahead, real), last_states(back, real)], axis=1)
