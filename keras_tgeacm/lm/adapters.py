"""What tuning adds to a backbone's top layers: LoRA, and a bias for each emotion."""

from typing import NamedTuple

import keras
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.lm.architecture import Architecture

# Under Adam this multiplies the biases' rate. A rare emotion has few steps to learn in.
_EMOTION_GAIN = 8.0


class Tuning(NamedTuple):
    """The adapters' values for one pass. The first axis of each counts the tuned layers."""

    factors: dict[str, tuple[tf.Tensor, tf.Tensor]]
    """By projection: `[layers, rank, inputs]` and `[layers, outputs, rank]`."""
    biases: tf.Tensor
    """`[layers, tokens, width]`, added to a layer's two normalized inputs."""


class LowRankUpdate(Block):
    """LoRA (Hu et al. 2021) for one kind of matrix: `gain * expander @ reducer` is added to it."""

    def __init__(self, name: str, layers: int, outputs: int, inputs: int, rank: int) -> None:
        super().__init__(name=name)
        unit_rows = keras.initializers.RandomNormal(stddev=inputs**-0.5)
        self.reducer = self.weight("reducer", (layers, rank, inputs), unit_rows)
        self.expander = self.weight("expander", (layers, outputs, rank), "zeros")
        self.gain = self.weight("gain", (layers, 1, 1), "ones", trainable=False)

    def scale_to(self, matrices: tf.Tensor) -> None:
        """Sizes the update by the matrix's rows, so that it does not depend on their scale."""
        lengths = tf.norm(matrices[-self.gain.shape[0] :], axis=2)
        self.gain.assign(tf.reduce_mean(lengths, axis=1)[:, None, None])

    def factors(self) -> tuple[tf.Tensor, tf.Tensor]:
        return self.reducer.value * self.gain.value, tf.convert_to_tensor(self.expander.value)


class Adapters(Block):
    """An update of every matrix, and Eq. 27's emotion embedding, for each tuned layer.

    All start with no effect. They act on a reply's tokens alone, so that a prompt has the same
    states under every emotion and at every step of training.
    """

    def __init__(self, architecture: Architecture, layers: int, rank: int, emotions: int) -> None:
        super().__init__()
        self.layers, self.width = layers, architecture.width
        self.updates = [
            LowRankUpdate(name, layers, *shape, rank)
            for name, shape in architecture.projections.items()
        ]
        self.layer_biases = self.weight("layer_biases", (emotions, layers * self.width), "zeros")
        self.output_bias = self.weight("output_bias", (emotions, self.width), "zeros")

    def shift(self, emotion: tf.Tensor) -> tf.Tensor:
        """Returns what `[tokens, emotions]` vectors add to the output layer's input."""
        return tf.matmul(_EMOTION_GAIN * emotion, self.output_bias.value)

    def tuning(self, emotion: tf.Tensor) -> Tuning:
        """Returns the values for tokens with `[tokens, emotions]` vectors."""
        biases = tf.matmul(_EMOTION_GAIN * emotion, self.layer_biases.value)
        biases = tf.transpose(tf.reshape(biases, [-1, self.layers, self.width]), [1, 0, 2])
        return Tuning({update.name: update.factors() for update in self.updates}, biases)
