"""The plausible next words of each hypothesis, and their scores after every rule."""

import math

import numpy as np
import tensorflow as tf

from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.row_options import RULES, RowOptions
from keras_tgeacm.decoding.rules import SCORE_RULES, Step, topic_bonus
from keras_tgeacm.layers.output_layer import take_columns
from keras_tgeacm.text.vocabulary import END

CONTRASTS = ("emotion_strength", "anti_generic")
"""Options that score a word against another run of the decoder: with no emotion, with no post."""

_MAX_CONTRAST = 8.0
_PLAUSIBLE_GAP = math.log(100)
_DEAD_END_SCORE = -30.0


def contrasts_of(options: RowOptions) -> list[str]:
    return [name for name in CONTRASTS if name in options.features]


def needs_shortlist(options: RowOptions) -> bool:
    """Whether anything can lift a word above the likeliest ones."""
    return bool(options.features & (RULES | {"sample"}))


def candidates(
    model: Decodable,
    features: list[tf.Tensor],
    history: tf.Tensor,
    post: tf.Tensor,
    options: RowOptions,
    count: tf.Tensor,
) -> tuple[tf.Tensor, tf.Tensor]:
    """`[hypotheses, candidates]` words and scores. A banned word scores minus infinity.

    `features` holds the decoder's own output, then one for each contrast. `count`,
    `[hypotheses]`, is how many words are plausible.
    """

    def bonus_of(words: tf.Tensor) -> tf.Tensor:
        return topic_bonus(Step(model, history, words), options["topic_bonus"][:, None], post)

    wants_topics = "topic_bonus" in options.features
    asked = tf.fill([tf.shape(history)[0], 1], END)
    if wants_topics:
        # Asking about a rare word costs a whole tail of the softmax, so only those that gain are.
        asked = tf.concat([asked, tf.where(bonus_of(post) > 0, post, END)], axis=1)
    proposal = model.output_layer.propose(features[0], tf.reduce_max(count), asked)
    words = tf.concat([proposal.words, asked], axis=1)
    likelihoods = tf.concat([proposal.scores, proposal.asked_scores], axis=1)
    too_early = tf.equal(words, END) & (tf.shape(history)[1] < options["min_length"][:, None])
    scores = tf.where(too_early, -np.inf, likelihoods)
    if wants_topics:
        bonus = bonus_of(words)
        is_added = tf.range(tf.shape(words)[1]) > tf.shape(proposal.words)[1]
        is_redundant = is_added & (tf.equal(bonus, 0) | _comes_again(words))
        scores = tf.where(is_redundant, -np.inf, scores + bonus)

    if needs_shortlist(options):
        scores, columns = tf.math.top_k(scores, tf.reduce_max(count))
        scores = tf.where(tf.range(tf.shape(scores)[1]) < count[:, None], scores, -np.inf)
        words, likelihoods = take_columns(words, columns), take_columns(likelihoods, columns)
        # A sure model's runners-up are noise, and the ratio of two noises must not lift them.
        most = tf.where(scores >= scores[:, :1] - _PLAUSIBLE_GAP, _MAX_CONTRAST, 0.0)
        for name, contrasting in zip(contrasts_of(options), features[1:], strict=True):
            baseline = model.output_layer.propose(contrasting, 0, words).asked_scores
            contrast = tf.clip_by_value(likelihoods - baseline, -_MAX_CONTRAST, most)
            scores += options[name][:, None] * contrast
        for name, rule in SCORE_RULES.items():
            if name in options.features:
                scores += rule(Step(model, history, words), options[name][:, None])

    # A hypothesis that may say nothing at all ends.
    is_stuck = ~tf.reduce_any(scores > -np.inf, axis=1, keepdims=True)
    is_way_out = is_stuck & tf.equal(tf.range(tf.shape(words)[1]), 0)
    return tf.where(is_way_out, END, words), tf.where(is_way_out, _DEAD_END_SCORE, scores)


def _comes_again(words: tf.Tensor) -> tf.Tensor:
    """Whether each word also stands in an earlier column of its row."""
    is_same = tf.cast(tf.equal(words[:, :, None], words[:, None]), tf.int8)
    return tf.argmax(is_same, axis=2, output_type=tf.int32) < tf.range(tf.shape(words)[1])
