"""What MojiTalk's conditional variational autoencoder adds to its base model."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax
from keras_tgeacm.layers.bidirectional_gru import BidirectionalGRU
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.gaussian import Gaussian, GaussianNetwork
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.text.vocabulary import END


class Latent(Block):
    """The prior and recognition networks, and the bag of words, whose config is `softmax`."""

    def __init__(
        self,
        word_units: int,
        encoder_units: int,
        condition_units: int,
        units: int,
        softmax: dict[str, Any],
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.reply_encoder = BidirectionalGRU(word_units, encoder_units)
        self.prior = GaussianNetwork(condition_units, units)
        self.recognition = GaussianNetwork(condition_units + 2 * encoder_units, units)
        self.bag_hidden = Linear(condition_units + units, softmax["inputs"])
        self.bag_output = AdaptiveSoftmax.from_config(softmax)

    def call(self, condition: tf.Tensor) -> Gaussian:
        """Returns the prior."""
        return self.prior(condition)

    def posterior(
        self, reply: tf.Tensor, real: tf.Tensor, condition: tf.Tensor, noise: Noise
    ) -> Gaussian:
        """Returns the distribution that has seen the reply's `[batch, time, units]` vectors."""
        _, summary = self.reply_encoder(reply, real, noise=noise)
        return self.recognition(tf.concat([summary, condition], axis=1))

    def bag_costs(self, condition: tf.Tensor, point: tf.Tensor, reply: tf.Tensor) -> tf.Tensor:
        """`[batch, time]`: the cost of each word of `reply`, whatever its place."""
        bag = tf.tanh(self.bag_hidden(tf.concat([condition, self.computed(point)], axis=1)))
        return tf.where(reply > END, -self.bag_output.propose(bag, 0, reply).asked_scores, 0.0)
