"""Writes a `ResponseModel` atomically, as a `.keras` file or as an export."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras
import tensorflow as tf

from keras_tgeacm.atomic import atomic_path, require_unused
from keras_tgeacm.errors import UserError
from keras_tgeacm.internals import was_built_in_a_scope
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.models.signatures import write_saved_model
from keras_tgeacm.text.files import FilePath


def write_keras_file(model: keras.Model, file: FilePath, include_optimizer: bool) -> None:
    if Path(file).suffix != ".keras":
        raise UserError(
            f"cannot save as {file}: only a .keras file can hold this model. "
            "For a SavedModel, call export."
        )
    model.refresh()
    with_optimizer = include_optimizer and model.compiled and model.optimizer.built
    hiding = contextlib.nullcontext() if with_optimizer else _uncompiled(model)
    with atomic_path(file) as partial, hiding:
        keras.saving.save_model(model, partial)


def write_export(model: keras.Model, folder: FilePath) -> None:
    require_unused(folder)
    model.refresh()

    def write() -> None:
        is_portable = not has_gpu() and not was_built_in_a_scope(model)
        is_portable &= model.compute_dtype == "float32"
        portable = model if is_portable else model.with_decoding(model.settings.decoding)
        with atomic_path(folder) as partial, disk_errors(folder):
            write_saved_model(portable, partial)

    # Strategy scopes belong to a thread, so a new one is outside them all.
    with ThreadPoolExecutor(1) as outside:
        outside.submit(write).result()


@contextlib.contextmanager
def disk_errors(target: FilePath) -> Iterator[None]:
    """Raises TensorFlow's errors for a full or read-only disk as Python's."""
    try:
        yield
    except (tf.errors.ResourceExhaustedError, tf.errors.PermissionDeniedError) as error:
        cause = error.message.strip().splitlines()[-1].rpartition("; ")[2]
        raise OSError(f"cannot write {target}: {cause}") from error


@contextlib.contextmanager
def _uncompiled(model: keras.Model) -> Iterator[None]:
    kept = {name: vars(model).get(name) for name in ("optimizer", "compiled")}
    vars(model).update(optimizer=None, compiled=False)
    try:
        yield
    finally:
        vars(model).update(kept)
