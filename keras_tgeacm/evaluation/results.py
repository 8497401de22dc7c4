"""Gathers the scores of single runs into the tables of results.json."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from keras_tgeacm.evaluation.catalogue import metric_named
from keras_tgeacm.evaluation.plan import BUDGET, Run
from keras_tgeacm.evaluation.significance import Estimate, paired_tests, summarize
from keras_tgeacm.training.seen_posts import were_seen

_SHOWN_ONCE = ("emotion_views", "word_tables")


@dataclass(frozen=True)
class ScoredRun:
    run: Run
    details: Mapping[str, Any]
    scores: Mapping[str, Any]
    """By decoding."""


def describe_systems(scored: Sequence[ScoredRun]) -> dict[str, Any]:
    """Describes each system's runs. Its pictures and sample replies come from the first."""
    systems: dict[str, Any] = {}
    for each in scored:
        details, metrics = each.details, each.run.metrics()
        training = details.get("training", {})
        init = training["init"] if training.get("use_init") else None
        first: dict[str, Any] = {key: details.get(key, {}) for key in _SHOWN_ONCE} | {
            "preset": each.run.preset,
            "decodings": {name: scores["options"] for name, scores in each.scores.items()},
            "samples": {name: scores["samples"] for name, scores in each.scores.items()},
            "runs": [],
        }
        systems.setdefault(each.run.system, first)["runs"].append(
            {
                "path": str(each.run.path),
                "started_from": each.run.init.system if each.run.init else init,
                **{key: training.get(key) for key in ("seed", "batch_size")},
                **{key: details.get(key) for key in ("parameters", "vocabulary", "context_turns")},
                **{
                    k: metrics.get(k) for k in ("steps", "best_step", "seconds", "pairs_per_second")
                },
                "history": metrics.get("history", []),
            }
        )
    return systems


def score_table(scored: Sequence[ScoredRun], decoding: str, part: str) -> dict[str, Any]:
    """Returns `metrics[name][system]` and `tests[name]`, for one decoding and one slice."""
    estimates: dict[str, dict[str, list[Estimate]]] = defaultdict(lambda: defaultdict(list))
    for each in scored:
        for name, estimate in each.scores[decoding]["estimates"][part].items():
            estimates[name][each.run.system].append(estimate)
    return {
        "metrics": {
            name: {system: summarize(runs) for system, runs in systems.items()}
            for name, systems in estimates.items()
        },
        "tests": {
            name: paired_tests(systems)
            for name, systems in estimates.items()
            if metric_named(name).better and "draws" in next(iter(systems.values()))[0]
        },
    }


def fairness_notes(
    scored: Sequence[ScoredRun], fingerprint: str, posts: Sequence[str]
) -> list[str]:
    """Lists whatever keeps these runs from being compared like for like."""
    notes = []
    for each in scored:
        trained_on = each.details.get("corpus_fingerprint")
        if trained_on != fingerprint:
            doubt = "was trained on other data" if trained_on else "does not record its data"
            notes.append(f"{each.run.system} {doubt}: it may have seen the test posts.")
        if seen := were_seen(each.run.path, posts).sum():
            notes.append(
                f"{each.run.system} has seen the posts of {seen:,} test pairs in training."
            )
        if each.run.metrics().get("finished") is False:
            notes.append(f"The training of {each.run.path} is not finished.")
    vocabularies = {
        (each.details["vocabulary"] or {}).get("digest")
        for each in scored
        if "vocabulary" in each.details and each.details["gives_likelihood"]
    }
    if len(vocabularies) > 1:
        notes.append("The vocabularies differ: compare bits per character, not perplexity.")
    if len({each.details["context_turns"] for each in scored}) > 1:
        notes.append("The models read different numbers of earlier turns.")
    trainings = [training for each in scored if (training := each.details.get("training"))]
    budgets = {tuple(training[key] for key in BUDGET) for training in trainings}
    if len(budgets) > 1:
        notes.append("The training budgets differ.")
    elif len({each["batch_size"] for each in trainings if each["steps"]}) > 1:
        notes.append("The batch sizes differ, so equal steps are unequal numbers of pairs.")
    return list(dict.fromkeys(notes))
