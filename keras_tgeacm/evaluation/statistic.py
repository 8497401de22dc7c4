"""A metric as a formula over sums that each conversation adds to, ready for the bootstrap."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

Formula = Callable[[np.ndarray], np.ndarray]
"""From sums `[..., columns]` to values `[...]`."""


def quotient(sums: np.ndarray) -> np.ndarray:
    """Divides the first column by the second. A zero divisor gives NaN."""
    return sums[..., 0] / np.where(sums[..., 1] > 0, sums[..., 1], np.nan)


@dataclass(frozen=True)
class Statistic:
    rows: np.ndarray
    """`[conversations, columns]`."""
    formula: Formula = quotient

    @property
    def value(self) -> float | None:
        value = float(self.formula(self.rows.sum(axis=0)))
        return value if np.isfinite(value) else None


Statistics = dict[str, Statistic]
"""By metric. A name such as `metric/sad` is that metric for one emotion."""


@dataclass(frozen=True)
class Items:
    """Things that are measured, such as pairs or replies, each from one conversation."""

    rows: Sequence[int]
    conversations: int

    def sums(self, columns: ArrayLike) -> np.ndarray:
        """Adds `[items, columns]` up into `[conversations, columns]`."""
        values = np.asarray(columns, float)
        sums = np.zeros((self.conversations, values.shape[1]))
        np.add.at(sums, np.asarray(self.rows, int), values)
        return sums

    def ratio(
        self, amounts: ArrayLike, counts: ArrayLike = 1, formula: Formula = quotient
    ) -> Statistic:
        """Divides the sum of `amounts` by the sum of `counts`. By default, takes their mean."""
        return Statistic(self.sums(np.stack(np.broadcast_arrays(amounts, counts), 1)), formula)

    def distinct(self, tokens: Iterable[Iterable[Hashable]], per_token: bool) -> Statistic:
        """Counts the items' distinct tokens, in all or as a share of all tokens.

        A resample repeats conversations, and a repeat adds tokens but no new ones, so the plain
        bootstrap would be far too low. The rows are instead the jackknife's pseudo-values,
        centred on the true figure: their mean is that figure, and varies as it does.
        """
        totals = np.zeros(self.conversations)
        only_row: dict[Hashable, int] = {}
        shared = self.conversations
        for row, item in zip(self.rows, tokens, strict=True):
            for token in item:
                totals[row] += 1
                only_row[token] = row if only_row.get(token, row) == row else shared
        own = np.bincount(np.fromiter(only_row.values(), int), minlength=shared + 1)[:shared]
        value, left_out = float(len(only_row)), len(only_row) - own.astype(float)
        if per_token:
            value /= max(totals.sum(), 1)
            left_out = left_out / np.maximum(totals.sum() - totals, 1)
        departures = (self.conversations - 1) * (left_out.mean() - left_out)
        rows = np.stack([departures, np.ones(self.conversations)], axis=1)
        # Rounding removes what floating point leaves of departures that cancel.
        return Statistic(rows, lambda sums: np.maximum(value + quotient(sums).round(9), 0))
