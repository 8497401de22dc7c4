"""A table of word vectors that AdaGrad updates only in the rows that a batch uses."""

from typing import Any

import numpy as np
import tensorflow as tf


class WordTable:
    def __init__(self, initial: np.ndarray, learning_rate: float, accumulator: float) -> None:
        self.vectors = tf.Variable(initial.astype(np.float32))
        self.squared_gradients = tf.Variable(tf.fill(initial.shape, accumulator))
        self.learning_rate = learning_rate

    def lookup(self, words: Any) -> Any:
        """Returns the vectors of word numbers of any shape."""
        return tf.gather(self.vectors, words)

    def update(self, words: Any, gradient: Any) -> None:
        """Takes one AdaGrad step, given the gradient of `lookup(words)`."""
        # A repeated word's gradients must be summed before they are squared.
        distinct, places = tf.unique(tf.reshape(words, [-1]))
        rows = tf.reshape(gradient, [-1, self.vectors.shape[1]])
        tf.raw_ops.ResourceSparseApplyAdagrad(
            var=self.vectors.handle,
            accum=self.squared_gradients.handle,
            lr=self.learning_rate,
            grad=tf.math.unsorted_segment_sum(rows, places, tf.size(distinct)),
            indices=distinct,
        )
