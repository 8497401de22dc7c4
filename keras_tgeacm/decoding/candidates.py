"""The plausible next words of each hypothesis, and their scores after every rule."""

from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.rules import Step
from keras_tgeacm.layers.copying import propose
from keras_tgeacm.layers.output_layer import take_columns
from keras_tgeacm.text.codec import Copyable

_DEAD_END_SCORE = -30.0


def candidates(
    model: Decodable,
    features: list[Any],
    post: tf.Tensor,
    history: tf.Tensor,
    copyable: Copyable | None,
    options: RowOptions,
    count: tf.Tensor,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns `[hypotheses, candidates]` words and scores. A banned word scores minus infinity.

    `features` holds the decoder's own output, then one for each contrast. `count`,
    `[hypotheses]`, is how many words are plausible.
    """
    layer, text, most = model.output_layer, model.text, tf.reduce_max(count)
    end = tf.fill([tf.shape(history)[0], 1], text.end)
    proposal = propose(layer, text, features[0], most, end)
    words = tf.concat([proposal.words, end], axis=1)
    scores = tf.concat([proposal.scores, proposal.asked_scores], axis=1)
    too_early = tf.equal(words, text.end) & (tf.shape(history)[1] < options["min_length"][:, None])
    scores = tf.where(too_early, -np.inf, scores)

    if options.needs_shortlist:
        scores, columns = tf.math.top_k(scores, most)
        scores = tf.where(tf.range(tf.shape(scores)[1]) < count[:, None], scores, -np.inf)
        words = take_columns(words, columns)
        baselines = {
            contrast.option: propose(layer, text, contrasting, 0, words).asked_scores
            for contrast, contrasting in zip(options.contrasts, features[1:], strict=True)
        }
        likelihoods = tf.maximum(scores, tf.float32.min)  # Infinity minus infinity is no number.
        is_last = tf.shape(history)[1] + 1 >= options["max_length"][:, None]
        step = Step(model, post, history, words, likelihoods, baselines, copyable, is_last)
        for rule in options.rules:
            scores += rule(step, options[rule.option][:, None])

    # A hypothesis that may say nothing at all ends.
    is_stuck = ~tf.reduce_any(scores > -np.inf, axis=1, keepdims=True)
    is_way_out = is_stuck & tf.equal(tf.range(tf.shape(words)[1]), 0)
    return tf.where(is_way_out, text.end, words), tf.where(is_way_out, _DEAD_END_SCORE, scores)
