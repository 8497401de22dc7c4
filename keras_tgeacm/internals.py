"""Every use of a private name of TensorFlow or Keras. tests/test_internals.py guards each."""

import contextlib
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

import keras
import tensorflow as tf
from keras.src.trainers.compile_utils import MetricsList
from tensorflow.python.eager import context

ONE_THREAD = "SINGLE_THREADED_EXECUTOR"


class _LoopsOnly(context.FunctionCallOptions):
    """Traces loops in the form that the executor can run, without binding calls to it.

    A function that was bound would hold a thread of the pool while it waits for another.
    """

    def as_attrs(self) -> dict[str, Any]:
        return {**super().as_attrs(), "executor_type": ""}


@contextlib.contextmanager
def without_graph_optimizer(executor: str, tracing: bool) -> Iterator[None]:
    """Runs or traces this thread's graphs for `executor`, with Grappler off."""
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    options = _LoopsOnly if tracing else context.FunctionCallOptions
    state = context.context()
    usual = state.function_call_options
    state.function_call_options = options(executor, config)
    try:
        yield
    finally:
        state.function_call_options = usual


def never_inlined(is_kept_apart: bool) -> dict[str, bool]:
    """The attributes of a `tf.function` that is not merged into its caller's graph."""
    return {"_noinline": is_kept_apart}


def adam_moments(optimizer: keras.optimizers.Adam, weight: Any) -> tuple[keras.Variable, ...]:
    """The first and second moments that a built Adam keeps for `weight`."""
    index = optimizer._get_variable_index(weight)
    return optimizer._momentums[index], optimizer._velocities[index]


def taking_summed_gradients(optimizer: keras.optimizers.Optimizer) -> keras.optimizers.Optimizer:
    """A twin of a built optimizer, on the same variables, for gradients summed over replicas.

    Keras would clip each replica's gradient and sum them again. Its global clipping would also
    turn a batch's embedding rows into a whole table.
    """
    twin = object.__new__(type(optimizer))
    members = vars(twin)
    members.update(vars(optimizer))
    if "inner_optimizer" in members:
        members["inner_optimizer"] = taking_summed_gradients(optimizer.inner_optimizer)
    members["_all_reduce_sum_gradients"] = lambda pairs: pairs
    if norm := optimizer.global_clipnorm:
        members["_clip_gradients"] = lambda parts: tf.clip_by_global_norm(parts, norm)[0]
    return twin


def skip_symbolic_build(model: keras.Model) -> None:
    """Stops `fit` from tracing a model that is already built, which fails with several workers."""
    vars(model)["_maybe_symbolic_build"] = lambda *_, **__: None


def was_built_in_a_scope(model: keras.Model) -> bool:
    return model._distribute_strategy is not None


class MonitoredMetric(MetricsList):
    """A metric of many logs, which tells callbacks such as EarlyStopping how each improves."""

    def __init__(self, name: str) -> None:
        keras.metrics.Metric.__init__(self, name=name, dtype="float32")

    reset_state = keras.metrics.Metric.reset_state

    def higher_is_better(self) -> Mapping[str, bool]:
        raise NotImplementedError

    @property
    def metrics(self) -> list[SimpleNamespace]:
        return [
            SimpleNamespace(name=name, _direction="up" if is_gain else "down")
            for name, is_gain in self.higher_is_better().items()
        ]
