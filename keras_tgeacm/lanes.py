"""Graphs that run from start to end in one thread, so that a CPU can work on several at once."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import tensorflow as tf
from tensorflow.python.eager import context

_ONE_THREAD = "SINGLE_THREADED_EXECUTOR"


class Lane:
    """A function that is traced once, for all tensors that fit `signature`.

    Most ops of a recurrent step take less time than handing them to another thread would.
    """

    def __init__(self, function: Callable[..., Any], *signature: Any) -> None:
        # Inlined into a caller's graph, it would run on the caller's executor.
        attributes = {"_noinline": _is_on_plain_cpu()}
        traced = tf.function(function, autograph=False, experimental_attributes=attributes)
        with unoptimized(_ONE_THREAD, _LoopsOnly):
            self._graph = traced.get_concrete_function(*signature)
        devices = {t.device for t in self._graph.captured_inputs if t.device}
        self.is_single_threaded = len(devices) <= 1 and not _waits_for_threads(self._graph.graph)

    def __call__(self, *inputs: Any) -> Any:
        with unoptimized(_ONE_THREAD if self.is_single_threaded else ""):
            return self._graph(*inputs)


class _LoopsOnly(context.FunctionCallOptions):
    """Loops are traced in the form that the executor can run, but calls are not bound to it.

    A function that was bound would hold a thread of the pool while it waits for another.
    """

    def as_attrs(self) -> dict[str, Any]:
        return {**super().as_attrs(), "executor_type": ""}


@contextlib.contextmanager
def unoptimized(executor: str = "", options: type = context.FunctionCallOptions) -> Iterator[None]:
    """On a CPU, graphs called inside skip the optimizer, which takes seconds to gain nothing."""
    if not _is_on_plain_cpu():
        yield
        return
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    state = context.context()
    usual = state.function_call_options
    state.function_call_options = options(executor, config)
    try:
        yield
    finally:
        state.function_call_options = usual


def _is_on_plain_cpu() -> bool:
    kinds = {device.device_type for device in tf.config.list_logical_devices()}
    return kinds == {"CPU"} and not tf.distribute.has_strategy()


def _waits_for_threads(graph: tf.Graph) -> bool:
    """Whether an op other than a loop calls a function, as `tf.cond` does.

    Such a call goes to the thread pool. Lanes that each wait for one can fill the pool for ever.
    """
    definition = graph.as_graph_def()
    bodies = [definition.node, *(function.node_def for function in definition.library.function)]
    return any(
        value.HasField("func") or value.list.func
        for nodes in bodies
        for node in nodes
        if node.op not in ("While", "StatelessWhile")
        for value in node.attr.values()
    )
