"""The emotion interaction pattern: which emotion answers which (the article's Fig. 4)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import emoji
import numpy as np

from keras_tgeacm.corpus.pairs import Pair

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_EMOTIONS_WITH_FIGURES = 13


def count_interactions(pairs: Iterable[Pair]) -> Counter[tuple[str, str]]:
    """Counts (post emotion, reply emotion), primary labels only, where both sides have one."""
    return Counter(
        (pair.post_emotion[0], pair.response_emotion[0])
        for pair in pairs
        if pair.post_emotion and pair.response_emotion
    )


def interaction_matrix(
    counts: Mapping[tuple[str, str], float], emotions: Sequence[str]
) -> np.ndarray:
    """Returns the counts as `[post emotion, reply emotion]`."""
    return np.array([[counts.get((post, reply), 0) for reply in emotions] for post in emotions])


def draw_heat_map(
    counts: Mapping[tuple[str, str], float] | np.ndarray, emotions: Sequence[str]
) -> Figure:
    """Draws the share of each reply emotion for each post emotion. Each row sums to one."""
    from matplotlib.figure import Figure

    matrix = interaction_matrix(counts, emotions) if isinstance(counts, Mapping) else counts
    totals = np.sum(matrix, axis=1, keepdims=True)
    shares = matrix / np.where(totals > 0, totals, 1)
    side = min(2.8 + 0.35 * len(emotions), 14)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0)
    figure.colorbar(image, label="share of the replies", shrink=0.8)
    # Matplotlib's font has no emoji, and reads text between dollar signs as mathematics.
    names = [emoji.demojize(name, delimiters=("", "")).replace("$", r"\$") for name in emotions]
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="reply emotion", ylabel="post emotion")
    if len(emotions) <= _MOST_EMOTIONS_WITH_FIGURES:
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.6 * shares.max() else "black"
            axes.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour, size=8)
    return figure
