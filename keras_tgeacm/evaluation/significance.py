"""Bootstrap intervals over a test set's conversations, and significance over seeds."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from keras_tgeacm.evaluation.statistic import Statistics

RESAMPLES = 2000
SIGNIFICANCE = 0.05
_WEIGHTS_AT_ONCE = 4_000_000

Estimate = Mapping[str, Any]
"""A metric of one run: its `value`, and its `draws` on the resamples if it has any."""


def bootstrap(statistics: Statistics) -> dict[str, Estimate]:
    """Resamples each statistic. One test set always gets the same resamples, which pairs them."""
    rows = np.hstack([statistic.rows for statistic in statistics.values()])
    count, random = len(rows), np.random.default_rng(0)
    chunk = max(1, _WEIGHTS_AT_ONCE // count)
    sizes = [min(chunk, RESAMPLES - start) for start in range(0, RESAMPLES, chunk)]
    chances = np.full(count, 1 / count)
    sums = np.vstack([random.multinomial(count, chances, size) @ rows for size in sizes])
    ends = np.cumsum([statistic.rows.shape[1] for statistic in statistics.values()])
    return {
        name: {"value": statistic.value, "draws": statistic.formula(part).round(7).tolist()}
        for (name, statistic), part in zip(
            statistics.items(), np.split(sums, ends[:-1], axis=1), strict=True
        )
        if statistic.value is not None
    }


def summarize(runs: Sequence[Estimate]) -> dict[str, Any]:
    """Returns the mean over runs, its 95% interval over test rows, and the runs' spread."""
    values = [run["value"] for run in runs]
    return {
        "value": float(np.mean(values)),
        "interval": _interval(_mean_draws(runs)) if "draws" in runs[0] else None,
        "runs": values,
        "deviation": float(np.std(values, ddof=1)) if len(values) > 1 else None,
    }


def paired_tests(systems: Mapping[str, Sequence[Estimate]]) -> list[dict[str, Any]]:
    """Tests every two systems on one metric. Differences are the first minus the second."""
    tests: list[dict[str, Any]] = []
    for (first, first_runs), (second, second_runs) in combinations(systems.items(), 2):
        values = [[run["value"] for run in runs] for runs in (first_runs, second_runs)]
        difference = float(np.mean(values[0]) - np.mean(values[1]))
        draws = _mean_draws(first_runs) - _mean_draws(second_runs)
        draws = draws[np.isfinite(draws)]
        # Shifted to zero, the draws show what chance alone does to the difference.
        as_large = np.sum(np.abs(draws - difference) >= abs(difference) - 1e-9)
        tests.append(
            {
                "first": first,
                "second": second,
                "difference": difference,
                "interval": _interval(draws),
                "p": float((as_large + 1) / (len(draws) + 1)),
                "p_over_seeds": _welch(*values),
            }
        )
    for test, adjusted in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["p_holm"] = adjusted
    mark_significance(tests)
    return tests


def mark_significance(tests: Sequence[dict[str, Any]]) -> None:
    """Adds each test's verdict, which rests on the seeds. Without them it is None.

    The test over rows would tell apart two seeds of one preset, given enough rows.
    """
    for test in tests:
        test["p_over_seeds_holm"] = test["significant"] = None
    seeded = [test for test in tests if test["p_over_seeds"] is not None]
    for test, adjusted in zip(seeded, holm([test["p_over_seeds"] for test in seeded]), strict=True):
        test["p_over_seeds_holm"], test["significant"] = adjusted, adjusted < SIGNIFICANCE


def holm(p_values: Sequence[float]) -> list[float]:
    """Applies Holm's correction for making all of these tests at once."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _mean_draws(runs: Sequence[Estimate]) -> np.ndarray:
    return np.array([run["draws"] for run in runs], float).mean(axis=0)


def _interval(draws: np.ndarray) -> list[float]:
    return np.nanpercentile(draws, [2.5, 97.5]).tolist()


def _welch(first: list[float], second: list[float]) -> float | None:
    """Returns the p of Welch's t-test; None for a single seed, or if no seed made a difference."""
    if min(len(first), len(second)) < 2 or np.ptp(first) + np.ptp(second) == 0:
        return None
    summaries = [(np.mean(side), np.std(side, ddof=1), len(side)) for side in (first, second)]
    test = stats.ttest_ind_from_stats(*summaries[0], *summaries[1], equal_var=False)
    if len(first) == len(second):
        return float(test.pvalue)
    # Welch's degrees of freedom reject too often for 2 seeds against many. The fewest never do.
    return float(2 * stats.t.sf(abs(test.statistic), min(len(first), len(second)) - 1))
