"""The report's plots, as SVG whose text stays text, so that the browser's fonts draw it."""

import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from keras_tgeacm.corpus.interaction import draw_heat_map
from keras_tgeacm.training.pictures import draw_emotion_views

_COLOURS = "#2563c9 #d9622b #1a9171 #9a4fc4 #c99700 #d14a82 #2aa3c7 #6b7280 #7a5230 #6f9e1f"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tgeacm",  # The same results give the same page.
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3af",
}
_CURVES = {
    "Training loss": ["loss"],
    "Validation NLL per token": ["val_nll"],
    "Validation KL divergence": ["val_kl"],
    "Validation accuracy on the reply's emotion": [
        "val_prior_accuracy",
        "val_recognition_accuracy",
    ],
}
_LINE_LABELS = {
    "val_prior_accuracy": "prior accuracy (before the reply is known)",
    "val_recognition_accuracy": "recognition accuracy (reads the real reply)",
}


def colour(place: int) -> str:
    """Returns the colour of the system at `place`, in every table and plot."""
    colours = _COLOURS.split()
    return colours[place % len(colours)]


def curves(systems: Mapping[str, Any]) -> dict[str, Markup]:
    """Plots each curve that some run has logged, with a line for each run."""
    runs = [run for system in systems.values() for run in system["runs"]]
    logged = {key for run in runs for entry in run["history"] for key in entry}
    return {
        title: _svg(_draw_curves, systems, keys)
        for title, wanted in _CURVES.items()
        if (keys := [key for key in wanted if key in logged])
    }


def emotion_views(views: Mapping[str, Any]) -> Markup:
    return _svg(draw_emotion_views, {name: np.array(view) for name, view in views.items()})


def interactions(counts: list[list[int]], emotions: list[str]) -> Markup:
    def draw() -> Figure:
        figure = draw_heat_map(np.array(counts), emotions)
        # The browser can draw the emoji themselves, which Matplotlib spells out.
        upright: Any = {"rotation": 0, "ha": "center"} if max(map(len, emotions)) <= 2 else {}
        figure.axes[0].set_xticklabels(emotions, **upright)
        figure.axes[0].set_yticklabels(emotions)
        return figure

    return _svg(draw)


def _draw_curves(systems: Mapping[str, Any], keys: list[str]) -> Figure:
    figure = Figure(figsize=(5.2, 3.0), layout="constrained")
    axes = figure.subplots()
    lines: dict[str, Any] = dict(zip(keys, ("-", "--"), strict=False))
    for place, system in enumerate(systems.values()):
        for run in system["runs"]:
            for key, line in lines.items():
                if points := [(e["step"], e[key]) for e in run["history"] if key in e]:
                    axes.plot(*np.array(points, float).T, f".{line}", color=colour(place), lw=1.4)
    if len(keys) > 1:
        handles = [Line2D([], [], color="#4b5563", linestyle=line) for line in lines.values()]
        axes.legend(handles, [_LINE_LABELS[key] for key in keys], frameon=False)
    axes.set_xlabel("step")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.grid(axis="y", color="#e8ebef")
    return figure


def _svg(draw: Callable[..., Figure], *arguments: Any) -> Markup:
    stream = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        draw(*arguments).savefig(stream, format="svg", metadata=metadata)
    svg = stream.getvalue()
    return Markup(svg[svg.index("<svg") :])  # Matplotlib has escaped every text in it.
