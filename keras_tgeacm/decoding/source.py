"""Where a model's replies come from, and the graphs that every interface runs on that source."""

from typing import Any, Protocol

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.emotion_requests import parse_requests
from keras_tgeacm.decoding.row_options import RowOptions

type Tensors = dict[str, tf.Tensor]

_DEFAULT_OUTPUTS = (
    "response",
    "post_emotion",
    "response_emotion",
    "cut",
    "error",
    "confidence",
    "matched_post",
)


class ReplySource(Protocol):
    """Texts are `[batch]` strings; a context has a turn a line.

    `mixes` are the `[batch, emotions]` asked for, and zeros where the model is to choose.
    """

    @property
    def resources(self) -> list[Any]:
        """The tables and tokenizers that an export must carry."""

    def reply(
        self, post: tf.Tensor, context: tf.Tensor, mixes: tf.Tensor, options: RowOptions
    ) -> Tensors:
        """Returns the outputs of the `with_options` signature, but for `error`."""

    def score(
        self,
        post: tf.Tensor,
        context: tf.Tensor,
        response: tf.Tensor,
        mixes: tf.Tensor,
        exported: bool,
    ) -> Tensors:
        """Returns the fields of `Scores`. An export may leave out what only scoring needs."""

    def rank(self, post: tf.Tensor, context: tf.Tensor, response: tf.Tensor) -> tf.Tensor:
        """`[batch]`: how well each response fits its conversation."""


class Answering(Protocol):
    """A model, as the graphs below see it."""

    source: ReplySource
    emotions: list[str]
    emotion_frequencies: list[float]
    default_options: DecodingOptions


def reply_graph(
    model: Answering,
    post: tf.Tensor,
    context: tf.Tensor,
    emotion: tf.Tensor,
    options: RowOptions,
    option_errors: tf.Tensor | str = "",
) -> Tensors:
    """The `with_options` signature. A row with an error gets no reply, and spoils no other."""
    mixes, errors = parse_requests(emotion, model.emotions, model.emotion_frequencies)
    errors = tf.where(tf.equal(errors, ""), option_errors, errors)
    is_valid = tf.equal(errors, "")
    outputs = model.source.reply(post, context, mixes, options.heard_only_where(is_valid))
    return {
        **outputs,
        "response": tf.where(is_valid, outputs["response"], ""),
        "alternatives": tf.where(is_valid[:, None], outputs["alternatives"], ""),
        "found": tf.where(is_valid, outputs["found"], 0),
        "error": errors,
    }


def conversation_graph(
    model: Answering, post: tf.Tensor, context: tf.Tensor, emotion: tf.Tensor
) -> Tensors:
    """The `conversation` signature: replies under the model's default options."""
    options = RowOptions.constant(model.default_options, tf.size(post))
    return default_outputs(reply_graph(model, post, context, emotion, options))


def default_outputs(outputs: Tensors) -> Tensors:
    """Those outputs of `with_options` that the simpler signatures have."""
    return {name: outputs[name] for name in _DEFAULT_OUTPUTS if name in outputs}


def score_graph(
    model: Answering,
    post: tf.Tensor,
    context: tf.Tensor,
    response: tf.Tensor,
    emotion: tf.Tensor,
    exported: bool = False,
) -> Tensors:
    """The `score_conversation` signature."""
    mixes, errors = parse_requests(emotion, model.emotions, model.emotion_frequencies)
    return {**model.source.score(post, context, response, mixes, exported), "error": errors}


def rank_graph(
    model: Answering, post: tf.Tensor, context: tf.Tensor, response: tf.Tensor
) -> Tensors:
    """The `rank` signature."""
    return {"fit": model.source.rank(post, context, response), "error": no_text(post)}


def no_text(like: tf.Tensor) -> tf.Tensor:
    """An empty string for each row."""
    return tf.fill(tf.shape(like), "")
