"""The GRU decoder with attention that all the built-in models share."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.attention import Attention, Memory, read_only
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.gru_stack import GRUStack
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State


class AttentionDecoder(Block):
    """Eq. 32 and 33: `s = GRU(s, [y; condition])` and `s' = W4 [s; c]`.

    With `feed_context`, the GRU also reads the previous state's context, as in Eq. 1 and 2.
    The word comes first among the inputs, so that a warm start finds its weights in place.
    """

    def __init__(
        self,
        inputs: int,
        memory_units: int,
        units: int,
        layers: int,
        additive: bool,
        feed_context: bool,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.feed_context = feed_context
        self.gru = GRUStack(inputs + (memory_units if feed_context else 0), units, layers)
        self.attention = Attention(memory_units, units, additive)
        self.combination = Linear(units + memory_units, units, use_bias=False)

    def start(
        self, hidden: Sequence[tf.Tensor], memory: Memory, condition: tf.Tensor | None = None
    ) -> State:
        """`condition`, `[batch, units]`, is appended to every word."""
        state: State = {"hidden": list(hidden), **read_only(memory)}
        if condition is not None:
            state["condition"] = self.computed(condition)
        if self.feed_context:
            state["context"] = self.attention(hidden[-1][:, None], memory=state["memory"].value)[0][
                :, 0
            ]
        return state

    def step(self, word: tf.Tensor, state: State) -> tuple[tf.Tensor, State, tf.Tensor]:
        """A `[batch, units]` word vector to `s'`, the next state and the attention weights."""
        inputs = [word, *(state[name] for name in ("condition", "context") if name in state)]
        hidden = self.gru.step(tf.concat(inputs, axis=1), state["hidden"])
        context, weights = self.attention(hidden[-1][:, None], memory=state["memory"].aligned())
        context = context[:, 0]
        state = {**state, "hidden": hidden, **({"context": context} if self.feed_context else {})}
        return self.combination(tf.concat([hidden[-1], context], axis=1)), state, weights[:, 0]

    def call(self, words: tf.Tensor, state: State, noise: Noise) -> tf.Tensor:
        """All steps of `[batch, time, units]` at once, which `feed_context` rules out."""
        hidden = self.gru(
            words, noise=noise, initial=state["hidden"], condition=state.get("condition")
        )[-1]
        context, _ = self.attention(hidden, memory=state["memory"].aligned())
        return self.combination(tf.concat([hidden, context], axis=2))
