"""The base of this package's layers."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import keras
import tensorflow as tf

IMPOSSIBLE = -1e9
"""A logit that softmax turns into zero, and that arithmetic leaves finite."""

_is_blank = ContextVar("is_blank", default=False)


class Block(keras.layers.Layer):
    """A layer that is told its sizes, so that a model has all its weights once constructed.

    Masks are always passed by hand: Keras's own get lost in concatenation and arithmetic.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        keras.saving.register_keras_serializable(cls.__module__.partition(".")[0])(cls)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(autocast=False, **kwargs)
        self.built = True

    def weight(
        self,
        name: str,
        shape: Sequence[int],
        initializer: Any = "glorot_uniform",
        trainable: bool = True,
    ) -> keras.Variable:
        initializer = "zeros" if _is_blank.get() else initializer
        return self.add_weight(shape, initializer, name=name, trainable=trainable, autocast=False)

    def computed(self, value: Any) -> tf.Tensor:
        """A weight or a tensor in the precision that this layer computes in."""
        return tf.cast(tf.convert_to_tensor(value), self.compute_dtype)


@contextlib.contextmanager
def seeded_weights(seed: int) -> Iterator[None]:
    """Makes new layers draw their weights from `seed`, and leaves `random` as it was.

    Keras takes each initializer's seed from that module.
    """
    users_state = random.getstate()
    random.setstate(random.Random(seed).getstate())
    try:
        yield
    finally:
        random.setstate(users_state)


@contextlib.contextmanager
def blank_weights() -> Iterator[None]:
    """Makes new layers start at zero, for weights about to be set. Drawing takes a second."""
    token = _is_blank.set(True)
    try:
        with seeded_weights(0):
            yield
    finally:
        _is_blank.reset(token)


@contextlib.contextmanager
def precision(policy: str) -> Iterator[None]:
    """Layers constructed inside use `policy`; with `auto`, Keras's global one."""
    outer = keras.config.dtype_policy()
    keras.config.set_dtype_policy(outer if policy == "auto" else policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(outer)
