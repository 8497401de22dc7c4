"""What a model makes of the emotions in a conversation."""

from typing import NamedTuple

import tensorflow as tf


class EmotionChoice(NamedTuple):
    """Each field is `[batch, emotions]` in float32."""

    perceived: tf.Tensor
    """The distribution of the post's own emotion."""
    forecast: tf.Tensor
    """The distribution of the emotion that a person would reply with."""
    vector: tf.Tensor
    """What the decoder is given when nobody asks for an emotion."""
    unspecified: tf.Tensor
    """What tells the decoder nothing about the emotion. Guidance pushes away from it."""


def normalized(weights: tf.Tensor) -> tf.Tensor:
    """Returns each row divided by its sum. A row of zeros stays."""
    return tf.math.divide_no_nan(weights, tf.reduce_sum(weights, axis=1, keepdims=True))
