"""The encoder of TG-EACM's emotion selector."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.block import IMPOSSIBLE, Block
from keras_tgeacm.layers.gru_stack import GRUStack
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise


class SelfAttentionEncoder(Block):
    """Eq. 8 to 16: GRU states `h`, summed with the weights `softmax(V tanh(W h))`.

    With no `layers`, the inputs are states already, and are only projected.
    """

    def __init__(self, inputs: int, units: int, layers: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if layers:
            self.gru = GRUStack(inputs, units, layers)
        else:
            self.projection = Linear(inputs, units)
        self.has_gru = layers > 0
        self.hidden = Linear(units, units, use_bias=False)
        self.score = Linear(units, 1, use_bias=False)

    def call(self, words: tf.Tensor, real: tf.Tensor, noise: Noise | None = None) -> tf.Tensor:
        """`[batch, time, inputs]` to `[batch, units]`."""
        states = self.gru(words, noise=noise)[-1] if self.has_gru else self.projection(words)
        scores = tf.cast(self.score(tf.tanh(self.hidden(states)))[:, :, 0], tf.float32)
        weights = tf.nn.softmax(tf.where(real, scores, IMPOSSIBLE))
        return tf.matmul(self.computed(weights)[:, None], states)[:, 0]
