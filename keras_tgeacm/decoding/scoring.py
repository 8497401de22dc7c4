"""How likely a generator finds given replies, from raw text, inside the graph."""

import math
from collections.abc import Callable

import tensorflow as tf

from keras_tgeacm.decoding.answers import BITS_PER_UNKNOWN_CHARACTER
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.emotion_requests import requested_or
from keras_tgeacm.decoding.source import Tensors, no_text
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import take
from keras_tgeacm.text.normalization import MAX_TEXT_BYTES


def score(
    model: Decodable,
    estimate_nll: Callable[..., tf.Tensor],
    post: tf.Tensor,
    context: tf.Tensor,
    response: tf.Tensor,
    mixes: tf.Tensor,
) -> Tensors:
    """Returns the fields of `Scores`. Replies are scored whole, past any length limit."""
    text = model.text
    firsts, rows = _distinct(post, context)
    prompts = text.read_prompts(tf.gather(post, firsts), tf.gather(context, firsts))
    noise = Noise.of_words(prompts.words)
    encoded, choice = take(model.read(prompts.ids, noise), rows)
    reply, words = text.read_replies(response)
    vector = requested_or(choice.vector, mixes)

    is_unknown = tf.not_equal(text.known(reply), reply)
    if model.copies:
        sources = tf.gather(prompts.ids.sources, rows)
        is_unknown &= ~tf.reduce_any(tf.equal(reply[:, :, None], sources[:, None]), axis=2)
    read = tf.strings.substr(response, 0, MAX_TEXT_BYTES)
    read = tf.strings.unicode_transcode(read, "UTF-8", "UTF-8", errors="ignore")
    return {
        "nll": estimate_nll(encoded, reply, vector, Noise(tf.gather(noise.seeds, rows))),
        "tokens": tf.reduce_sum(tf.cast(tf.not_equal(reply, text.pad), tf.int32), axis=1),
        "characters": _characters(tf.strings.regex_replace(read, r"[\s\p{Z}]", "")),
        "unknown_words": tf.reduce_sum(tf.cast(is_unknown, tf.int32), axis=1),
        "unknown_characters": tf.reduce_sum(tf.where(is_unknown, _characters(words), 0), axis=1),
        "forecast": choice.forecast,
    }


def mutual_information(
    model: Decodable, post: tf.Tensor, context: tf.Tensor, response: tf.Tensor
) -> tf.Tensor:
    """`[batch]`: `log p(response | conversation) - log p(response | empty conversation)`."""
    distinct, places = tf.unique(response)
    post, context = (tf.concat([texts, no_text(distinct)], axis=0) for texts in (post, context))
    mixes = tf.zeros([tf.size(post), len(model.emotions)])
    responses = tf.concat([response, distinct], axis=0)
    scores = score(model, model.path_nll, post, context, responses, mixes)
    spelling = tf.cast(scores["unknown_characters"], tf.float32) * BITS_PER_UNKNOWN_CHARACTER
    costs, count = scores["nll"] + spelling * math.log(2), tf.size(response)
    return tf.gather(costs, count + places) - costs[:count]


def _distinct(post: tf.Tensor, context: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The first row of each distinct conversation, and which of those each row has."""
    posts, contexts = (tf.unique(texts, tf.int64).idx for texts in (post, context))
    keys, rows = tf.unique(posts * tf.size(post, tf.int64) + contexts)
    return tf.math.unsorted_segment_min(tf.range(tf.size(rows)), rows, tf.size(keys)), rows


def _characters(texts: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(texts, unit="UTF8_CHAR")
