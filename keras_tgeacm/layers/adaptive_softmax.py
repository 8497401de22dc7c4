"""The softmax over the vocabulary: adaptive (Grave et al. 2017), or full if it has no tails."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.output_layer import OutputLayer, Proposal, best_of, take_columns
from keras_tgeacm.layers.softmax_likelihood import barred, softmax_likelihood
from keras_tgeacm.text.vocabulary import END, SPECIAL_TOKENS

Barrier = Callable[[tf.Tensor | None, int, int], tf.Tensor]
"""Given some rows (None for all) and a range of tokens, the amounts to add to their logits."""


class Tail(Block):
    """The rare tokens from `first` up to `end`, predicted through a narrow projection."""

    def __init__(self, inputs: int, units: int, first: int, end: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.first, self.end, self.size = first, end, end - first
        self.projection = Linear(inputs, units, use_bias=False)
        self.logits = Linear(units, self.size)

    def holds(self, words: tf.Tensor) -> tf.Tensor:
        return (words >= self.first) & (words < self.end)

    def rows_that_may_exceed(
        self, floor: tf.Tensor, features: tf.Tensor, barrier: Barrier | None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """`[some, 1]` rows and their log-probabilities. Other rows have none above `floor`."""
        rows = tf.where(floor < 0)  # No token is likelier than its whole tail.
        logits = barred(
            self.logits(self.projection(tf.gather_nd(features, rows))),
            barrier and barrier(rows[:, 0], self.first, self.end),
        )
        # By Jensen's inequality. It spares most rows their exponentials.
        least_log_total = tf.reduce_mean(logits, axis=1) + math.log(self.size)
        kept = tf.where(tf.reduce_max(logits, axis=1) - least_log_total > tf.gather_nd(floor, rows))
        return tf.gather_nd(rows, kept), tf.nn.log_softmax(tf.gather_nd(logits, kept))


class AdaptiveSoftmax(OutputLayer):
    """The head scores the frequent tokens and one class for each tail, which splits its share."""

    def __init__(
        self,
        inputs: int,
        words: int,
        cutoffs: Sequence[int] = (),
        tail_units: Sequence[int] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        edges = [*(cutoff for cutoff in cutoffs if cutoff < words), words]
        self.head_words = edges[0]
        ranges = zip(tail_units, itertools.pairwise(edges), strict=False)
        self.tails = [Tail(inputs, units, first, end) for units, (first, end) in ranges]
        self.head = Linear(inputs, self.head_words + len(self.tails))

    def call(
        self, features: tf.Tensor, words: tf.Tensor, barrier: Barrier | None = None
    ) -> tf.Tensor:
        classes, within_tails = words, []
        for number, tail in enumerate(self.tails):
            classes = tf.where(tail.holds(words), self.head_words + number, classes)
            rows = tf.cast(tf.where(tail.holds(words)), tf.int32)
            scores = self._likelihood(
                tail.logits,
                tail.projection(tf.gather_nd(features, rows)),
                tf.gather_nd(words, rows) - tail.first,
                barrier and barrier(rows[:, 0], tail.first, tail.end),
            )
            within_tails.append(tf.scatter_nd(rows, scores, tf.shape(words)))
        head = self._likelihood(self.head, features, classes, self._head_barrier(barrier))
        return tf.add_n([head, *within_tails])

    def propose(
        self,
        features: tf.Tensor,
        count: int | tf.Tensor,
        asked: tf.Tensor,
        barrier: Barrier | None = None,
    ) -> Proposal:
        head = tf.nn.log_softmax(barred(self.head(features), self._head_barrier(barrier)))
        words, scores = _top(head[:, len(SPECIAL_TOKENS) : self.head_words], count)
        asked_scores = take_columns(head, tf.minimum(asked, self.head_words - 1))
        for number, tail in enumerate(self.tails, self.head_words):
            share, is_asked = head[:, number], tail.holds(asked)
            to_beat = tf.reduce_min(scores, axis=1) - share
            floor = tf.where(tf.reduce_any(is_asked, axis=1), -np.inf, to_beat)
            rows, inside = tail.rows_that_may_exceed(floor, features, barrier)
            share = tf.gather(share, rows)

            places = tf.clip_by_value(asked - tail.first, 0, tail.size - 1)
            found = share + take_columns(inside, tf.gather_nd(places, rows))
            found = tf.tensor_scatter_nd_update(asked_scores, rows, found)
            asked_scores = tf.where(is_asked, found, asked_scores)
            if isinstance(count, int) and not count:
                continue

            # Ranking a tail costs more than scoring it, and its best token seldom makes the list.
            winning = tf.where(tf.reduce_max(inside, axis=1) > tf.gather_nd(to_beat, rows))
            rows, share, inside = (tf.gather_nd(each, winning) for each in (rows, share, inside))
            inside, places = tf.math.top_k(inside, tf.minimum(count, tail.size))
            best_words, best_scores = best_of(
                tf.concat([tf.gather_nd(words, rows), tail.first + places], axis=1),
                tf.concat([tf.gather_nd(scores, rows), share + inside], axis=1),
                count,
            )
            words = tf.tensor_scatter_nd_update(words, rows, best_words)
            scores = tf.tensor_scatter_nd_update(scores, rows, best_scores)
        return Proposal(words, scores, asked_scores)

    def start_from_frequencies(self, frequencies: np.ndarray) -> None:
        shares = [frequencies[tail.first : tail.end].sum() for tail in self.tails]
        self.head.bias.assign(np.log(np.append(frequencies[: self.head_words], shares)))
        for tail, share in zip(self.tails, shares, strict=True):
            tail.logits.bias.assign(np.log(frequencies[tail.first : tail.end] / share))

    def as_linear(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The kernel and bias of a plain softmax that scores `words` nearly as this layer does."""
        kernel, bias = self.head.kernel.numpy(), self.head.bias.numpy()
        kernels, biases = [kernel[:, : self.head_words]], [bias[: self.head_words]]
        for number, tail in enumerate(self.tails, self.head_words):
            inside = tail.projection.kernel.numpy() @ tail.logits.kernel.numpy()
            log_shares = tf.nn.log_softmax(tail.logits.bias).numpy()
            kernels.append(kernel[:, [number]] + inside - inside @ np.exp(log_shares)[:, None])
            biases.append(bias[number] + log_shares)
        return np.concatenate(kernels, axis=1)[:, words], np.concatenate(biases)[words]

    def _likelihood(
        self, layer: Linear, features: tf.Tensor, classes: tf.Tensor, barrier: tf.Tensor | None
    ) -> tf.Tensor:
        features, kernel, bias = map(self.computed, (features, layer.kernel, layer.bias))
        return softmax_likelihood(features, kernel, bias, classes, barrier)

    def _head_barrier(self, barrier: Barrier | None) -> tf.Tensor | None:
        if barrier is None:
            return None
        return tf.pad(barrier(None, 0, self.head_words), [[0, 0], [0, len(self.tails)]])


def _top(scores: tf.Tensor, count: int | tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Exactly `count` tokens and scores, from columns that start after the special tokens."""
    available = tf.minimum(count, scores.shape[1])
    scores, columns = tf.math.top_k(scores, available)
    missing = tf.convert_to_tensor([[0, 0], [0, count - available]])
    words = tf.pad(columns + len(SPECIAL_TOKENS), missing, constant_values=END)
    return words, tf.pad(scores, missing, constant_values=-np.inf)
