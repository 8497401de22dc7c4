"""The distribution of the next word: an output layer's, mixed with copying from the prompt."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.output_layer import OutputLayer, Proposal, best_of, take_columns
from keras_tgeacm.text.codec import TextCodec

_COPIES_PROPOSED = 6
_LEAST_COPY_SHARE = 1e-3
_SMALLEST_PROBABILITY = 1e-37


class Copying(NamedTuple):
    """What a model that copies gives in place of bare features. Leading axes are shared."""

    features: tf.Tensor
    generating: tf.Tensor
    """The probability that the word comes from the output layer."""
    pointer: tf.Tensor
    """`[..., tokens]`: the probability that it is copied from each token of the prompt."""
    sources: tf.Tensor
    """`[..., tokens]`: those tokens' ids."""


def likelihood(
    layer: OutputLayer, text: TextCodec, features: tf.Tensor | Copying, words: tf.Tensor
) -> tf.Tensor:
    """`[rows]`: the log-probability of one given word a row."""
    if not isinstance(features, Copying):
        return layer(features, text.known(words))
    generated = layer(features.features, text.known(words))
    return _mixed(text, features, words[:, None], generated[:, None])[:, 0]


def propose(
    layer: OutputLayer,
    text: TextCodec,
    features: tf.Tensor | Copying,
    count: int | tf.Tensor,
    asked: tf.Tensor,
) -> Proposal:
    """`layer.propose`, with the words that the pointer likes best among the candidates."""
    if not isinstance(features, Copying):
        return layer.propose(features, count, asked)
    if isinstance(count, int) and not count:
        proposal = layer.propose(features.features, 0, text.known(asked))
        scores = _mixed(text, features, asked, proposal.asked_scores)
        return proposal._replace(asked_scores=scores)

    # Asking about a rare word costs a whole tail of the softmax, so only likely copies are.
    copies, shares = best_of(features.sources, features.pointer, _COPIES_PROPOSED)
    copies = tf.where(shares > _LEAST_COPY_SHARE, copies, text.end)
    proposal = layer.propose(features.features, count, text.known(tf.concat([copies, asked], 1)))
    words = tf.concat([proposal.words, copies, asked], axis=1)
    generated = tf.concat([proposal.scores, proposal.asked_scores], axis=1)
    scores = _mixed(text, features, words, generated)

    offered = tf.shape(words)[1] - tf.shape(asked)[1]
    words, asked_scores = words[:, :offered], scores[:, offered:]
    is_spare = _comes_again(words) | tf.equal(words, text.end)
    scores, columns = tf.math.top_k(tf.where(is_spare, -np.inf, scores[:, :offered]), count)
    return Proposal(take_columns(words, columns), scores, asked_scores)


def _mixed(text: TextCodec, mix: Copying, words: tf.Tensor, generated: tf.Tensor) -> tf.Tensor:
    """`[rows, words]` log-probabilities, from those that the output layer gave."""
    matches = tf.cast(tf.equal(words[:, :, None], mix.sources[:, None]), tf.float32)
    copied = tf.matmul(matches, mix.pointer[:, :, None])[:, :, 0]
    # The unknown token stands for the words that can be neither generated nor copied.
    is_only_copied = tf.not_equal(text.known(words), words) & (tf.reduce_max(matches, 2) > 0)
    total = copied + tf.where(is_only_copied, 0.0, mix.generating[:, None] * tf.exp(generated))
    return tf.math.log(tf.maximum(total, _SMALLEST_PROBABILITY))


def _comes_again(words: tf.Tensor) -> tf.Tensor:
    """Whether each word also stands in an earlier column of its row."""
    columns = tf.range(tf.shape(words)[1])
    is_earlier = columns[None] < columns[:, None]
    return tf.reduce_any(tf.equal(words[:, :, None], words[:, None]) & is_earlier, axis=2)
