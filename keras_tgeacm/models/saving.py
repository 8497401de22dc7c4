"""Writes a model atomically, as a `.keras` file or as an export."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import keras

from keras_tgeacm.atomic import atomic_path, require_unused
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.models.signatures import write_saved_model
from keras_tgeacm.text.files import FilePath

if TYPE_CHECKING:
    from keras_tgeacm.models.response_model import ResponseModel


def write_keras_file(model: "ResponseModel", file: FilePath, include_optimizer: bool) -> None:
    with_optimizer = include_optimizer and model.compiled and model.optimizer.built
    hiding = contextlib.nullcontext() if with_optimizer else _uncompiled(model)
    with atomic_path(file) as partial, hiding:
        keras.saving.save_model(model, partial)


def write_export(model: "ResponseModel", folder: FilePath) -> None:
    require_unused(folder)

    def write() -> None:
        is_portable = not has_gpu() and model._distribute_strategy is None
        is_portable &= model.compute_dtype == "float32"
        portable = model if is_portable else model.with_decoding(model.settings.decoding)
        with atomic_path(folder) as partial:
            write_saved_model(portable, partial)

    # Strategy scopes belong to a thread, so a new one is outside them all.
    with ThreadPoolExecutor(1) as outside:
        outside.submit(write).result()


@contextlib.contextmanager
def _uncompiled(model: keras.Model) -> Iterator[None]:
    kept = {name: vars(model).get(name) for name in ("optimizer", "compiled")}
    model.__dict__.update(optimizer=None, compiled=False)
    try:
        yield
    finally:
        model.__dict__.update(kept)
