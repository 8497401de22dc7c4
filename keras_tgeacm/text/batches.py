"""Batches of rows of similar length, which need little padding."""

import itertools
from collections.abc import Sequence


def batches_by_length(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Returns the row numbers in batches of `size`, shortest rows first."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [list(batch) for batch in itertools.batched(order, size, strict=False)]
