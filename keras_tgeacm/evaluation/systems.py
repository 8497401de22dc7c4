"""What is evaluated: a model under one decoding, or the replies that another system wrote."""

import logging
import os
import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.answers import Reply, Scores
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.cases import Cases, Conversation, Request
from keras_tgeacm.evaluation.memo import Memo
from keras_tgeacm.evaluation.recall import WordOverlap, recall_credits
from keras_tgeacm.text.cleaning import looks_segmented, unsegment
from keras_tgeacm.text.files import FilePath, read_lines

logger = logging.getLogger("keras_tgeacm")


def opened(model: Responder | FilePath) -> Responder:
    """Loads a model that is given by its path. Only this imports TensorFlow."""
    if not isinstance(model, str | os.PathLike):
        return model
    from keras_tgeacm.models.loading import load_model

    return load_model(model)


def trained_emotions(model: Responder) -> list[str]:
    """Returns the emotions that had training examples. A model refuses the others."""
    shares = zip(model.emotions, model.emotion_frequencies, strict=True)
    return [name for name, share in shares if share > 0]


class ModelReplies:
    """Generates the reply to each request once."""

    def __init__(self, model: Responder, **options: Any) -> None:
        self.options = model.default_options.changed(**options)
        self._model, self._changes = model, options
        self._memo: Memo[Request, Reply] = Memo(self._generate)

    def speed(self, conversations: Sequence[Conversation]) -> float | None:
        """Returns replies per second, for conversations that have not been answered yet.

        They go in one call, with no emotion asked for, so every model gets the same batches.
        """
        first, *rest = ((each, None) for each in conversations)
        self.replies([first])  # It traces the graph, so it stays off the clock.
        start = time.perf_counter()
        self.replies(rest)
        return len(rest) / (time.perf_counter() - start) if rest else None

    def replies(self, requests: Iterable[Request]) -> list[Reply]:
        takes_emotion = self._model.takes_emotion
        return self._memo((each, emotion if takes_emotion else None) for each, emotion in requests)

    def texts(self, requests: Iterable[Request]) -> list[str]:
        return [reply.text for reply in self.replies(requests)]

    def _generate(self, requests: list[Request]) -> list[Reply]:
        if len(requests) > 1:
            logger.info("Generating %s replies", f"{len(requests):,}")
        conversations, emotions = zip(*requests, strict=True)
        posts, contexts = zip(*conversations, strict=True)
        return self._model.reply(posts, emotions, context=contexts, **self._changes)


class ModelScores:
    """Scores and ranks the references once, whatever the decoding."""

    def __init__(self, model: Responder) -> None:
        self.model = model
        self._memo: Memo[tuple[Conversation, str, str | None], Any] = Memo(self._score)
        self._credits: dict[Cases, dict[str, dict[int, float]]] = {}

    def __call__(self, pairs: Sequence[Pair], emotions: Sequence[str | None]) -> Scores:
        rows = zip(pairs, emotions, strict=True)
        keys = ((Conversation.of(pair), pair.response, emotion) for pair, emotion in rows)
        return Scores(*map(np.array, zip(*self._memo(keys), strict=True)))

    def recall_credits(self, cases: Cases) -> dict[str, dict[int, float]]:
        """Returns, by metric, the model's credits and those of word overlap on the same turns."""
        if cases not in self._credits:
            overlap = WordOverlap(self.model.context_turns)
            self._credits[cases] = {
                "recall_1_of_10": recall_credits(self.model, cases.pairs),
                "overlap_recall_1_of_10": recall_credits(overlap, cases.pairs),
            }
        return self._credits[cases]

    def _score(self, keys: list[tuple[Conversation, str, str | None]]) -> Iterable[Any]:
        conversations, responses, emotions = zip(*keys, strict=True)
        posts, contexts = zip(*conversations, strict=True)
        return zip(*self.model.score(posts, responses, emotions, context=contexts), strict=True)


class WrittenReplies:
    """Another system's replies: one a line, for each pair or each conversation of the data."""

    def __init__(self, replies: FilePath | Sequence[str], tested: Cases, whole: Cases) -> None:
        """The replies may cover just the `tested` cases, or the `whole` data."""
        is_file = isinstance(replies, str | os.PathLike)
        lines = list(read_lines(replies) if isinstance(replies, str | os.PathLike) else replies)
        layouts: list[list[Request]] = []
        for cases in (whole, tested):
            emotions = (next(iter(pair.response_emotion), None) for pair in cases.pairs)
            layouts.append(list(zip(map(Conversation.of, cases.pairs), emotions, strict=True)))
            layouts.append([(each, None) for each in cases.conversations])
        lengths = set(map(len, layouts))
        # An empty line is an empty reply, unless only spare ones keep the count from fitting.
        written = [line for line in lines if line.strip()]
        while len(lines) not in lengths and lines and not lines[-1].strip():
            lines.pop()
        if len(lines) not in lengths:
            lines = written if len(written) in lengths else lines
        layout = next((layout for layout in layouts if len(layout) == len(lines)), None)
        if layout is None:
            raise UserError(
                f"{replies if is_file else 'the list'} has {len(lines):,} replies. Give one a "
                f"line, for each of the {len(tested.pairs):,} pairs or each of the "
                f"{len(tested.conversations):,} distinct conversations, in the order of the data."
            )
        self._texts: dict[Request, str] = {}
        # Judges and raters get the text as a person would type it.
        segmented = looks_segmented(lines)
        for (conversation, emotion), line in zip(layout, lines, strict=True):
            text = unsegment(line, segmented)
            self._texts.setdefault((conversation, None), text)
            self._texts.setdefault((conversation, emotion), text)

    def texts(self, requests: Iterable[Request]) -> list[str]:
        return [self._texts.get(request, self._texts[request[0], None]) for request in requests]
