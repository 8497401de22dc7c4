"""The export: its signatures, and the Python view of one."""

import functools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  It registers the ops that an export uses.

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.generation import generate
from keras_tgeacm.decoding.responder import Outputs, Responder
from keras_tgeacm.decoding.row_options import (
    ALL_FEATURES,
    OPTION_DTYPES,
    PLAIN_FEATURES,
    RowOptions,
    check_columns,
    needs_only_plain_features,
    option_columns,
)
from keras_tgeacm.lanes import unoptimized
from keras_tgeacm.models.scoring import score
from keras_tgeacm.text.tokenizer import as_tensor

if TYPE_CHECKING:
    from keras_tgeacm.models.response_model import ResponseModel

_DEFAULT_OUTPUTS = ("response", "post_emotion", "response_emotion", "cut")


def default_reply(
    model: "ResponseModel", post: tf.Tensor, emotion: tf.Tensor | None = None
) -> dict[str, tf.Tensor]:
    options = RowOptions.constant(model.default_options, tf.size(post))
    outputs = generate(model, post, emotion, options)
    return {name: outputs[name] for name in _DEFAULT_OUTPUTS}


def write_saved_model(model: "ResponseModel", folder: Path) -> None:
    """Saves the signatures and only the variables that they read."""

    def with_options(**inputs: tf.Tensor) -> Any:
        with tf.control_dependencies(check_columns(inputs, tf.size(inputs["post"]))):
            inputs = {name: tf.identity(column) for name, column in inputs.items()}
        post, emotion = inputs.pop("post"), inputs.pop("emotion")
        # With no rule on, the decoder runs once instead of three times, and needs no shortlist.
        return tf.cond(
            needs_only_plain_features(inputs),
            lambda: generate(model, post, emotion, RowOptions(inputs, PLAIN_FEATURES)),
            lambda: generate(model, post, emotion, RowOptions(inputs, ALL_FEATURES)),
        )

    def signature(graph: Any, *texts: str, **dtypes: tf.DType) -> Any:
        dtypes = dict.fromkeys(texts, tf.string) | dtypes
        specs = {name: tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()}
        return tf.function(graph, autograph=False).get_concrete_function(**specs)

    description = json.dumps(model.description())
    with_emotion = signature(functools.partial(default_reply, model), "post", "emotion")
    signatures = {
        "serving_default": signature(
            lambda post: with_emotion(post=post, emotion=tf.fill(tf.shape(post), "")), "post"
        ),
        "with_emotion": with_emotion,
        "with_options": signature(with_options, "post", "emotion", **OPTION_DTYPES),
        "score": signature(
            lambda **texts: score(model, model.nll_from_post, **texts),
            "post",
            "response",
            "emotion",
        ),
        "emotions": signature(lambda: {"emotions": tf.constant(model.emotions)}),
        # REST cannot call a signature that has no input.
        "describe": signature(
            lambda post: {"description": tf.fill(tf.shape(post), description)}, "post"
        ),
    }
    # A Keras model among the saved objects makes an export that the C++ runtime cannot run.
    root = tf.Module()
    root.resources = model.text.resources
    read = {id(variable): variable for each in signatures.values() for variable in each.variables}
    root.weights = list(read.values())
    tf.saved_model.save(root, str(folder), signatures)


class ExportedModel(Responder):
    def __init__(self, folder: Path) -> None:
        self.loaded = tf.saved_model.load(str(folder))
        self.signatures = self.loaded.signatures
        self.adopt(json.loads(self._run("describe", post=tf.constant([""]))["description"][0]))

    def run_reply(self, *batch: list[str], options: DecodingOptions) -> Outputs:
        post, emotion = map(as_tensor, batch)
        columns = option_columns(options, len(post))
        return self._run("with_options", post=post, emotion=emotion, **columns)

    def run_score(self, responses: list[str], posts: list[str], emotions: list[str]) -> Outputs:
        post, response, emotion = map(as_tensor, (posts, responses, emotions))
        return self._run("score", post=post, response=response, emotion=emotion)

    def _run(self, signature: str, **inputs: tf.Tensor) -> Outputs:
        with unoptimized():
            outputs = self.signatures[signature](**inputs)
        return {name: value.numpy() for name, value in outputs.items()}
