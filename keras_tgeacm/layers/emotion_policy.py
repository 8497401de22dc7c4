"""How the baselines choose an emotion when none is asked for."""

from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.emotion_choice import EmotionChoice
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term, accuracy
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.text.vocabulary import PAD

_UNITS = 32
# The policy shares no weight with the generator, and should not decide when training stops.
_LOSS_WEIGHT = 0.1


class EmotionPolicy(Block):
    """The article's policy: classify the post, then follow the emotion interaction pattern.

    Where posts have no labels, it predicts the reply's emotion directly. It reads no context.
    `dropout` is the share of training replies whose emotion is withheld from the generator.
    """

    reads_context = False

    def __init__(
        self,
        words: int,
        emotions: int,
        posts_are_labelled: bool = True,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.emotions, self.posts_are_labelled, self.dropout = emotions, posts_are_labelled, dropout
        self.embedding = WordEmbedding(words, _UNITS)
        self.classes = Linear(_UNITS, emotions, initializer="zeros")
        self.pattern = self.weight("pattern", (emotions, emotions), "zeros", trainable=False)

    def initialize(self, examples: Examples) -> None:
        """Counts which reply emotions follow each class in training."""
        replies = examples.reply_labels.primary
        classes = examples.post_labels.primary if self.posts_are_labelled else replies
        counts = np.zeros(self.pattern.shape)
        labelled = (classes >= 0) & (replies >= 0)
        np.add.at(counts, (classes[labelled], replies[labelled]), 1)
        self.classes.bias.assign(np.log((counts.sum(axis=1) + 1) / (counts.sum() + 1)))
        # One more example, spread like all replies, gives a class with none a sensible row.
        counts += (counts.sum(axis=0) + 1e-3) / (counts.sum() + 1e-3)
        self.pattern.assign(counts / counts.sum(axis=1, keepdims=True))

    def call(self, post: tf.Tensor) -> tf.Tensor:
        """`[batch, time]` ids to the `[batch, emotions]` logits of the post's class."""
        real = self.computed(tf.not_equal(post, PAD))[:, :, None]
        mean = tf.reduce_sum(self.embedding(post) * real, axis=1) / tf.reduce_sum(real, axis=1)
        return tf.cast(self.classes(mean), tf.float32)

    def choose(self, post: tf.Tensor, context: tf.Tensor | None) -> EmotionChoice:
        forecast = perceived = tf.nn.softmax(self(post))
        if self.posts_are_labelled:
            forecast = tf.gather(tf.convert_to_tensor(self.pattern), tf.argmax(perceived, axis=1))
        vector = tf.one_hot(tf.argmax(forecast, axis=1), self.emotions)
        return EmotionChoice(perceived, forecast, vector, unspecified=tf.zeros_like(vector))

    def guide(
        self, batch: Batch, context: tf.Tensor | None, noise: Noise
    ) -> tuple[tf.Tensor, dict[str, Term]]:
        """Returns the reply's label to teach the generator with, and the classifier's loss."""
        logits = self(batch.post)
        classes = batch.post_label if self.posts_are_labelled else batch.reply_label
        targets = tf.one_hot(classes, self.emotions)
        cost = -tf.reduce_sum(targets * tf.nn.log_softmax(logits), axis=1)
        emotion = tf.one_hot(batch.reply_label, self.emotions)
        if noise.training and self.dropout:
            emotion = tf.where(noise.uniform("emotion") < self.dropout, 0.0, emotion)
        return emotion, {
            "policy_loss": Term(cost, tf.reduce_sum(targets, axis=1), _LOSS_WEIGHT),
            "policy_accuracy": accuracy(logits, classes),
        }
