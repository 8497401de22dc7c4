"""Scores one model, or one file of replies, on held-out pairs."""

import logging
import os
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from keras_tgeacm.corpus.emotions import order_emotions
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.cases import Cases, Data, load_cases
from keras_tgeacm.evaluation.catalogue import GROUPS, JUDGED, METRICS, PER_EMOTION_METRICS
from keras_tgeacm.evaluation.evaluator import Evaluator
from keras_tgeacm.evaluation.judging import EmotionClassifier, describe_judge
from keras_tgeacm.evaluation.similarity import Encoder
from keras_tgeacm.evaluation.statistic import Statistics
from keras_tgeacm.evaluation.systems import (
    ModelReplies,
    ModelScores,
    WrittenReplies,
    opened,
    trained_emotions,
)
from keras_tgeacm.evaluation.text_metrics import bleu_signature
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.lexicons import VadLexicon
from keras_tgeacm.training.seen_posts import were_seen

logger = logging.getLogger("keras_tgeacm")


def evaluate(
    model: Responder | FilePath,
    data: Data,
    judge: EmotionClassifier | FilePath | None = None,
    *,
    split: str = "test",
    limit: int | None = None,
    balanced: bool = False,
    vad_lexicon: VadLexicon | FilePath | None = None,
    similarity: Encoder | bool = False,
    include_seen: bool = False,
    **decoding_options: Any,
) -> dict[str, Any]:
    """Returns every metric of docs/evaluation.md. One that cannot be measured is None.

    Args:
        model: a model, a run folder, a `.keras` file or an export.
        data: a file of pairs, a list of them, or a corpus or its folder, for its `split`.
        judge: a classifier or its folder, for emotion control. Any object with `emotions` and
            `probabilities(texts)` will do.
        limit: test only the first pairs.
        balanced: test equally many pairs of each emotion, as the article does.
        vad_lexicon: a lexicon or its file, for counting affect-rich words.
        similarity: measure embedding similarity, with the pretrained sentence encoder or with
            any object that has `name` and `encode(texts)`.
        include_seen: also test the posts that a run folder records as trained on.
        decoding_options: changes to the model's own decoding.
    """
    given = load_cases(data, split, limit).pairs
    pairs = given
    if isinstance(model, str | os.PathLike) and not include_seen:
        pairs = _unseen(given, model)
    cases = load_cases(pairs, balanced=balanced)
    evaluator = Evaluator(judge, vad_lexicon, similarity)
    responder = opened(model)
    if evaluator.judge:
        evaluator.judge.known(trained_emotions(responder))  # Refuses before the slow work.
    replies = ModelReplies(responder, **decoding_options)
    speed = replies.speed(cases.conversations)
    statistics = evaluator.measure_model(cases, replies, ModelScores(responder))
    return _results(cases, evaluator, statistics) | {
        "seen_pairs_left_out": len(given) - len(pairs),
        "replies_per_second": speed,
        "decoding": replies.options.model_dump(),
    }


def evaluate_replies(
    replies: FilePath | Sequence[str],
    data: Data,
    judge: EmotionClassifier | FilePath | None = None,
    *,
    split: str = "test",
    limit: int | None = None,
    balanced: bool = False,
    vad_lexicon: VadLexicon | FilePath | None = None,
    similarity: Encoder | bool = False,
) -> dict[str, Any]:
    """Evaluates another system's replies: one for each pair, or for each conversation."""
    whole = load_cases(data, split)
    cases = load_cases(whole.pairs, limit=limit, balanced=balanced)
    system = WrittenReplies(replies, cases, whole)
    emotions = order_emotions(name for _, name in cases.reference_requests())
    evaluator = Evaluator(judge, vad_lexicon, similarity)
    return _results(cases, evaluator, evaluator.measure_replies(cases, system, emotions))


def describe_cases(cases: Cases) -> dict[str, Any]:
    """Returns what has to be equal before two systems' BLEU or Distinct-n can be compared."""
    return {
        "pairs": len(cases.pairs),
        "replies": len(cases.conversations),
        "bleu_signature": bleu_signature(map(len, cases.references.values())),
    }


def format_results(results: Mapping[str, Any]) -> str:
    """Formats the measured results as a table for the terminal."""
    lines = [f"{results['replies']:,} replies, tested against {results['pairs']:,} pairs"]
    if left_out := results["seen_pairs_left_out"]:
        lines.append(f"Left out: {left_out:,} pairs whose posts the model was trained on")
    for title, metrics in GROUPS.items():
        measured = [(key, metric) for key, metric in metrics.items() if results[key] is not None]
        lines += ["", title] if measured else []
        for key, metric in measured:
            lines.append(f"  {metric.label:<34}{metric.format(results[key]):>10}")
            for name, value in (results.get(f"{key}_by_emotion") or {}).items():
                lines.append(f"    {'asked for ' + name:<32}{metric.format(value):>10}")
        if results["judge_note"] and any(key in JUDGED for key, _ in measured):
            lines.append(f"  {results['judge_note']}")
    return "\n".join([*lines, "", f"BLEU signature: {results['bleu_signature']}"])


def _unseen(pairs: list[Pair], model: FilePath) -> list[Pair]:
    """Leaves out the pairs whose posts the run was trained on, and logs how many."""
    unseen = list(compress(pairs, ~were_seen(model, [pair.post for pair in pairs])))
    if not unseen:
        raise UserError(
            f"{model} has seen the posts of all {len(pairs):,} pairs in training, so all are "
            "left out. Give held-out data, or pass --include-seen."
        )
    if len(unseen) < len(pairs):
        logger.warning(
            "Left out %s of %s pairs: their posts were seen in training. See --include-seen.",
            f"{len(pairs) - len(unseen):,}",
            f"{len(pairs):,}",
        )
    return unseen


def _results(cases: Cases, evaluator: Evaluator, statistics: Statistics) -> dict[str, Any]:
    results: dict[str, Any] = dict.fromkeys([*METRICS, *PER_EMOTION_METRICS])
    for name, statistic in statistics.items():
        key, _, emotion = name.partition("/")
        value = statistic.value
        results[key] = {**(results[key] or {}), emotion: value} if emotion else value
    return {
        **results,
        **describe_cases(cases),
        **describe_judge(evaluator.judge, cases.pairs),
        "similarity_encoder": evaluator.similarity and evaluator.similarity.name,
        "seen_pairs_left_out": 0,
        "decoding": None,
    }
