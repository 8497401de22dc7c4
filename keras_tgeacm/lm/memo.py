"""Remembers a function's results inside a training graph."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf


class Memo:
    """Keeps results in temporary files until `capacity` bytes, or half the free disk, are taken.

    Epochs repeat in the same order, so dropping the oldest would drop what is needed next.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.folder: Path | None = None
        with tf.device("CPU"):
            self.sizes = tf.lookup.experimental.MutableHashTable(tf.int64, tf.int64, 0)

    def __call__(self, compute: Callable[[], Any], inputs: Sequence[tf.Tensor]) -> Any:
        """Returns `compute()`, a nest of tensors that depends on `inputs` alone."""
        if tf.executing_eagerly():
            return compute()
        folder = self._opened()
        key = tf.strings.to_hash_bucket_fast(_serialized(inputs), 2**63 - 1)
        file, empty_file = f"{folder}/" + tf.strings.as_string(key), str(folder / "empty")
        examples: list[Any] = []

        def fill(_: tf.Tensor) -> list[tf.Tensor]:
            examples.append(compute())
            stored = _serialized(tf.nest.flatten(examples[-1]))
            size = tf.cast(tf.strings.length(stored), tf.int64)
            fits = tf.reduce_sum(self.sizes.export()[1]) + size <= self.capacity
            tf.io.write_file(tf.where(fits, file, empty_file), tf.where(fits, stored, ""))
            self.sizes.insert(key, size * tf.cast(fits, tf.int64))
            return [stored]

        found = tf.io.read_file(tf.where(self.sizes.lookup(key) > 0, file, empty_file))
        # A loop that runs once or never, because a lane's executor cannot run `tf.cond`.
        [stored] = tf.while_loop(lambda stored: tf.equal(stored, ""), fill, [found])
        parts = tf.io.parse_tensor(stored, tf.string)
        parsed = [
            tf.ensure_shape(tf.io.parse_tensor(parts[index], like.dtype), like.shape)
            for index, like in enumerate(tf.nest.flatten(examples[-1]))
        ]
        return tf.nest.pack_sequence_as(examples[-1], parsed)

    def _opened(self) -> Path:
        """Returns the folder, which a model that only replies never makes."""
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="tgeacm-lm-"))
            weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
            (self.folder / "empty").touch()
            self.capacity = min(self.capacity, shutil.disk_usage(self.folder).free // 2)
        return self.folder


def _serialized(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.io.serialize_tensor(tf.stack([tf.io.serialize_tensor(each) for each in tensors]))
