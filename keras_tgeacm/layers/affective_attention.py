"""AR-S2S's bias of attention towards affect-rich words."""

from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.text.vocabulary import PAD

_EPSILON = 1e-8


class AffectiveAttention(Block):
    """Its Eq. 9 and 10: `|| mu(x) (1 + beta) VAD(x) ||^2`, with beta from the word before."""

    def __init__(
        self,
        word_units: int,
        frequencies: ArrayLike,
        importance: str,
        smoothing: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.word_units, self.importance, self.smoothing = word_units, importance, smoothing
        self.frequencies = shares = np.asarray(frequencies, np.float32)
        self.is_local = importance == "local"
        self.importances = {
            "uniform": np.ones_like(shares),
            "global": smoothing / (smoothing + shares),
            "local": -np.log(shares + _EPSILON),
        }[importance]
        self.vad = self.weight("vad", (len(shares), 3), "zeros", trainable=False)
        self.modifier = Linear(word_units, 3, use_bias=False)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "word_units": self.word_units,
            "frequencies": self.frequencies.tolist(),
            "importance": self.importance,
            "smoothing": self.smoothing,
        }

    def ratings(self, words: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.convert_to_tensor(self.vad), words)

    def beta(self, vectors: tf.Tensor) -> tf.Tensor:
        """How a word, as a negator or an intensifier, scales the affect of the next."""
        return tf.cast(tf.tanh(self.modifier(vectors)), tf.float32)

    def call(self, post: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        """`[batch, time]` ids and their word vectors to `[batch, time]` amounts."""
        importance = tf.where(tf.equal(post, PAD), 0.0, tf.gather(self.importances, post))
        if self.is_local:
            importance /= tf.reduce_sum(importance, axis=1, keepdims=True)
        beta = tf.pad(self.beta(vectors)[:, :-1], [[0, 0], [1, 0], [0, 0]])
        affect = importance[:, :, None] * (1 + beta) * self.ratings(post)
        return tf.reduce_sum(tf.square(affect), axis=2)
