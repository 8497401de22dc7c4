"""A comparison's results as one self-contained page."""

from collections.abc import Mapping, Sequence
from typing import Any

from keras_tgeacm.evaluation import figures
from keras_tgeacm.evaluation.catalogue import (
    GROUPS,
    HEADLINE,
    JUDGED,
    METRICS,
    PER_EMOTION_METRICS,
    metric_named,
)
from keras_tgeacm.evaluation.significance import RESAMPLES
from keras_tgeacm.evaluation.stored_results import RESULTS_FORMAT
from keras_tgeacm.evaluation.tables import significance_note, standing
from keras_tgeacm.templates import html_templates

_DECODING_TITLES = {"greedy": "Greedy, as in the papers", "own": "Each model's own"}
_SLICE_TITLES = {"all": "All pairs", "balanced": "Balanced slice"}


def render_report(results: Mapping[str, Any]) -> str:
    """Renders the content of a results.json, of this release or an earlier one."""
    results = RESULTS_FORMAT.upgraded(dict(results), results.get("version"), "results.json")
    environment = html_templates("keras_tgeacm.evaluation")
    systems, data = results["systems"], results["data"]
    has_interactions = any(map(any, data["interactions"]))
    return environment.get_template("report.html").render(
        results,
        colours={name: figures.colour(place) for place, name in enumerate(systems)},
        decoding_titles={name: _DECODING_TITLES.get(name, name) for name in results["scores"]},
        slice_titles=[_SLICE_TITLES[name] for name in data["slices"]],
        headline=HEADLINE,
        metric_order=METRICS,
        groups=_groups,
        metric=metric_named,
        standing=standing,
        resamples=RESAMPLES,
        significance_note=significance_note(results),
        judged=JUDGED,
        curves=figures.curves(systems),
        views={
            name: figures.emotion_views(system["emotion_views"])
            for name, system in systems.items()
            if system["emotion_views"]
        },
        heat_map=has_interactions and figures.interactions(data["interactions"], data["emotions"]),
    )


def _groups(measured: Sequence[str]) -> dict[str, list[str]]:
    """Groups the measured metrics by title, without the groups that the headline covers."""
    groups = {title: [key for key in group if key in measured] for title, group in GROUPS.items()}
    for key, metric in PER_EMOTION_METRICS.items():
        names = [name for name in measured if name.startswith(f"{key}/")]
        groups[f"{metric.label}, by the emotion asked for"] = names
    return {title: names for title, names in groups.items() if not set(names) <= set(HEADLINE)}
