"""The graphs that answer from Python. Each is traced once, for batches of any shape."""

import threading
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.generation import generate
from keras_tgeacm.decoding.row_options import OPTION_DTYPES, RowOptions, features_of
from keras_tgeacm.lanes import Lane
from keras_tgeacm.models.scoring import read_replies, score
from keras_tgeacm.models.signatures import default_reply
from keras_tgeacm.text.tokenizer import as_tensor

if TYPE_CHECKING:
    from keras_tgeacm.models.response_model import ResponseModel

_NUMBERS = [name for name, dtype in OPTION_DTYPES.items() if dtype != tf.string]


class LiveGraphs:
    def __init__(self, model: "ResponseModel") -> None:
        self.model = model
        self.traced: dict[Hashable, Lane] = {}
        self._tracing = threading.Lock()

    def default(self, posts: tf.Tensor) -> dict[str, tf.Tensor]:
        return default_reply(self.model, tf.reshape(posts, [-1]))

    def reply(self, *batch: list[str], options: DecodingOptions) -> dict[str, np.ndarray]:
        features = features_of(options)

        # The options cross as one tensor, because each argument costs a call time.
        def graph(posts: tf.Tensor, emotions: tf.Tensor, numbers: tf.Tensor) -> Any:
            columns = {"search": tf.fill(tf.shape(posts), options.search)}
            for name, number in zip(_NUMBERS, tf.unstack(numbers, len(_NUMBERS)), strict=True):
                columns[name] = tf.fill(tf.shape(posts), tf.cast(number, OPTION_DTYPES[name]))
            return generate(self.model, posts, emotions, RowOptions(columns, features))

        numbers = np.array([getattr(options, name) for name in _NUMBERS], np.float64)
        return self._run(features, graph, *map(as_tensor, batch), tf.constant(numbers))

    def score(self, *batch: list[str]) -> dict[str, np.ndarray]:
        def graph(*texts: tf.Tensor) -> Any:
            return score(self.model, self.model.estimate_nll, *texts)

        return self._run("score", graph, *map(as_tensor, batch))

    def emotion_views(self, *batch: list[str]) -> dict[str, np.ndarray]:
        def graph(posts: tf.Tensor, responses: tf.Tensor) -> Any:
            text = self.model.text
            replies = read_replies(text, responses)[0][:, : text.max_length + 1]
            return self.model.emotion_vectors(text.read_posts(posts).ids, replies)

        return self._run("emotion views", graph, *map(as_tensor, batch))

    def _run(self, key: Hashable, graph: Callable[..., Any], *inputs: tf.Tensor) -> Any:
        with self._tracing:
            if key not in self.traced:
                self.traced[key] = Lane(graph, *(tf.TensorSpec([None], x.dtype) for x in inputs))
        return {name: value.numpy() for name, value in self.traced[key](*inputs).items()}
