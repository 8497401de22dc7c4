"""Process-wide tuning of TensorFlow. Only the command line and `tune_process` apply it."""

import atexit
import contextlib
import gc
import logging
import os
import sys
from collections.abc import Iterator
from pathlib import Path

LANES = 2
"""Batches are worked on in this many independent parts at once on a CPU."""
_LARGE_MODEL_BYTES = 400_000_000  # The smallest backbone is over it, and the article's GRUs under.


def tune_process() -> None:
    """Sets TensorFlow's threads and memory use, for the whole process, to suit these models.

    Call it before importing TensorFlow or Keras. Choices that you have already made stay.
    """
    _set_environment(one_dnn=False)
    _configure_devices(LANES)


def import_tensorflow_quietly(one_dnn: bool = False, lanes: int = LANES) -> None:
    """Imports and tunes TensorFlow for a command, silently unless TF_CPP_MIN_LOG_LEVEL asks.

    `one_dnn` suits the classifiers: a few large products, each split between all the cores.
    `lanes` is how many parts of a batch will share them.
    """
    _set_environment(one_dnn)
    is_quiet = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "3"
    # Importing and tracing make millions of lasting objects, which collections would keep visiting.
    gc.set_threshold(200_000)
    with (
        _silenced() if is_quiet else contextlib.nullcontext(),
        _unimportable("fsspec", "matplotlib", "pandas", "scipy", "sklearn"),
    ):
        import tensorflow as tf
    gc.freeze()
    atexit.register(gc.freeze)  # Or exiting would take every traced graph apart.
    tf.debugging.disable_traceback_filtering()  # It wraps every op that a graph is given.
    if is_quiet:
        tf.get_logger().setLevel(logging.ERROR)
        logging.getLogger("absl").setLevel(logging.ERROR)
    _configure_devices(1 if one_dnn else lanes)


def lanes_for(model: Path) -> int:
    """One for a run, file or export so large that each product is worth all the cores."""
    files = [
        model,
        *model.glob("*.keras"),
        *model.glob("variables/*"),
        *model.glob("*/variables/*"),
    ]
    is_large = any(file.is_file() and file.stat().st_size > _LARGE_MODEL_BYTES for file in files)
    return 1 if is_large else LANES


def _set_environment(one_dnn: bool) -> None:
    """Sets the variables that TensorFlow and Keras read once, on import."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    # malloc returns each step's tensors to the system, and faults them in again at the next.
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    # oneDNN keeps a compiled kernel for every shape: 0.7 GB for the chat models' thousands.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", str(int(one_dnn)))


def _configure_devices(lanes: int) -> None:
    """Shares the cores between `lanes`, and lets GPU memory grow on demand."""
    import tensorflow as tf

    threading = tf.config.threading
    chosen = threading.get_intra_op_parallelism_threads() or "TF_NUM_INTRAOP_THREADS" in os.environ
    with contextlib.suppress(RuntimeError):  # TensorFlow has already started.
        if not chosen:
            cores = os.process_cpu_count() or 1
            threading.set_intra_op_parallelism_threads(max(1, cores // lanes))
        for gpu in tf.config.list_physical_devices("GPU"):
            if not tf.config.get_logical_device_configuration(gpu):
                tf.config.experimental.set_memory_growth(gpu, True)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Discards standard error. TensorFlow's C++ logs before it has read the log level."""
    screen = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(screen, 2)
        os.close(screen)


@contextlib.contextmanager
def _unimportable(*packages: str) -> Iterator[None]:
    """Hides `packages` for a while. TensorFlow would spend a third of its start on them."""
    absent = [name for name in packages if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]
