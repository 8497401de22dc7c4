"""Turns a reply's fit into a confidence, and chooses the fit below which the bot falls back."""

import math
from typing import NamedTuple, Self

import numpy as np

from keras_tgeacm.layers.block import IMPOSSIBLE

_RIVALS = 9
_ANCHORS = 5
_POOR_FIT = 0.6
"""A share of the median fit. Where every pick is good, even the lowest are kept."""


class Calibration(NamedTuple):
    """The confidence is `sigmoid(slope * fit + intercept)`."""

    slope: float = 0.0
    intercept: float = 0.0
    least_fit: float = IMPOSSIBLE

    @classmethod
    def fitted(cls, fits: np.ndarray, hits: np.ndarray, fallback_share: float) -> Self:
        """Platt scaling on validation conversations, from their picks' fits and `hit_chances`."""
        from sklearn.linear_model import LogisticRegression  # It takes a second to import.

        # A fit of 0 is no evidence, so it hits by chance. Few or alike picks would not show that.
        known = np.concatenate([fits, np.zeros(_ANCHORS)])
        hits = np.concatenate([hits, np.full(_ANCHORS, 1 / (_RIVALS + 1))])
        inputs, outcomes = np.tile(known, 2)[:, None], np.repeat([1, 0], len(known))
        line = LogisticRegression().fit(inputs, outcomes, np.concatenate([hits, 1 - hits]))
        slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
        if slope < 0:
            slope, intercept = 0.0, math.log(hits.mean() / (1 - hits.mean()))
        # A new conversation is below the k-th lowest of n others k times in n + 1.
        lowest = math.floor(fallback_share * (len(fits) + 1))
        if not lowest:
            return cls(slope, intercept)
        least_fit = min(np.sort(fits)[lowest - 1], _POOR_FIT * np.median(fits))
        return cls(slope, intercept, float(least_fit))


def hit_chances(picked: np.ndarray, real: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Returns each pick's chance of being nearer to the real reply than to nine of `others`.

    All three are reply vectors, one a row. Ties count as half.
    """
    margins = np.sum(picked * real, axis=1, keepdims=True) - picked @ others.T
    beaten = np.where(np.abs(margins) < 1e-5, 0.5, margins > 0)
    return beaten.mean(axis=1) ** _RIVALS
