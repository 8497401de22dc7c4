"""A transformer encoder and decoder, with normalisation before each sublayer."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.attention import Memory, read_only
from keras_tgeacm.layers.block import IMPOSSIBLE, Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State

_WIDENING = 2
_WORD_SCALE = 8.0
"""Brings word vectors, which start small, to the size of the position signal."""


class Norm(Block):
    """Layer normalisation, in float32 and without an offset."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale = self.weight("scale", (units,), keras.initializers.Ones())

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        inputs = tf.cast(inputs, tf.float32)
        inputs -= tf.reduce_mean(inputs, axis=-1, keepdims=True)
        inputs *= tf.math.rsqrt(tf.reduce_mean(tf.square(inputs), axis=-1, keepdims=True) + 1e-5)
        return self.computed(inputs) * self.computed(self.scale)


class HeadedAttention(Block):
    """`softmax(Q K / sqrt(d) + bias) V` in each head, of normalised inputs."""

    def __init__(self, units: int, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.heads = units, heads
        self.norm = Norm(units)
        self.query = Linear(units, units)
        self.key_and_value = Linear(units, 2 * units, use_bias=False)
        self.mix = Linear(units, units)

    def call(self, normed: tf.Tensor, keyed: tf.Tensor, bias: tf.Tensor) -> Any:
        """Returns the result, and the `[batch, heads, time, keys]` weights."""
        size = self.units // self.heads
        queries, keys, values = (
            tf.transpose(
                tf.reshape(x, [*tf.unstack(tf.shape(x))[:2], self.heads, size]), [0, 2, 1, 3]
            )
            for x in (self.query(normed), *tf.split(keyed, 2, axis=2))
        )
        scores = tf.cast(tf.matmul(queries, keys, transpose_b=True), tf.float32) * size**-0.5
        weights = tf.nn.softmax(scores + bias)
        read = tf.transpose(tf.matmul(self.computed(weights), values), [0, 2, 1, 3])
        read = tf.reshape(read, [*tf.unstack(tf.shape(normed))[:2], self.units])
        return self.mix(read), weights


class FeedForward(Block):
    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.norm = Norm(units)
        self.wide = Linear(units, _WIDENING * units)
        self.narrow = Linear(_WIDENING * units, units)

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        return self.narrow(tf.nn.relu(self.wide(self.norm(inputs))))


class TransformerEncoder(Block):
    def __init__(self, inputs: int, units: int, layers: int, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.entry = Linear(inputs, units)
        self.attentions = [HeadedAttention(units, heads) for _ in range(layers)]
        self.feed_forwards = [FeedForward(units) for _ in range(layers)]
        self.norm = Norm(units)

    def call(self, words: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
        """`[batch, time, inputs]` and a `[batch, time]` padding bias to `[batch, time, units]`."""
        states = _with_positions(self.entry(words), 0)
        for attention, feed_forward in zip(self.attentions, self.feed_forwards, strict=True):
            normed = attention.norm(states)
            states += attention(normed, attention.key_and_value(normed), bias[:, None, None])[0]
            states += feed_forward(states)
        return self.norm(states)


class TransformerDecoder(Block):
    """Has the `start`, `step` and `call` of `AttentionDecoder`, and caches keys and values."""

    def __init__(self, inputs: int, units: int, layers: int, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.entry = Linear(inputs, units)
        self.attentions = [HeadedAttention(units, heads) for _ in range(layers)]
        self.post_attentions = [HeadedAttention(units, heads) for _ in range(layers)]
        self.feed_forwards = [FeedForward(units) for _ in range(layers)]
        self.norm = Norm(units)

    def remember(self, states: tf.Tensor) -> tf.Tensor:
        """Returns every layer's keys and values of the post, side by side."""
        return tf.concat([each.key_and_value(states) for each in self.post_attentions], axis=2)

    def start(self, summary: tf.Tensor, memory: Memory, condition: tf.Tensor) -> State:
        """`summary` is added to every input, and `condition` is appended to every word."""
        # The cache grows, so its length must not be known when the graph is traced.
        none = tf.minimum(tf.reduce_min(tf.shape(memory.bias)), 0)
        empty = tf.zeros([tf.shape(summary)[0], none, 2 * self.units], self.compute_dtype)
        return {
            "summary": summary,
            "condition": self.computed(condition),
            "cache": [empty] * len(self.attentions),
            **read_only(memory),
        }

    def step(self, word: tf.Tensor, state: State) -> tuple[tf.Tensor, State, tf.Tensor]:
        features, cache, weights = self._advance(word[:, None], state)
        return features[:, 0], {**state, "cache": cache}, tf.reduce_mean(weights[:, :, 0], axis=1)

    def call(self, words: tf.Tensor, state: State, noise: Noise | None = None) -> tf.Tensor:
        return self._advance(words, state)[0]

    def _advance(self, words: tf.Tensor, state: State) -> Any:
        """Returns the features of `[batch, time, inputs]`, the longer cache, and the attention."""
        memory, past, time = (
            state["memory"].aligned(),
            tf.shape(state["cache"][0])[1],
            tf.shape(words)[1],
        )
        condition = tf.tile(state["condition"][:, None], [1, time, 1])
        states = _with_positions(self.entry(tf.concat([words, condition], axis=2)), past)
        states += state["summary"][:, None]
        causal = tf.where(tf.range(past + time) <= past + tf.range(time)[:, None], 0.0, IMPOSSIBLE)
        cache, of_post = [], tf.split(memory.keys, len(self.attentions), axis=2)
        for depth, attention in enumerate(self.attentions):
            normed = attention.norm(states)
            cache.append(tf.concat([state["cache"][depth], attention.key_and_value(normed)], 1))
            states += attention(normed, cache[depth], causal)[0]
            reader = self.post_attentions[depth]
            read, weights = reader(reader.norm(states), of_post[depth], memory.bias[:, None, None])
            states += read
            states += self.feed_forwards[depth](states)
        return self.norm(states), cache, weights


def _with_positions(states: tf.Tensor, first: int | tf.Tensor) -> tf.Tensor:
    """Adds sinusoids of each position, counted from `first`."""
    units = np.arange(states.shape[2])
    rates = (10_000.0 ** -(units // 2 * 2 / len(units))).astype(np.float32)
    positions = tf.cast(first + tf.range(tf.shape(states)[1]), tf.float32)
    signal = tf.sin(positions[:, None] * rates + (units % 2 * np.pi / 2).astype(np.float32))
    return _WORD_SCALE * states + tf.cast(signal, states.dtype)
