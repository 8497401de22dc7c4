"""Settles, inside the graph, which emotion each reply is written with."""

from collections.abc import Sequence

import tensorflow as tf

from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.layers.emotion_choice import EmotionChoice, normalized
from keras_tgeacm.layers.noise import Noise

_MAX_REQUEST_BYTES = 4096
_QUOTED_BYTES = 64
_WEIGHT = r"([0-9]{1,9}(\.[0-9]*)?|\.[0-9]+)(e[-+]?[01]?[0-9])?"


def parse_requests(
    requests: tf.Tensor, emotions: Sequence[str], frequencies: Sequence[float]
) -> tuple[tf.Tensor, tf.Tensor]:
    """Reads `[batch]` requests such as `sad` or `sad=0.7,like=0.3`.

    Returns the `[batch, emotions]` mixes, and each row's error. A request that is empty or wrong
    has a mix of zeros.
    """
    read = tf.strings.substr(requests, 0, _MAX_REQUEST_BYTES)
    read = tf.strings.unicode_transcode(read, "UTF-8", "UTF-8", errors="ignore")
    parts = tf.compat.v1.string_split(tf.strings.lower(tf.strings.strip(read), "utf-8"), ",")
    names = tf.strings.strip(tf.strings.regex_replace(parts.values, "=.*", ""))
    weights = tf.strings.strip(tf.strings.regex_replace(parts.values, "^[^=]*=?", ""))
    weights = tf.where(tf.equal(weights, ""), "1", weights)
    matches = tf.cast(tf.equal(names[:, None], [name.lower() for name in emotions]), tf.float32)
    is_number = tf.strings.regex_full_match(weights, _WEIGHT)
    weighted = matches * tf.strings.to_number(tf.where(is_number, weights, "0"))[:, None]

    def by_row(values: tf.Tensor) -> tf.Tensor:
        values = tf.cast(values, tf.float32)
        return tf.math.unsorted_segment_sum(values, parts.indices[:, 0], tf.size(requests))

    mixes = by_row(weighted)
    is_unlearned = tf.reduce_any((mixes > 0) & tf.equal(frequencies, 0.0), axis=1)
    learned = ", ".join(e for e, share in zip(emotions, frequencies, strict=True) if share)
    problems = {
        "needs a weight above zero": (by_row(tf.ones_like(is_number)) > 0)
        & ~tf.reduce_any(mixes > 0, axis=1),
        f"had no training examples. Choose from: {learned}": is_unlearned,
        "has a weight that is not a number from 0 up": by_row(~is_number) > 0,
        f"is unknown. Choose from: {learned}": by_row(1 - tf.reduce_sum(matches, axis=1)) > 0,
        f"is over {_MAX_REQUEST_BYTES} bytes": tf.strings.length(requests) > _MAX_REQUEST_BYTES,
    }
    quoted = tf.strings.substr(read, 0, _QUOTED_BYTES)
    quoted = tf.strings.unicode_transcode(quoted, "UTF-8", "UTF-8", errors="ignore")
    errors = tf.fill(tf.shape(requests), "")
    for problem, applies in problems.items():
        errors = tf.where(applies, "the emotion '" + quoted + f"' {problem}", errors)
    return tf.where(tf.equal(errors, "")[:, None], normalized(mixes), 0.0), errors


def requested_or(default: tf.Tensor, mixes: tf.Tensor) -> tf.Tensor:
    """Returns `mixes`, with `default` in the rows that asked for nothing."""
    return tf.where(tf.reduce_any(mixes > 0, axis=1, keepdims=True), mixes, default)


def settled_emotion(
    choice: EmotionChoice,
    mixes: tf.Tensor,
    frequencies: Sequence[float],
    options: RowOptions,
    noise: Noise,
) -> tf.Tensor:
    """`[batch, emotions]`: the emotion asked for, or else the one that the model draws or picks."""
    emotion = choice.vector
    if "draw_emotion" in options.features:
        drawn = drawn_emotion(choice, frequencies, noise)
        emotion = tf.where(options["draw_emotion"][:, None], drawn, emotion)
    return requested_or(emotion, mixes)


def drawn_emotion(choice: EmotionChoice, frequencies: Sequence[float], noise: Noise) -> tf.Tensor:
    """Draws one emotion a row, one-hot, in proportion to forecast² / frequency.

    A post that says nothing gets the corpus's own mix of emotions. One that says something gets
    the emotions that it makes likelier, more often than the cautious forecast has them.
    """
    weights = tf.math.divide_no_nan(tf.square(choice.forecast), list(frequencies))
    ranks = tf.math.log(weights) + noise.gumbel("emotion", len(frequencies))
    return tf.one_hot(tf.argmax(ranks, axis=1), len(frequencies))
