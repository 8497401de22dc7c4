"""Grouped-query attention, over a packed prompt and from a reply to its cached prompt.

Both kinds take a layer's index and `[tokens, heads, head width]` queries, keys and values.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import tensorflow as tf

from keras_tgeacm.layers.block import IMPOSSIBLE
from keras_tgeacm.layers.groups import Groups
from keras_tgeacm.lm.packing import Packing


class Attended(NamedTuple):
    hidden: tf.Tensor
    """`[tokens, units]`"""
    keys: tf.Tensor
    """Of the tokens just read: `[rows, key heads, time, head width]`, or that for each layer."""
    values: tf.Tensor
    attention: tf.Tensor
    """`[rows, prompt time]`, summed over heads and tokens. A prompt's own is 0."""


class PromptCache(NamedTuple):
    """Read by every hypothesis of a prompt, and never changed."""

    keys: tf.Tensor
    """`[layers, prompts, key heads, time, head width]`. It may hold only the top layers."""
    values: tf.Tensor
    real: tf.Tensor
    """`[prompts, time]`"""


class ReplyCache(NamedTuple):
    """The tokens that each row has read since its prompt."""

    keys: tf.Tensor
    """`[rows, layers, key heads, time, head width]`"""
    values: tf.Tensor
    real: tf.Tensor
    """`[rows, time]`"""

    @classmethod
    def empty(cls, prompts: PromptCache, rows: tf.Tensor) -> Self:
        layers, _, heads, _, width = prompts.keys.shape
        time = tf.minimum(rows, 0)  # A constant would fix the shape of a loop's variable.
        nothing = tf.zeros([rows, layers, heads, time, width])
        return cls(nothing, nothing, tf.zeros([rows, time], tf.bool))


class PromptAttention:
    """Causal attention within each row of a packed batch."""

    def __init__(self, packing: Packing) -> None:
        self.packing = packing
        self.positions = packing.pack(_earlier_tokens(packing.real))
        self.barrier = _causal_barrier(packing.real)

    def __call__(
        self, layer: tf.Tensor | int, queries: tf.Tensor, keys: tf.Tensor, values: tf.Tensor
    ) -> Attended:
        queries, keys, values = map(self.packing.unpack, (queries, keys, values))
        heads, key_heads = queries.shape[2], keys.shape[2]
        queries, keys, values = (_by_head(part, key_heads) for part in (queries, keys, values))
        scores = _barred(tf.matmul(queries, keys, transpose_b=True), self.barrier)
        mixed = _by_token(tf.matmul(tf.nn.softmax(scores), values), heads)
        return Attended(tf.gather(mixed, self.packing.origins), keys, values, tf.zeros([]))


class ReplyAttention:
    """Attention from `[rows, time]` new tokens to their prompts, the past and each other.

    `sources` gives each row's prompt. The rows of a prompt are multiplied with it as a group, so
    beams and guidance passes read its cache once, and finished prompts are not read at all.
    """

    def __init__(
        self, prompts: PromptCache, sources: tf.Tensor, past: ReplyCache | None, real: tf.Tensor
    ) -> None:
        self.prompts, self.past, self.real = prompts, past, real
        self.shape = (tf.shape(real)[0], tf.shape(real)[1])
        self.groups = Groups(sources, heads=prompts.keys.shape[2])
        seen = [tf.gather(prompts.real, sources), *([] if past is None else [past.real]), real]
        seen = tf.concat(seen, axis=1)
        self.positions = tf.reshape(_earlier_tokens(seen)[:, -self.shape[1] :], [-1])
        self.barrier = _causal_barrier(seen, self.shape[1])

    def __call__(
        self, layer: tf.Tensor | int, queries: tf.Tensor, keys: tf.Tensor, values: tf.Tensor
    ) -> Attended:
        """`layer` counts from the top, as -1."""
        heads, key_heads = queries.shape[1], keys.shape[1]
        queries, *new = (
            _by_head(tf.reshape(part, [*self.shape, *part.shape[1:]]), key_heads)
            for part in (queries, keys, values)
        )
        keys, values = new
        if self.past is not None:
            keys = tf.concat([self.past.keys[:, layer], keys], axis=2)
            values = tf.concat([self.past.values[:, layer], values], axis=2)
        of_prompt = self.groups.multiply(queries, self.prompts.keys[layer], transpose=True)
        scores = tf.concat([of_prompt, tf.matmul(queries, keys, transpose_b=True)], axis=3)
        weights = tf.nn.softmax(_barred(scores, self.barrier))
        on_prompt, on_reply = tf.split(weights, [tf.shape(of_prompt)[3], -1], axis=3)
        mixed = tf.matmul(on_reply, values)
        mixed += self.groups.multiply(on_prompt, self.prompts.values[layer], transpose=False)
        mixed = _by_token(tf.ensure_shape(mixed, queries.shape), heads)
        return Attended(mixed, new[0], new[1], tf.reduce_sum(on_prompt, axis=[1, 2]))

    def grown(self, stacks: Sequence[tuple[tf.Tensor, tf.Tensor]]) -> ReplyCache:
        """Returns the past with the new tokens, given the keys and values of each run of layers."""
        keys, values = (
            tf.transpose(tf.concat(parts, axis=0), [1, 0, 2, 3, 4])
            for parts in zip(*stacks, strict=True)
        )
        if self.past is None:
            return ReplyCache(keys, values, self.real)
        return ReplyCache(
            tf.concat([self.past.keys, keys], axis=3),
            tf.concat([self.past.values, values], axis=3),
            tf.concat([self.past.real, self.real], axis=1),
        )


def _earlier_tokens(real: tf.Tensor) -> tf.Tensor:
    return tf.cumsum(tf.cast(real, tf.int32), axis=1, exclusive=True)


def _causal_barrier(real: tf.Tensor, queries: tf.Tensor | None = None) -> tf.Tensor:
    """`[rows, 1, queries * time]`: bars padding and the future from the last `queries` tokens."""
    keys = tf.range(tf.shape(real)[1])
    asking = keys if queries is None else keys[-queries:]
    barrier = tf.where(real[:, None] & (keys <= asking[:, None]), 0.0, IMPOSSIBLE)
    return tf.reshape(barrier, [tf.shape(real)[0], 1, tf.size(asking) * tf.size(keys)])


def _barred(scores: tf.Tensor, barrier: tf.Tensor) -> tf.Tensor:
    by_head = tf.reshape(scores, [tf.shape(barrier)[0], -1, tf.shape(barrier)[2]])
    return tf.reshape(by_head + barrier, tf.shape(scores))


def _by_head(tokens: tf.Tensor, key_heads: int) -> tf.Tensor:
    """`[rows, time, heads, width]` to `[rows, key heads, heads per key head * time, width]`."""
    shape = [tf.shape(tokens)[0], key_heads, -1, tokens.shape[3]]
    return tf.reshape(tf.transpose(tokens, [0, 2, 1, 3]), shape)


def _by_token(mixed: tf.Tensor, heads: int) -> tf.Tensor:
    """The reverse of `_by_head`, as `[rows * time, heads * width]`."""
    width = mixed.shape[3]
    split = tf.reshape(mixed, [tf.shape(mixed)[0], heads, -1, width])
    return tf.reshape(tf.transpose(split, [0, 2, 1, 3]), [-1, heads * width])
