"""TG-EACM's fusion and prediction network."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear


class FusionPrediction(Block):
    """Eq. 19 to 23: a gate mixes two encodings, and a linear layer reads emotions off the mix."""

    def __init__(self, units: int, emotions: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gate = Linear(2 * units, units)
        self.prediction = Linear(units, emotions)

    def call(self, own: tf.Tensor, intermediate: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The fused `[batch, units]`, and the logits of Eq. 23, `[batch, emotions]`."""
        gate = tf.sigmoid(self.gate(tf.concat([own, intermediate], axis=1)))
        fused = gate * tf.tanh(own) + (1 - gate) * tf.tanh(intermediate)
        return fused, tf.cast(self.prediction(fused), tf.float32)
