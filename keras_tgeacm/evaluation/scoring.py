"""Scores the runs of a comparison, and caches the scores on disk."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from keras_tgeacm import __version__
from keras_tgeacm.atomic import write_text
from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.evaluation.cases import Cases, Conversation
from keras_tgeacm.evaluation.evaluator import Evaluator
from keras_tgeacm.evaluation.significance import bootstrap
from keras_tgeacm.evaluation.systems import ModelReplies, ModelScores, trained_emotions
from keras_tgeacm.models.loading import MODEL_FILE

SAMPLE_POSTS = 8
_CACHE_VERSION = 2
"""Raise it when a metric changes, so that kept scores are worked out again."""
_SAMPLE_EMOTIONS = 7
_VIEW_PAIRS = 500
_PROBE_TEXTS = 64


class Scorer:
    def __init__(self, cases: Cases, evaluator: Evaluator, folder: Path) -> None:
        balanced = cases.balanced()
        self.slices = {"all": cases} | ({"balanced": balanced} if balanced.pairs else {})
        self._cases, self._evaluator, self._folder = cases, evaluator, folder
        judge, lexicon = evaluator.judge, evaluator.lexicon
        # A judge may be any object, so it is recognised by its answers.
        probe = [pair.response for pair in cases.pairs[:_PROBE_TEXTS]]
        answers = judge and [judge.emotions, np.round(judge.probabilities(probe), 4).tolist()]
        pairs = list(map(tuple, cases.pairs))
        encoder = evaluator.similarity and evaluator.similarity.name
        self._setup = _digest([_CACHE_VERSION, __version__, pairs, answers, lexicon, encoder])

    def details(self, path: Path, load: Callable[[], Responder]) -> dict[str, Any]:
        """Returns what the report says of a model under every decoding."""
        return self._cached([_model_digest(path)], lambda: _details(load(), self._cases))

    def scores(
        self, path: Path, load: Callable[[], Responder], decodings: Mapping[str, Mapping[str, Any]]
    ) -> dict[str, Any]:
        """Returns the scores under each decoding. Calls `load` only for what is not cached."""
        model = _model_digest(path)
        defaults = DecodingOptions(**self.details(path, load)["default_options"])
        likelihoods = cache(lambda: ModelScores(load()))

        def under(changes: Mapping[str, Any]) -> dict[str, Any]:
            # By the options in effect, so that two names for one decoding share their scores.
            key = [model, defaults.changed(**changes).model_dump()]
            return self._cached(key, lambda: self._score(likelihoods(), changes))

        return {name: under(changes) for name, changes in decodings.items()}

    def _score(self, scores: ModelScores, changes: Mapping[str, Any]) -> dict[str, Any]:
        replies = ModelReplies(scores.model, **changes)
        speed = replies.speed(self._cases.conversations)
        estimates = {
            name: bootstrap(self._evaluator.measure_model(cases, replies, scores))
            for name, cases in self.slices.items()
        }
        if speed:
            for metrics in estimates.values():
                metrics["replies_per_second"] = {"value": speed}
        return {
            "options": replies.options.model_dump(),
            "estimates": estimates,
            "samples": _samples(scores.model, replies, self._cases.conversations[:SAMPLE_POSTS]),
        }

    def _cached(self, key: list[Any], work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        file = self._folder / f"{_digest([self._setup, key])}.json"
        if not file.exists():
            write_text(file, orjson.dumps(work(), option=orjson.OPT_SERIALIZE_NUMPY).decode())
        return orjson.loads(file.read_bytes())


def _details(model: Any, cases: Cases) -> dict[str, Any]:
    details = model.description() | {
        "default_options": model.default_options.changed().model_dump()
    }
    if not hasattr(model, "settings"):  # An export replies and scores, and tells nothing more.
        return details
    pairs = cases.pairs[:_VIEW_PAIRS]
    views = model.emotion_views([p.post for p in pairs], [p.response for p in pairs])
    words = list(model.text.vocabulary.words) if model.uses_words else None
    return details | {
        "corpus_fingerprint": model.corpus_fingerprint,
        "vocabulary": words and {"size": len(words), "digest": _digest(words)},
        "parameters": model.count_params(),
        "training": model.settings.training.model_dump(),
        "emotion_views": {k: np.asarray(v, float).round(4).tolist() for k, v in views.items()},
        "word_tables": model.word_tables(),
    }


def _samples(
    model: Responder, replies: ModelReplies, conversations: list[Conversation]
) -> list[dict[str, Any]]:
    commonest = np.argsort(np.negative(model.emotion_frequencies), kind="stable")
    shown = sorted(commonest[:_SAMPLE_EMOTIONS]) if model.takes_emotion else []
    asked = {
        name: replies.texts((each, name) for each in conversations)
        for name in (model.emotions[index] for index in shown)
        if name in trained_emotions(model)
    }
    samples = []
    for row, reply in enumerate(replies.replies((each, None) for each in conversations)):
        chosen = reply.chosen
        samples.append(
            {
                "reply": reply.text,
                "emotion": chosen if model.takes_emotion else None,
                "attention": reply.attention,
                "asked": {name: texts[row] for name, texts in asked.items()},
            }
        )
    return samples


def _model_digest(path: Path) -> str:
    """Hashes a `.keras` file, the one in a run folder, or every file of an export."""
    path = path / MODEL_FILE if (path / MODEL_FILE).is_file() else path
    digests = []
    for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return _digest(digests)


def _digest(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:24]
