"""Graphs that run from start to end in one thread, so that a CPU can work on several at once."""

import contextlib
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from keras_tgeacm.internals import ONE_THREAD, never_inlined, without_graph_optimizer


class Lane:
    """A function that is traced once, for all tensors that fit `signature`.

    Most ops of a recurrent step take less time than handing them to another thread would.
    """

    def __init__(self, function: Callable[..., Any], *signature: Any) -> None:
        # Inlined into a caller's graph, it would run on the caller's executor.
        attributes = never_inlined(_is_on_plain_cpu())
        traced = tf.function(function, autograph=False, experimental_attributes=attributes)
        with unoptimized(ONE_THREAD, tracing=True):
            self._graph = traced.get_concrete_function(*signature)
        devices = {t.device for t in self._graph.captured_inputs if t.device}
        self.is_single_threaded = len(devices) <= 1 and not _waits_for_threads(self._graph.graph)

    def __call__(self, *inputs: Any) -> Any:
        with unoptimized(ONE_THREAD if self.is_single_threaded else ""):
            return self._graph(*inputs)


def unoptimized(executor: str = "", tracing: bool = False) -> contextlib.AbstractContextManager:
    """Skips the graph optimizer on a CPU, where it takes seconds and gains nothing."""
    if _is_on_plain_cpu():
        return without_graph_optimizer(executor, tracing)
    return contextlib.nullcontext()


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
