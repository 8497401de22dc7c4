"""The backbone's output layer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.block import IMPOSSIBLE
from keras_tgeacm.layers.output_layer import OutputLayer, Proposal, take_columns


class VocabularySoftmax(OutputLayer):
    """A full softmax on a frozen `[tokens, width]` table, over text tokens and the end token."""

    def __init__(
        self, table: Callable[[], tf.Tensor], is_text: np.ndarray, end: int, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.table, self.end = table, end
        barrier = np.where(is_text, 0, IMPOSSIBLE).astype(np.float32)
        barrier[end] = 0
        self.barrier = tf.constant(barrier)

    def call(self, features: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        logits = tf.matmul(features, self.table(), transpose_b=True)
        return -tf.nn.sparse_softmax_cross_entropy_with_logits(words, logits + self.barrier)

    def propose(self, features: tf.Tensor, count: int | tf.Tensor, asked: tf.Tensor) -> Proposal:
        logits = tf.transpose(tf.matmul(self.table(), features, transpose_b=True))
        scores = tf.nn.log_softmax(logits + self.barrier)
        size = self.barrier.shape[0]
        of_text = scores + tf.one_hot(self.end, size, IMPOSSIBLE, 0.0)
        best, words = tf.math.top_k(of_text, tf.minimum(count, size))
        best = tf.where(best > IMPOSSIBLE / 2, best, -np.inf)
        return Proposal(words, best, take_columns(scores, asked))
