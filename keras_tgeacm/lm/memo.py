"""Remembers a function's results inside a training graph."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf


class Memo:
    """Keeps results in temporary files until `capacity` bytes, or half the free disk, are taken.

    Epochs repeat in the same order, so dropping the oldest would drop what is needed next.
    The books are kept in Python: lanes that write to one TensorFlow table would take turns.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.folder: Path | None = None
        self.sizes: dict[int, int] = {}
        self._writing = threading.Lock()

    def __call__(self, compute: Callable[[], Any], inputs: Sequence[tf.Tensor]) -> Any:
        """Returns `compute()`, a nest of tensors that depends on `inputs` alone."""
        if tf.executing_eagerly():
            return compute()
        key = tf.strings.to_hash_bucket_fast(_serialized(inputs), 2**63 - 1)
        examples: list[Any] = []

        def fill(_: tf.Tensor) -> list[tf.Tensor]:
            examples.append(compute())
            return [_in_python(self._write, key, _serialized(tf.nest.flatten(examples[-1])))]

        # A loop that runs once or never, because a lane's executor cannot run `tf.cond`.
        found = _in_python(self._read, key)
        [stored] = tf.while_loop(lambda stored: tf.equal(stored, ""), fill, [found])
        parts = tf.io.parse_tensor(stored, tf.string)
        parsed = [
            tf.ensure_shape(tf.io.parse_tensor(parts[index], like.dtype), like.shape)
            for index, like in enumerate(tf.nest.flatten(examples[-1]))
        ]
        return tf.nest.pack_sequence_as(examples[-1], parsed)

    def _read(self, key: int) -> bytes:
        return (self._opened() / str(key)).read_bytes() if key in self.sizes else b""

    def _write(self, key: int, stored: bytes) -> bytes:
        with self._writing:
            file = self._opened() / str(key)
            if key not in self.sizes and sum(self.sizes.values()) + len(stored) <= self.capacity:
                self.sizes[key] = file.write_bytes(stored)
        return stored

    def _opened(self) -> Path:
        """Returns the folder, which a model that only replies never makes."""
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="tgeacm-lm-"))
            weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
            self.capacity = min(self.capacity, shutil.disk_usage(self.folder).free // 2)
        return self.folder


def _in_python(function: Callable[..., bytes], *inputs: tf.Tensor) -> tf.Tensor:
    return tf.ensure_shape(tf.numpy_function(function, inputs, tf.string), [])


def _serialized(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.io.serialize_tensor(tf.stack([tf.io.serialize_tensor(each) for each in tensors]))
