"""The graphs that answer from Python. Each is traced once, for batches of any shape."""

import functools
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.decoding.answers import Outputs
from keras_tgeacm.decoding.export_format import Columns
from keras_tgeacm.decoding.listeners import tickets_of
from keras_tgeacm.decoding.row_options import OPTION_DTYPES, RowOptions, features_of
from keras_tgeacm.decoding.source import no_text, rank_graph, reply_graph, score_graph
from keras_tgeacm.lanes import Lane
from keras_tgeacm.text.tokenizer import as_tensor

_NUMBERS = [name for name, dtype in OPTION_DTYPES.items() if dtype != tf.string]
_TEXT_GRAPHS: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
    "score_conversation": (score_graph, ("post", "context", "response", "emotion")),
    "rank": (rank_graph, ("post", "context", "response")),
}


class LiveGraphs:
    def __init__(self, model: keras.Model) -> None:
        self.model = model
        self.traced: dict[Hashable, Lane] = {}
        self._tracing = threading.Lock()

    def run(self, signature: str, inputs: Columns) -> Outputs:
        if signature == "with_options":
            return self._reply(inputs)
        graph, names = _TEXT_GRAPHS[signature]
        texts = (as_tensor(inputs[name]) for name in names)
        return self._run(signature, functools.partial(graph, self.model), *texts)

    def emotion_views(self, posts: Sequence[str], responses: Sequence[str]) -> Outputs:
        def graph(posts: tf.Tensor, responses: tf.Tensor) -> Any:
            text = self.model.text
            replies = text.known(
                text.read_replies(responses).ids[:, : text.settings.max_length + 1]
            )
            prompt = text.read_prompts(posts, no_text(posts)).ids
            return self.model.emotion_vectors(prompt.post, replies)

        return self._run("emotion views", graph, as_tensor(posts), as_tensor(responses))

    def _reply(self, inputs: Columns) -> Outputs:
        features, is_heard = features_of(inputs), "listener" in inputs

        # The inputs cross as two tensors, because each argument costs a call time.
        def graph(texts: tf.Tensor, numbers: tf.Tensor) -> Any:
            post, context, emotion, search = tf.unstack(tf.reshape(texts, [4, -1]))
            columns = {"search": search}
            tickets, *numbers = tf.unstack(tf.reshape(numbers, [1 + len(_NUMBERS), -1]))
            for name, column in zip(_NUMBERS, numbers, strict=True):
                columns[name] = tf.cast(column, OPTION_DTYPES[name])
            options = RowOptions(
                columns, features, tf.cast(tickets, tf.int32) if is_heard else None
            )
            return reply_graph(self.model, post, context, emotion, options)

        texts = [text for name in ("post", "context", "emotion", "search") for text in inputs[name]]
        with tickets_of(inputs.get("listener") or [None] * len(inputs["post"])) as tickets:
            numbers = np.array([tickets, *(inputs[name] for name in _NUMBERS)], np.float64).ravel()
            return self._run((features, is_heard), graph, as_tensor(texts), tf.constant(numbers))

    def _run(self, key: Hashable, graph: Callable[..., Any], *inputs: tf.Tensor) -> Outputs:
        with self._tracing:
            if key not in self.traced:
                self.traced[key] = Lane(graph, *(tf.TensorSpec([None], x.dtype) for x in inputs))
        return {name: value.numpy() for name, value in self.traced[key](*inputs).items()}
