"""The forward pass of a Llama-style or Qwen3 decoder, on frozen float32 weights."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.lm.adapters import Tuning
from keras_tgeacm.lm.architecture import Architecture
from keras_tgeacm.lm.attention import Attended, PromptAttention, PromptCache, ReplyAttention
from keras_tgeacm.lm.packing import Packing

type Attention = PromptAttention | ReplyAttention


class Backbone(Block):
    """Each kind of matrix is one weight for all layers, so that a graph holds one layer in a loop.

    That traces and exports in a fraction of the time. Layers are counted from the top, as -1.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = own = architecture
        shapes: dict[str, tuple[int, ...]] = {
            **{name: (own.layers, *shape) for name, shape in own.projections.items()},
            "final_scale": (own.width,),
            "embeddings": (own.vocabulary_size, own.width),
        }
        if own.normalizes_heads:
            shapes["head_scales"] = (own.layers, own.heads + own.key_heads, own.head_width)
        if not own.tied:
            shapes["output_embeddings"] = shapes["embeddings"]
        for name, shape in shapes.items():
            setattr(self, name, self.weight(name, shape, "zeros", trainable=False))

    def load(self, weights: Iterable[tuple[str, np.ndarray]]) -> None:
        for name, values in weights:
            getattr(self, name).assign(values)

    def output_table(self) -> tf.Tensor:
        return self.tensor("embeddings" if self.architecture.tied else "output_embeddings")

    def embed(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.gather(self.tensor("embeddings"), ids)

    def normalize(self, hidden: tf.Tensor) -> tf.Tensor:
        """RMSNorm with no scale: those are folded into the matrices that follow."""
        squares = tf.reduce_mean(tf.square(hidden), axis=-1, keepdims=True)
        return hidden * tf.math.rsqrt(squares + self.architecture.epsilon)

    def features(self, hidden: tf.Tensor) -> tf.Tensor:
        """What the output layer reads, from the top layer's output."""
        return self.normalize(hidden) * self.tensor("final_scale")

    def read(self, ids: tf.Tensor, packing: Packing) -> tuple[tf.Tensor, PromptCache]:
        """The top layer's packed output for `[rows, time]` prompts, and their cache."""
        layers = range(-self.architecture.layers, 0)
        done = self.run(self.embed(packing.pack(ids)), PromptAttention(packing), layers)
        return done.hidden, PromptCache(done.keys, done.values, packing.real)

    def run(
        self, hidden: tf.Tensor, attention: Attention, layers: range, tuning: Tuning | None = None
    ) -> Attended:
        """Takes `[tokens, width]` through `layers`, in a loop."""
        own, rotation = self.architecture, self._rotation(attention.positions)

        def advance(
            index: tf.Tensor, hidden: tf.Tensor, keys: Any, values: Any, seen: Any
        ) -> tuple:
            adapted = tuning and tf.nest.map_structure(lambda part: part[index], tuning)
            new = self._layer(layers.start + index, hidden, attention, rotation, adapted)
            keys, values = keys.write(index, new.keys), values.write(index, new.values)
            return index + 1, new.hidden, keys, values, seen + new.attention

        caches = [tf.TensorArray(tf.float32, len(layers), infer_shape=False) for _ in range(2)]
        _, hidden, *caches, seen = tf.while_loop(
            lambda index, *_: index < len(layers),
            advance,
            (0, hidden, *caches, 0.0),
            shape_invariants=tuple(map(tf.TensorShape, ([], [None, own.width], None, None, None))),
            parallel_iterations=1,
        )
        shape = [len(layers), None, own.key_heads, None, own.head_width]
        keys, values = (tf.ensure_shape(cache.stack(), shape) for cache in caches)
        return Attended(hidden, keys, values, seen)

    def run_unrolled(self, hidden: tf.Tensor, attention: Attention, tuning: Tuning) -> tf.Tensor:
        """The tuned layers' output. A loop's gradient would also cover the frozen weights."""
        rotation = self._rotation(attention.positions)
        by_layer = list(zip(*map(tf.unstack, tf.nest.flatten(tuning)), strict=True))
        for layer, parts in enumerate(by_layer, -len(by_layer)):
            adapted = tf.nest.pack_sequence_as(tuning, parts)
            hidden = self._layer(layer, hidden, attention, rotation, adapted).hidden
        return hidden

    def _layer(
        self,
        layer: tf.Tensor | int,
        hidden: tf.Tensor,
        attention: Attention,
        rotation: tuple[tf.Tensor, tf.Tensor],
        tuning: Tuning | None,
    ) -> Attended:
        own = self.architecture

        def normalized(hidden: tf.Tensor) -> tf.Tensor:
            return self.normalize(hidden) + tuning.biases if tuning else self.normalize(hidden)

        def project(name: str, inputs: tf.Tensor, transposed: bool = False) -> tf.Tensor:
            """`[outputs, tokens]`. With few tokens, a CPU takes up to 40% less time this way."""
            outputs = tf.matmul(self.tensor(name)[layer], inputs, transpose_b=not transposed)
            if tuning:
                reducer, expander = tuning.factors[name]
                outputs += expander @ tf.matmul(reducer, inputs, transpose_b=not transposed)
            return outputs

        heads = tf.transpose(project("query_key_value", normalized(hidden)))
        heads = tf.reshape(heads, [-1, own.heads + 2 * own.key_heads, own.head_width])
        turning, values = tf.split(heads, [own.heads + own.key_heads, own.key_heads], axis=1)
        if own.normalizes_heads:
            turning = self.normalize(turning) * self.tensor("head_scales")[layer]
        halves = tf.reshape(turning, [-1, 2, own.head_width // 2])
        turned = halves * rotation[0] + tf.reverse(halves, [1]) * rotation[1]
        turned = tf.reshape(turned, [-1, *turning.shape[1:]])
        queries, keys = tf.split(turned, [own.heads, own.key_heads], axis=1)
        attended = attention(layer, queries * own.head_width**-0.5, keys, values)
        hidden += tf.transpose(project("attention_output", attended.hidden))

        gate, up = tf.split(project("gate_up", normalized(hidden)), 2)
        hidden += tf.transpose(project("down", gate * tf.sigmoid(gate) * up, transposed=True))
        return attended._replace(hidden=hidden)

    def _rotation(self, positions: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The factors of a head's halves and of its swapped halves: `[tokens * heads, 2, half]`."""
        own = self.architecture
        angles = tf.cast(positions, tf.float32)[:, None] * own.frequencies

        def for_each_head(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
            tiled = tf.tile(tf.concat([first, second], axis=1), [1, own.heads + own.key_heads])
            return tf.reshape(tiled, [-1, 2, own.head_width // 2])

        cosines, sines = tf.cos(angles), tf.sin(angles)
        return for_each_head(cosines, cosines), for_each_head(-sines, sines)

    def tensor(self, name: str) -> tf.Tensor:
        """A weight as a tensor. Gathering from the variable would make each later read a copy."""
        return tf.convert_to_tensor(getattr(self, name).value)
