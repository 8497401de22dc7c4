"""How TensorFlow is started in this process."""

import contextlib
import gc
import logging
import os
import sys
from collections.abc import Iterator

LANES = 2
"""Batches are worked on in this many independent parts at once on a CPU."""


_ONE_DNN = "TF_ENABLE_ONEDNN_OPTS"
_USERS_ONE_DNN = os.environ.get(_ONE_DNN)


def set_environment(one_dnn: bool = False) -> None:
    """Sets what TensorFlow and Keras read once, on import. The user's own values stay.

    oneDNN's ops keep a compiled kernel for every shape. The chat models meet thousands of shapes,
    and would pay 0.7 GB for little speed. The classifiers' large products gain more.
    """
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    # malloc returns each step's tensors to the system, and faults them in again at the next.
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    os.environ[_ONE_DNN] = _USERS_ONE_DNN or str(int(one_dnn))


def import_tensorflow_quietly(one_dnn: bool = False) -> None:
    """Imports TensorFlow fast, and without its messages unless TF_CPP_MIN_LOG_LEVEL asks."""
    set_environment(one_dnn)
    is_quiet = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "3"
    # Importing and tracing make millions of lasting objects, which collections would keep visiting.
    gc.set_threshold(200_000)
    with (
        _silenced() if is_quiet else contextlib.nullcontext(),
        _hidden("fsspec", "matplotlib", "pandas", "scipy", "sklearn"),
    ):
        import tensorflow as tf
    gc.freeze()
    tf.debugging.disable_traceback_filtering()  # It wraps every op that a graph is given.
    if is_quiet:
        tf.get_logger().setLevel(logging.ERROR)
        logging.getLogger("absl").setLevel(logging.ERROR)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """The first messages come from C++ before its logger has read the level."""
    screen = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(screen, 2)
        os.close(screen)


@contextlib.contextmanager
def _hidden(*packages: str) -> Iterator[None]:
    """TensorFlow and Keras spend a third of their start on these, for features we never use."""
    absent = [name for name in packages if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def configure_devices() -> None:
    """Shares the cores between lanes, and lets GPU memory grow on demand.

    A recurrent step is too small to split between threads: giving each lane its own cores
    is about twice as fast. Choices that the user has already made are left alone.
    """
    import tensorflow as tf

    threading = tf.config.threading
    chosen = threading.get_intra_op_parallelism_threads() or "TF_NUM_INTRAOP_THREADS" in os.environ
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(RuntimeError):  # TensorFlow has already started.
        if not chosen:
            threading.set_intra_op_parallelism_threads(max(1, (cores or 1) // LANES))
        for gpu in tf.config.list_physical_devices("GPU"):
            if not tf.config.get_logical_device_configuration(gpu):
                tf.config.experimental.set_memory_growth(gpu, True)
