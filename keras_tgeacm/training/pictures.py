"""The article's Fig. 6: predicted emotions on their first two principal components."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

_COLOURS = ("#e3b505", "#5b2a86", "#1b998b")


def principal_components(views: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each view's `[n, emotions]` vectors as `[n, 2]` points in one shared plane."""
    everything = np.concatenate(list(views.values()))
    plane = PCA(min(2, *everything.shape), svd_solver="full")
    with np.errstate(invalid="ignore"):  # Equal vectors have no variance to explain.
        plane.fit(everything)
    missing = [(0, 0), (0, 2 - plane.n_components_)]
    return {name: np.pad(plane.transform(vectors), missing) for name, vectors in views.items()}


def draw_emotion_views(views: Mapping[str, np.ndarray]) -> Figure:
    figure = Figure(figsize=(4.5, 4), layout="constrained")
    axes = figure.subplots()
    for number, (name, points) in enumerate(principal_components(views).items()):
        colour = _COLOURS[number % len(_COLOURS)]
        axes.scatter(
            points[:, 0],
            points[:, 1],
            s=9,
            alpha=0.6,
            color=colour,
            label=name,
            zorder=-number,
            linewidths=0,
        )
    axes.set(xlabel="first component", ylabel="second component")
    axes.legend()
    return figure
