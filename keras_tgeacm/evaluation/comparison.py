"""Trains and scores several models alike, and writes the results, a report and tables."""

import gc
import json
import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from keras_tgeacm.atomic import require_unused, write_json
from keras_tgeacm.config.presets import Overrides, parse_overrides
from keras_tgeacm.corpus.corpus import Corpus, load_corpus
from keras_tgeacm.corpus.interaction import count_interactions, interaction_matrix
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.cases import Cases, load_cases
from keras_tgeacm.evaluation.evaluate import describe_cases
from keras_tgeacm.evaluation.evaluator import Evaluator
from keras_tgeacm.evaluation.judging import EmotionClassifier, describe_judge
from keras_tgeacm.evaluation.plan import Run, parse_decodings, plan_runs
from keras_tgeacm.evaluation.report import render_report
from keras_tgeacm.evaluation.results import ScoredRun, describe_systems, fairness_notes, score_table
from keras_tgeacm.evaluation.scoring import SAMPLE_POSTS, Scorer
from keras_tgeacm.evaluation.similarity import Encoder
from keras_tgeacm.evaluation.stored_results import RESULTS_FORMAT, write_keeping_earlier
from keras_tgeacm.evaluation.tables import csv_table, latex_tables
from keras_tgeacm.models.loading import load_model
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.lexicons import VadLexicon
from keras_tgeacm.training.train import train

DEFAULT_DECODINGS = ("greedy", "own")
_MARKER = "comparison.json"

logger = logging.getLogger("keras_tgeacm")


def compare(
    systems: Sequence[FilePath],
    data: FilePath,
    out: FilePath,
    overrides: Overrides = (),
    *,
    seeds: Sequence[int] | None = None,
    warm_start: bool = False,
    decodings: Sequence[str] = DEFAULT_DECODINGS,
    judge: EmotionClassifier | FilePath | None = None,
    vad_lexicon: VadLexicon | FilePath | None = None,
    similarity: Encoder | bool = False,
    split: str = "test",
    limit: int | None = None,
    allow_other_data: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Returns what it writes to `out/results.json`. Calling it again resumes.

    Earlier results that differ are kept in `out/earlier`. A run that fails is listed under
    `failures`, and the others go on.

    Args:
        systems: presets, YAML files and trained models, each optionally as `NAME=SOURCE`.
            Trained models that share a name are the seeds of one system.
        overrides: settings for every preset that has them, or `NAME:key` for one.
        seeds: each preset is trained once with each.
        warm_start: start the later presets from the first system's run of the same seed.
        decodings: `greedy`, `own`, `beam`, `sample`, or options as `key=value,key=value`.
        allow_other_data: score models that were trained on other data, with a note.
    """
    out, changes, options = Path(out), parse_overrides(overrides), parse_decodings(decodings)
    if not (out / _MARKER).is_file():
        require_unused(out)
    if warm_start and changes.get("training.init"):
        raise UserError("give either --warm-start or --init, not both.")
    seeds = list(dict.fromkeys(seeds or [changes.get("training.seed", 0)]))
    runs, notes = plan_runs(systems, out / "runs", changes, seeds, warm_start)
    cases, corpus = load_cases(data, split, limit), load_corpus(data)
    expected = None if allow_other_data else corpus.fingerprint
    for run in runs:
        if not run.preset:
            _require_data(run, run.metrics(), expected)
    evaluator = Evaluator(judge, vad_lexicon, similarity)
    if evaluator.judge:
        evaluator.judge.known(corpus.emotions)
    write_json(out / _MARKER, {"version": RESULTS_FORMAT.version})

    scorer = Scorer(cases, evaluator, out / "scores")
    scored: list[ScoredRun] = []
    failures = []
    for number, run in enumerate(runs, 1):
        logger.info("Run %d of %d: %s (%s)", number, len(runs), run.system, run.path)
        try:
            if run.init and not any(each.run is run.init for each in scored):
                raise RuntimeError(f"it starts from {run.init.system}, which failed")
            scored.append(_finish(run, corpus, scorer, options, expected, progress))
        except Exception as error:
            failures.append(_failure(run, error))
        gc.collect()  # A model refers to itself, so only this frees it before the next is built.

    notes += fairness_notes(scored, corpus.fingerprint, [pair.post for pair in cases.pairs])
    for note in notes:
        logger.warning("%s", note)
    interactions = interaction_matrix(count_interactions(corpus.pairs("train")), corpus.emotions)
    results = {
        "version": RESULTS_FORMAT.version,
        "data": {
            "name": Path(data).resolve().name,
            "fingerprint": corpus.fingerprint,
            "labelling": _labelling(corpus.description),
            "split": split,
            "emotions": list(corpus.emotions),
            "interactions": interactions.tolist(),
            "slices": {name: describe_cases(part) for name, part in scorer.slices.items()},
            "samples": _samples(cases),
            **describe_judge(evaluator.judge, cases.pairs),
            "similarity_encoder": evaluator.similarity and evaluator.similarity.name,
        },
        "notes": notes,
        "failures": failures,
        "scores": {
            decoding: {part: score_table(scored, decoding, part) for part in scorer.slices}
            for decoding in options
        },
        "systems": describe_systems(scored),
    }
    files = {
        "results.json": json.dumps(results, ensure_ascii=False, indent=2) + "\n",
        "report.html": render_report(results),
        "results.csv": csv_table(results),
        "results.tex": latex_tables(results),
    }
    if kept := write_keeping_earlier(out, files):
        logger.warning("The earlier results are kept in %s.", kept)
    return results


def _labelling(description: Mapping[str, Any]) -> str | None:
    """Says who labelled the corpus, from its own note and from what `prepare` recorded."""
    ways = description.get("labelled_by")
    notes = [description.get("labelling"), ways and f"Labelled by: {'; '.join(ways)}."]
    return " ".join(filter(None, notes)) or None


def _samples(cases: Cases) -> list[dict[str, Any]]:
    return [
        {"post": each.post, "context": list(each.context), "references": cases.references[each]}
        for each in cases.conversations[:SAMPLE_POSTS]
    ]


def _finish(
    run: Run,
    corpus: Corpus,
    scorer: Scorer,
    decodings: Mapping[str, Mapping[str, Any]],
    fingerprint: str | None,
    progress: bool,
) -> ScoredRun:
    trained = None
    if run.preset:
        trained = train(run.preset, corpus, run.path, run.overrides, progress=progress)
    load = cache(lambda: load_model(run.path) if trained is None else trained)
    details = scorer.details(run.path, load)
    _require_data(run, details, fingerprint)
    return ScoredRun(run, details, scorer.scores(run.path, load, decodings))


def _require_data(run: Run, record: Mapping[str, Any], fingerprint: str | None) -> None:
    if fingerprint and record.get("corpus_fingerprint") not in (None, fingerprint):
        raise UserError(
            f"{run.path} was trained on other data. Give that data, or pass --allow-other-data."
        )


def _failure(run: Run, error: Exception) -> dict[str, Any]:
    bad_input = isinstance(error, UserError | OSError)
    cause = str(error) if bad_input else f"{type(error).__name__}: {error}"
    logger.error("%s failed: %s", run.system, cause)
    return {"system": run.system, "path": str(run.path), "error": cause, "bad_input": bad_input}
