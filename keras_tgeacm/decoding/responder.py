"""The Python interface of anything that replies: a live model, an export or a server."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding import requests
from keras_tgeacm.decoding.answers import Outputs, Reply, Scores, as_text
from keras_tgeacm.decoding.export_format import EXPORT_FORMAT, Columns, run_version_1
from keras_tgeacm.decoding.requests import Contexts, Emotions, Request
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import LANES
from keras_tgeacm.text.batches import batches_by_length

BATCH_SIZE = 64
_OPTIONS = tuple(DecodingOptions.model_fields)


class Responder:
    """Checks requests, batches them by length and unpacks the answers. A subclass gives `run`."""

    emotions: list[str]
    emotion_frequencies: list[float]
    """The share of each emotion among the training replies."""
    takes_emotion: bool
    default_options: DecodingOptions
    context_turns = 0
    gives_likelihood = True
    takes_listeners = False
    """Whether `run` takes a `listener` column."""
    _is_version_1 = False

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Runs `with_options`, `score_conversation` or `rank` on one batch."""
        raise NotImplementedError

    def reply(
        self,
        posts: str | Iterable[str],
        emotion: Emotions = None,
        context: Contexts = None,
        **options: Any,
    ) -> list[Reply]:
        """Returns one reply for each post. `options` are fields of `DecodingOptions`."""
        posts, chosen = requests.texts(posts, "post"), self.default_options.changed(**options)
        columns = {
            **self._conversations(posts, context),
            "emotion": self._emotions(emotion, len(posts)),
            **{name: [value] * len(posts) for name, value in chosen},
        }
        rows = _without_errors(self._in_batches("with_options", columns, "post"))
        return [Reply.from_outputs(*each, self.emotions) for each in zip(posts, rows, strict=True)]

    def reply_each(self, asked: Sequence[Request]) -> list[Reply | UserError]:
        """Answers requests that have their own options. A wrong one gets its error in its place."""
        answers: dict[int, Reply | UserError] = {}
        inputs: dict[int, dict[str, Any]] = {}
        for number, (post, context, emotion, options, listener) in enumerate(asked):
            options = options or self.default_options
            try:
                inputs[number] = {
                    "post": requests.texts([post], "post")[0],
                    "context": requests.spelled_context(context),
                    "emotion": requests.spelled_emotion(emotion, self.emotions),
                    **{name: getattr(options, name) for name in _OPTIONS},
                    "listener": listener if options.has_one_hypothesis else None,
                }
            except UserError as error:
                answers[number] = error
        names = next(iter(inputs.values()), ["post", "listener"])
        columns = {name: [row[name] for row in inputs.values()] for name in names}
        if not (self.takes_listeners and any(columns["listener"])):
            del columns["listener"]
        rows = self._in_batches("with_options", columns, "post")
        for number, row in zip(inputs, rows, strict=True):
            reply = Reply.from_outputs(asked[number].post, row, self.emotions)
            answers[number] = UserError(as_text(row["error"])) if row["error"] else reply
        return [answers[number] for number in range(len(asked))]

    def score(
        self,
        posts: Iterable[str],
        responses: Iterable[str],
        emotion: Emotions = None,
        context: Contexts = None,
    ) -> Scores:
        """Scores `responses` given the conversations alone, or given them and `emotion`."""
        posts, responses = requests.texts(posts, "post"), requests.texts(responses, "response")
        columns = {
            **self._conversations(posts, context),
            "response": requests.one_each(responses, len(posts), "responses"),
            "emotion": self._emotions(emotion, len(posts)),
        }
        rows = _without_errors(self._in_batches("score_conversation", columns, "response"))
        return Scores(*(np.array([row[name] for row in rows]) for name in Scores._fields))

    def rank(
        self, posts: Iterable[str], candidates: Iterable[Iterable[str]], context: Contexts = None
    ) -> list[np.ndarray]:
        """Returns, for each post, a number for each of its candidates. Higher fits better."""
        posts = requests.texts(posts, "post")
        lists = requests.one_each(candidates, len(posts), "lists of candidates")
        lists = [requests.texts(each, "candidate") for each in lists]
        columns = {
            name: [value for value, each in zip(column, lists, strict=True) for _ in each]
            for name, column in self._conversations(posts, context).items()
        }
        columns["response"] = list(itertools.chain.from_iterable(lists))
        # In the given order, a batch repeats its conversations and replies, and reads each once.
        fits = iter([row["fit"] for row in self._in_batches("rank", columns, None)])
        return [np.fromiter(fits, np.float32, len(each)) for each in lists]

    def description(self) -> dict[str, Any]:
        """Returns what a caller of an export needs to know, as JSON values."""
        return {
            "format_version": EXPORT_FORMAT.version,
            "emotions": list(self.emotions),
            "emotion_frequencies": list(self.emotion_frequencies),
            "takes_emotion": self.takes_emotion,
            "context_turns": self.context_turns,
            "gives_likelihood": self.gives_likelihood,
            # A value for every input of `with_options` but the post and the emotion.
            "default_options": {**self.default_options.changed().model_dump(), "context": ""},
        }

    def adopt(self, description: Mapping[str, Any]) -> None:
        """Takes on the `description` of the model that answers for this object."""
        version = description["format_version"]
        description = EXPORT_FORMAT.upgraded(dict(description), version, "the export")
        self._is_version_1 = version == 1
        self.emotions = description["emotions"]
        self.emotion_frequencies = description["emotion_frequencies"]
        self.takes_emotion = description["takes_emotion"]
        self.context_turns = description["context_turns"]
        self.gives_likelihood = description["gives_likelihood"]
        options = description["default_options"]
        self.default_options = DecodingOptions(**{name: options[name] for name in _OPTIONS})

    def _conversations(self, posts: list[str], context: Contexts) -> Columns:
        contexts = requests.one_each(context, len(posts), "contexts")
        spelled = [requests.spelled_context(turns) for turns in contexts]
        return {"post": posts, "context": spelled}

    def _emotions(self, emotion: Emotions, count: int) -> list[str]:
        if isinstance(emotion, str | Mapping):
            return [requests.spelled_emotion(emotion, self.emotions)] * count
        each = requests.one_each(emotion, count, "emotions")
        return [requests.spelled_emotion(one, self.emotions) for one in each]

    def _in_batches(
        self, signature: str, columns: Columns, sorted_by: str | None
    ) -> list[dict[str, Any]]:
        """Runs rows of similar length together, a batch in each lane, and restores their order."""
        count = len(columns["post"])
        lengths = list(map(len, columns[sorted_by])) if sorted_by else range(count)
        batches = batches_by_length(lengths, min(BATCH_SIZE, max(math.ceil(count / LANES), 4)))
        rows: list[Any] = [None] * count

        def run_batch(batch: list[int]) -> None:
            inputs = {name: [column[row] for row in batch] for name, column in columns.items()}
            if self._is_version_1:
                outputs = run_version_1(self.run, signature, inputs)
            else:
                outputs = self.run(signature, inputs)
            for place, row in enumerate(batch):
                rows[row] = {name: values[place] for name, values in outputs.items()}

        if len(batches) == 1:
            run_batch(batches[0])
        else:
            with ThreadPoolExecutor(LANES) as lanes:
                list(lanes.map(run_batch, batches))
        return rows


def _without_errors(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for row in rows:
        if row["error"]:
            raise UserError(as_text(row["error"]))
    return rows
