"""Layers of GRUs, over a whole sequence or one step at a time."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.gru_scan import gru_scan, gru_step
from keras_tgeacm.layers.linear import affine
from keras_tgeacm.layers.noise import Noise


class GRUStack(Block):
    """Stacked GRUs. Padding is on the right, where it reaches no real token, so needs no mask."""

    def __init__(self, inputs: int, units: int, layers: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.grus = [keras.layers.GRU(units, return_sequences=True) for _ in range(layers)]
        for depth, gru in enumerate(self.grus):
            gru.build((None, None, units if depth else inputs))

    def call(
        self,
        inputs: tf.Tensor,
        noise: Noise | None = None,
        initial: Sequence[tf.Tensor] | None = None,
        condition: tf.Tensor | None = None,
    ) -> list[tf.Tensor]:
        """`[batch, time, inputs]` to each layer's states, `[batch, time, units]`.

        `condition`, `[batch, some inputs]`, is the end of the inputs at every time.
        """
        training = noise is None or noise.training
        if initial is None:
            zeros = tf.zeros([tf.shape(inputs)[0], self.units], self.compute_dtype)
            initial = [zeros] * len(self.grus)
        states = [self.computed(inputs)]
        if training and has_gpu():
            if condition is not None:
                repeated = tf.tile(condition[:, None], [1, tf.shape(inputs)[1], 1])
                states = [tf.concat([*states, repeated], axis=2)]
            for gru, state in zip(self.grus, initial, strict=True):
                states.append(gru(states[-1], initial_state=[state]))  # cuDNN
            return states[1:]
        states = [tf.transpose(states[0], [1, 0, 2])]
        for gru, state in zip(self.grus, initial, strict=True):
            projected, kernel, bias = self._project(gru, states[-1], condition)
            states.append(gru_scan(projected, state, kernel, bias, training))
            condition = None
        return [tf.transpose(layer, [1, 0, 2]) for layer in states[1:]]

    def step(self, inputs: tf.Tensor, states: Sequence[tf.Tensor]) -> list[tf.Tensor]:
        """`[batch, inputs]` and each layer's state to the next states."""
        outputs = [self.computed(inputs)]
        for gru, state in zip(self.grus, states, strict=True):
            projected, kernel, bias = self._project(gru, outputs[-1])
            outputs.append(gru_step(projected, state, kernel, bias).state)
        return outputs[1:]

    def _project(
        self, gru: keras.layers.GRU, inputs: tf.Tensor, condition: tf.Tensor | None = None
    ) -> tuple[tf.Tensor, ...]:
        input_bias, recurrent_bias = tf.unstack(self.computed(gru.cell.bias))
        kernel = self.computed(gru.cell.kernel)
        if condition is None:
            projected = affine(inputs, kernel, input_bias)
        else:  # It is projected once, and not at every time.
            kernel, of_condition = tf.split(kernel, [inputs.shape[2], condition.shape[1]])
            projected = affine(inputs, kernel, None) + affine(condition, of_condition, input_bias)
        return projected, self.computed(gru.cell.recurrent_kernel), recurrent_bias


def has_gpu() -> bool:
    return bool(tf.config.list_logical_devices("GPU"))


def last_states(states: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """`[batch, units]`: each row of `[batch, time, units]` at its last real token."""
    last = tf.reduce_sum(tf.cast(mask, tf.int32), axis=1) - 1
    return tf.gather_nd(states, tf.stack([tf.range(tf.size(last)), last], axis=1))
