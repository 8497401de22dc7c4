"""ECM's external memory."""

from collections.abc import Sequence
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax, Barrier
from keras_tgeacm.layers.block import IMPOSSIBLE
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.output_layer import OutputLayer, Proposal, best_of, take_columns
from keras_tgeacm.text.vocabulary import END, PAD


class GatedSoftmax(OutputLayer):
    """ECM's Eq. 11 to 14: a gate between a softmax over emotion words and one over the rest.

    The features end with the row's own emotions, multi-hot, which choose its emotion words.
    A row with no such words uses the generic softmax alone.
    """

    def __init__(
        self,
        inputs: int,
        generic: AdaptiveSoftmax,
        word_lists: Sequence[Sequence[int]],
        words: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.inputs = inputs
        # PAD keeps the small softmax from being empty. It belongs to no emotion.
        self.words = np.array(sorted({PAD, *(word for each in word_lists for word in each)}))
        self.members = np.zeros((len(word_lists), words), np.float32)
        for emotion, listed in enumerate(word_lists):
            self.members[emotion, list(listed)] = 1
        self.columns = np.zeros(words, np.int32)
        self.columns[self.words] = np.arange(len(self.words))
        self.generic = generic
        self.emotional = Linear(inputs, len(self.words))
        self.gate = Linear(inputs, 1, initializer="zeros")

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "inputs": self.inputs,
            "generic": keras.saving.serialize_keras_object(self.generic),
            "word_lists": [np.flatnonzero(row).tolist() for row in self.members],
            "words": self.members.shape[1],
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        generic = keras.saving.deserialize_keras_object(config["generic"])
        return cls(**{**config, "generic": generic})

    def call(self, features: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        states, emotions = self._parts(features)
        is_emotional = self._are_members(emotions, words[:, None])[:, 0]
        # An emotion word has no generic probability, so the generic part scores a stand-in.
        stand_ins = tf.where(is_emotional, END, words)
        generic = self.generic(states, stand_ins, barrier=self._barrier(emotions))
        rows = tf.where(is_emotional)
        inside = self._emotional(tf.gather_nd(states, rows), tf.gather_nd(emotions, rows))
        columns = tf.gather(self.columns, tf.gather_nd(words, rows))
        emotional = tf.gather_nd(inside, tf.stack([tf.range(tf.size(columns)), columns], axis=1))
        within = tf.tensor_scatter_nd_update(generic, rows, emotional)
        return within + self.type_likelihood(features, words)

    def type_likelihood(self, features: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        """`[rows]`: the log-probability that the gate gives to the kind of each word."""
        states, emotions = self._parts(features)
        gate = self._gate(states, emotions)
        is_emotional = self._are_members(emotions, words[:, None])
        return tf.math.log_sigmoid(tf.where(is_emotional, gate, -gate))[:, 0]

    def propose(self, features: tf.Tensor, count: int | tf.Tensor, asked: tf.Tensor) -> Proposal:
        states, emotions = self._parts(features)
        gate = self._gate(states, emotions)
        generic_share = tf.math.log_sigmoid(-gate)
        generic = self.generic.propose(states, count, asked, self._barrier(emotions))
        emotional = tf.math.log_sigmoid(gate) + self._emotional(states, emotions)
        listed = tf.broadcast_to(self.words.astype(np.int32), tf.shape(emotional))
        words, scores = best_of(
            tf.concat([generic.words, listed], axis=1),
            tf.concat([generic_share + generic.scores, emotional], axis=1),
            count,
        )
        asked_scores = tf.where(
            self._are_members(emotions, asked),
            take_columns(emotional, tf.gather(self.columns, asked)),
            generic_share + generic.asked_scores,
        )
        return Proposal(words, tf.where(scores > IMPOSSIBLE / 2, scores, -np.inf), asked_scores)

    def start_from_frequencies(self, frequencies: np.ndarray) -> None:
        self.generic.start_from_frequencies(frequencies)
        self.emotional.bias.assign(np.log(frequencies[self.words]))
        self.gate.bias.assign([np.log(frequencies[self.words].sum())])

    def start_from_generic(self) -> None:
        """Makes the emotion words' softmax agree with an already trained generic one."""
        kernel, bias = self.generic.as_linear(self.words)
        self.emotional.kernel.assign(kernel)
        self.emotional.bias.assign(bias)

    def _parts(self, features: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        emotions = tf.stop_gradient(tf.cast(features[:, self.inputs :], tf.float32))
        return features[:, : self.inputs], tf.cast(emotions > 0, tf.float32)

    def _are_members(self, emotions: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        return tf.reduce_any(tf.gather(self.members.T, words) * emotions[:, None] > 0, axis=2)

    def _gate(self, states: tf.Tensor, emotions: tf.Tensor) -> tf.Tensor:
        has_words = emotions @ self.members.sum(axis=1, keepdims=True) > 0
        return tf.where(has_words, tf.cast(self.gate(states), tf.float32), IMPOSSIBLE)

    def _emotional(self, states: tf.Tensor, emotions: tf.Tensor) -> tf.Tensor:
        is_member = emotions @ self.members[:, self.words] > 0
        logits = tf.cast(self.emotional(states), tf.float32)
        return tf.nn.log_softmax(tf.where(is_member, logits, IMPOSSIBLE))

    def _barrier(self, emotions: tf.Tensor) -> Barrier:
        def barrier(rows: tf.Tensor | None, first: int, end: int) -> tf.Tensor:
            chosen = emotions if rows is None else tf.gather(emotions, rows)
            return chosen @ (IMPOSSIBLE * self.members[:, first:end])

        return barrier
