"""The decoder's attention over the post."""

from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.layers.additive_scores import additive_scores
from keras_tgeacm.layers.block import IMPOSSIBLE, Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.state import Shared


class Memory(NamedTuple):
    """What attention reads. It is computed once for a post."""

    values: tf.Tensor
    """`[batch, post time, units]`"""
    keys: tf.Tensor
    bias: tf.Tensor
    """`[batch, post time]`, added to the scores. It shuts padding out."""
    prompt: Shared | None = None
    """The `PromptMemory` of a model that reads context or copies."""


def padding_bias(real: tf.Tensor) -> tf.Tensor:
    return tf.where(real, 0.0, IMPOSSIBLE)


def read_only(memory: Memory) -> dict[str, Shared | None]:
    """The entries of a decoder's state that no step changes."""
    return {"memory": Shared(memory._replace(prompt=None)), "prompt": memory.prompt}


class Attention(Block):
    """Eq. 28 to 30: `u = v tanh(W1 h + W2 s)`, or the product `u = h s` if not `additive`."""

    def __init__(self, memory_units: int, query_units: int, additive: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.additive = additive
        needs_keys = additive or memory_units != query_units
        self.key = Linear(memory_units, query_units, use_bias=False) if needs_keys else None
        if additive:
            self.query = Linear(query_units, query_units, use_bias=False)
            self.score = self.weight("score", (query_units, 1))

    def remember(self, values: tf.Tensor, real: tf.Tensor) -> Memory:
        keys = values if self.key is None else self.key(values)
        return Memory(values, keys, padding_bias(real))

    def call(self, queries: tf.Tensor, memory: Memory) -> tuple[tf.Tensor, tf.Tensor]:
        """`[batch, time, units]` states to contexts and `[batch, time, post time]` weights."""
        if self.additive:
            scores = additive_scores(self.query(queries), memory.keys, self.computed(self.score))
        else:
            scores = tf.matmul(queries, memory.keys, transpose_b=True)
        weights = tf.nn.softmax(tf.cast(scores, tf.float32) + memory.bias[:, None])
        return tf.matmul(self.computed(weights), memory.values), weights
