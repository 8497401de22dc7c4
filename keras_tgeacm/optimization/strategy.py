"""Where training runs: one device, every GPU of a machine, or the machines of TF_CONFIG."""

import functools
import json
import os
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

from keras_tgeacm.errors import UserError


def choose_strategy(name: str = "auto") -> tf.distribute.Strategy:
    """The strategy of an enclosing scope if there is one, or else the one that `name` asks for."""
    if tf.distribute.has_strategy():
        return tf.distribute.get_strategy()
    if name == "multi_worker" or (name == "auto" and _worker_count() > 1):
        return _multi_worker_strategy()
    if name == "mirrored" or (name == "auto" and len(tf.config.list_logical_devices("GPU")) > 1):
        return _mirrored_strategy()
    return tf.distribute.get_strategy()


def is_multi_worker(strategy: tf.distribute.Strategy) -> bool:
    resolver = strategy.cluster_resolver
    return resolver is not None and bool(resolver.cluster_spec().jobs)


def is_chief(strategy: tf.distribute.Strategy) -> bool:
    return not is_multi_worker(strategy) or strategy.extended.should_checkpoint


def largest_among_workers(
    strategy: tf.distribute.Strategy,
) -> Callable[[Sequence[float]], Sequence[float]]:
    """A function by which workers, whose clocks and signals differ, reach the same decision."""
    if not is_multi_worker(strategy):
        return lambda values: values

    @tf.function(autograph=False)
    def gathered(values: tf.Tensor) -> tf.Tensor:
        return strategy.gather(strategy.run(tf.identity, args=(values[None],)), axis=0)

    return lambda values: np.max(gathered(tf.constant(values, tf.float64)), axis=0).tolist()


def _worker_count() -> int:
    try:
        cluster = json.loads(os.environ.get("TF_CONFIG") or "{}").get("cluster", {})
        return len(cluster.get("chief", ())) + len(cluster.get("worker", ()))
    except (ValueError, AttributeError, TypeError) as error:
        raise UserError(f"TF_CONFIG is not a JSON object with a cluster: {error}") from None


@functools.cache
def _mirrored_strategy() -> tf.distribute.Strategy:
    """One for the process, because the collective ops of a second would clash with the first's."""
    devices = tf.config.list_logical_devices
    return tf.distribute.MirroredStrategy(devices("GPU") or devices("CPU"))


@functools.cache
def _multi_worker_strategy() -> tf.distribute.Strategy:
    if _worker_count() < 2:
        raise UserError(
            "training.strategy multi_worker needs TF_CONFIG to name two or more workers"
        )
    return tf.distribute.MultiWorkerMirroredStrategy()
