"""What the shared search and scoring need from a model that writes its replies word by word."""

from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.decoding.teacher_forcing import token_costs, unroll
from keras_tgeacm.layers.copying import likelihood
from keras_tgeacm.layers.emotion_choice import EmotionChoice
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.output_layer import OutputLayer
from keras_tgeacm.text.codec import Prompt, TextCodec


class Reading(NamedTuple):
    """All that a model works out from a prompt before the reply's emotion is settled."""

    encoded: Any
    choice: EmotionChoice


class Decodable:
    """A model sets `output_layer`, and supplies the first five methods.

    A state is any nest of tensors with one row for each row of the batch, and of `Shared` parts.
    `post` and `reply` are `[batch, time]` ids, padded on the right. `emotion` is
    `[batch, emotions]`.
    """

    text: TextCodec
    output_layer: OutputLayer
    emotions: list[str]
    emotion_frequencies: list[float]
    takes_emotion: bool
    blocked_pattern: str
    copies = False
    """Whether `output_inputs` points at words of the prompt."""

    def choose_emotion(self, post: tf.Tensor) -> EmotionChoice:
        """Perceives the post's emotion and picks the reply's."""
        raise NotImplementedError

    def encode(self, post: tf.Tensor, noise: Noise) -> Any:
        """Does the work on the post that does not depend on the reply's emotion."""
        raise NotImplementedError

    def start(self, encoded: Any, emotion: tf.Tensor, noise: Noise) -> Any:
        """Returns the decoder's state before the first word."""
        raise NotImplementedError

    def embed(self, words: tf.Tensor) -> tf.Tensor:
        """Turns ids of any shape into the vectors that `step` reads."""
        raise NotImplementedError

    def step(self, word: tf.Tensor, state: Any) -> tuple[tf.Tensor, Any, tf.Tensor]:
        """Returns features for `output_layer`, the next state, and attention over the post."""
        raise NotImplementedError

    def read(self, prompt: Prompt, noise: Noise) -> Reading:
        """Reads a whole prompt. Replace it to use context, or to share one pass between both."""
        return Reading(self.encode(prompt.post, noise), self.choose_emotion(prompt.post))

    def teach(self, words: tf.Tensor, state: Any, noise: Noise) -> tf.Tensor:
        """Returns the features of every step, from the vectors of the true previous words."""
        return unroll(self.step, words, state)[0]

    def output_inputs(self, features: tf.Tensor, state: Any) -> Any:
        """Turns `[batch, time, units]` features into those for `output_layer`, or a `Copying`."""
        return features

    def estimate_nll(
        self, encoded: Any, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """`[batch]`: the negative log-likelihood of whole replies, or an upper bound on it."""
        return self.path_nll(encoded, reply, emotion, noise)

    def path_nll(
        self, encoded: Any, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """`[batch]`: the cost of `reply` along the path that generation takes."""
        return tf.reduce_sum(self.forced_nll(self.start(encoded, emotion, noise), reply, noise), 1)

    def forced_nll(self, state: Any, reply: tf.Tensor, noise: Noise) -> tf.Tensor:
        """`[batch, time]`: the cost of each token of `reply` under teacher forcing from `state`."""
        features = self.teach(self.previous_words(reply), state, noise)
        return self.token_nll(self.output_inputs(features, state), reply)

    def previous_words(self, reply: tf.Tensor) -> tf.Tensor:
        """Returns the vectors that teacher forcing reads to predict `reply`."""
        words = self.text.known(reply[:, :-1])
        return self.embed(tf.pad(words, [[0, 0], [1, 0]], constant_values=self.text.start))

    def token_nll(self, inputs: Any, reply: tf.Tensor) -> tf.Tensor:
        """`[batch, time]`: the cost of each token of `reply`, given its `output_inputs`."""
        return token_costs(
            lambda rows, words: likelihood(self.output_layer, self.text, rows, words),
            inputs,
            reply,
            self.text.pad,
        )
