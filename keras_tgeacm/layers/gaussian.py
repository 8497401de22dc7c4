"""The CVAE's prior and recognition networks."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise


class Gaussian(NamedTuple):
    """A diagonal normal distribution for each row."""

    mean: tf.Tensor
    log_variance: tf.Tensor

    def sample(self, noise: Noise) -> tf.Tensor:
        return self.mean + tf.exp(self.log_variance / 2) * noise.normal(
            "latent", self.mean.shape[1]
        )

    def log_density(self, point: tf.Tensor) -> tf.Tensor:
        distance = tf.square(point - self.mean) / tf.exp(self.log_variance)
        return -0.5 * tf.reduce_sum(math.log(2 * math.pi) + self.log_variance + distance, axis=1)

    def kl(self, other: Gaussian) -> tf.Tensor:
        """`[batch]`: `KL(self || other)`."""
        log_ratio = self.log_variance - other.log_variance
        distance = tf.square(self.mean - other.mean) / tf.exp(other.log_variance)
        return 0.5 * tf.reduce_sum(tf.exp(log_ratio) - log_ratio + distance - 1, axis=1)


class GaussianNetwork(Block):
    def __init__(self, inputs: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.hidden = Linear(inputs, units)
        # Both networks start as the same distribution, so the KL starts at zero.
        self.moments = Linear(units, 2 * units, initializer="zeros")

    def call(self, inputs: tf.Tensor) -> Gaussian:
        moments = tf.cast(self.moments(tf.tanh(self.hidden(inputs))), tf.float32)
        return Gaussian(*tf.split(moments, 2, axis=1))
