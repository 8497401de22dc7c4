"""The running totals of a model's losses and measures."""

from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from keras_tgeacm.internals import MonitoredMetric

_MAX_TERMS = 32
_GAINS = ("accuracy", "reward", "recall")


class Tally(MonitoredMetric):
    """The totals and counts of all terms in one variable, so that one reduction serves them all."""

    def __init__(self) -> None:
        super().__init__(name="loss")  # `evaluate` lists the log of this name first.
        self.names: list[str] = []
        # Every replica adds the same already reduced sums.
        self.sums = self.add_variable((_MAX_TERMS, 2), "zeros", aggregation="only_first_replica")

    @property
    def log_names(self) -> list[str]:
        """In the order of `evaluate`'s results."""
        return ["loss", *sorted({*self.names, *self._perplexities()} - {"loss"})]

    def higher_is_better(self) -> dict[str, bool]:
        return {name: any(gain in name for gain in _GAINS) for name in self.log_names}

    def places(self, names: Iterable[str]) -> list[list[int]]:
        names = list(names)
        self.names.extend([name for name in names if name not in self.names])
        if len(self.names) > _MAX_TERMS:
            raise ValueError(f"A model may have at most {_MAX_TERMS} terms.")
        return [[self.names.index(name)] for name in names]

    @property
    def totals(self) -> dict[str, list[float]]:
        """The total and the count of each term since the last reset."""
        return dict(zip(self.names, self.sums.numpy().tolist(), strict=False))

    @totals.setter
    def totals(self, totals: dict[str, list[float]]) -> None:
        sums = np.zeros(self.sums.shape, np.float32)
        for [place], pair in zip(self.places(totals), totals.values(), strict=True):
            sums[place] = pair
        self.sums.assign(sums)

    def update_state(self, names: list[str], sums: tf.Tensor) -> None:
        self.sums.assign_add(tf.scatter_nd(self.places(names), sums, self.sums.shape))

    def result(self) -> dict[str, tf.Tensor]:
        return self.means(tf.convert_to_tensor(self.sums))

    def means(self, sums: tf.Tensor | np.ndarray) -> dict[str, tf.Tensor]:
        ratios = tf.unstack(tf.math.divide_no_nan(sums[:, 0], sums[:, 1]))
        means = dict(zip(self.names, ratios, strict=False))
        return means | {name: tf.exp(means[nll]) for name, nll in self._perplexities().items()}

    def _perplexities(self) -> dict[str, str]:
        return {n.removesuffix("nll") + "perplexity": n for n in self.names if n.endswith("nll")}
