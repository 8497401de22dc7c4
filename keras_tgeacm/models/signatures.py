"""The signatures of an export."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.decoding.row_options import (
    ALL_FEATURES,
    OPTION_DTYPES,
    RowOptions,
    checked_columns,
    features_in,
    option_columns,
    suffices,
)
from keras_tgeacm.decoding.source import (
    default_outputs,
    no_text,
    rank_graph,
    reply_graph,
    score_graph,
)


def write_saved_model(model: keras.Model, folder: Path) -> None:
    """Saves a `ResponseModel`'s signatures, and only the variables that they read."""

    own = model.default_options
    # A graph pays for every rule that it holds, and a contrast is one more run of the decoder.
    plain = features_in(own.changed(search="greedy")) | {"beam", "draw_emotion"}
    kinds = sorted(dict.fromkeys([plain, features_in(own), ALL_FEATURES]), key=len)
    searches = {features: _search(model, features) for features in kinds}

    def with_options(post: tf.Tensor, context: tf.Tensor, emotion: tf.Tensor, **given: Any) -> Any:
        columns, errors = checked_columns(given, tf.size(post))
        suffice = tf.stack([suffices(features, columns) for features in searches])
        inputs = (post, context, emotion, columns, errors)
        return tf.switch_case(
            tf.cast(tf.where(suffice)[0, 0], tf.int32),
            [functools.partial(search, *inputs) for search in searches.values()],
        )

    def with_own_options(post: tf.Tensor, context: tf.Tensor, emotion: tf.Tensor) -> Any:
        columns = option_columns(own, tf.size(post))
        search = searches[features_in(own)]
        return default_outputs(search(post, context, emotion, columns, no_text(post)))

    description = json.dumps(model.description())
    conversation = _traced(with_own_options, "post context emotion")
    score = _traced(
        functools.partial(score_graph, model, exported=True), "post context response emotion"
    )
    signatures = {
        "conversation": conversation,
        "serving_default": _with_blanks(conversation, "post", "context emotion"),
        "with_emotion": _with_blanks(conversation, "post emotion", "context"),
        "with_options": _traced(with_options, "post context emotion", **OPTION_DTYPES),
        "score_conversation": score,
        "score": _with_blanks(score, "post response emotion", "context"),
        "rank": _traced(functools.partial(rank_graph, model), "post context response"),
        "emotions": _traced(lambda: {"emotions": tf.constant(model.emotions)}, ""),
        # REST cannot call a signature that has no input.
        "describe": _traced(
            lambda post: {"description": tf.fill(tf.shape(post), description)}, "post"
        ),
    }
    # A Keras model among the saved objects makes an export that the C++ runtime cannot run.
    root = tf.Module()
    root.resources = model.source.resources
    read = {id(variable): variable for each in signatures.values() for variable in each.variables}
    root.weights = list(read.values())
    tf.saved_model.save(root, str(folder), signatures)


def _search(model: keras.Model, features: frozenset[str]) -> Any:
    """`reply_graph` with only `features`, traced once for all the signatures that call it."""

    def graph(
        post: tf.Tensor, context: tf.Tensor, emotion: tf.Tensor, columns: Any, errors: tf.Tensor
    ) -> Any:
        return reply_graph(model, post, context, emotion, RowOptions(columns, features), errors)

    texts = tf.TensorSpec([None], tf.string)
    columns = {name: tf.TensorSpec([None], dtype) for name, dtype in OPTION_DTYPES.items()}
    return tf.function(graph, [texts, texts, texts, columns, texts], autograph=False)


def _traced(graph: Callable[..., Any], texts: str, **dtypes: tf.DType) -> Any:
    """`graph` for the string inputs that `texts` names and for `dtypes`, all `[batch]`."""

    def one_value_a_post(**inputs: tf.Tensor) -> Any:
        sizes = [tf.size(column) for column in inputs.values()]
        is_even = tf.reduce_all(tf.equal(sizes, sizes[:1]))
        check = tf.raw_ops.Assert(condition=is_even, data=["every input needs one value a post"])
        with tf.control_dependencies([check]):
            inputs = {name: tf.identity(column) for name, column in inputs.items()}
        return graph(**inputs)

    dtypes = dict.fromkeys(texts.split(), tf.string) | dtypes
    specs = {name: tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()}
    checked = one_value_a_post if len(specs) > 1 else graph
    return tf.function(checked, autograph=False).get_concrete_function(**specs)


def _with_blanks(signature: Any, texts: str, blanks: str) -> Any:
    """A signature that calls `signature` with the inputs in `blanks` left empty."""
    return _traced(
        lambda **given: signature(**given, **dict.fromkeys(blanks.split(), no_text(given["post"]))),
        texts,
    )
