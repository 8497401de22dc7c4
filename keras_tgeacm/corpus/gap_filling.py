"""Gives labels to the texts that have none, and remembers the least certain of them."""

import heapq
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.review import Doubt
from keras_tgeacm.corpus.weak_labels import Labeller
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.emotion_names import canonical_emotion


@runtime_checkable
class _Classifier(Protocol):
    def probabilities(self, texts: Sequence[str]) -> np.ndarray: ...

    def decide(self, probabilities: np.ndarray) -> list[tuple[str, ...]]: ...


class GapFiller:
    """Runs a labeller.

    Args:
        allowed: the only emotions to give, if the user listed them.
        review: how many of a classifier's least certain texts to remember.
    """

    def __init__(self, labeller: Labeller, allowed: Sequence[str] = (), review: int = 0) -> None:
        self.labeller = labeller
        self.labelled = 0
        self.doubts: list[Doubt] = []
        self._allowed = [canonical_emotion(name) for name in allowed]
        self._review = review

    @property
    def description(self) -> str:
        """What the corpus records of these labels."""
        by_model = isinstance(self.labeller, _Classifier)
        return self.labeller.description + (" (model-labelled)" if by_model else "")

    def check_allowed(self, files_have_labels: bool) -> None:
        """Refuses a list of emotions that the labeller cannot keep to, or that nothing gives."""
        if not self._allowed:
            return
        own = self.labeller.emotions
        foreign = [name for name in self._allowed if name not in own]
        if foreign and (not files_have_labels or len(foreign) == len(self._allowed)):
            raise UserError(
                f"--emotions lists {', '.join(foreign)}, but the labeller knows only "
                f"{', '.join(own)}."
            )
        if NEUTRAL not in self._allowed and not isinstance(self.labeller, _Classifier):
            raise UserError(f"--emotions must list {NEUTRAL}, the label of a text with no vote.")

    def label(self, texts: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """Returns the emotions of each text. A text that recurs is labelled once."""
        self.labelled += len(texts)
        distinct = list(dict.fromkeys(texts))
        if isinstance(self.labeller, _Classifier):
            labels = self._classify(self.labeller, distinct)
        else:
            labels = self.labeller.label(distinct)
        if self._allowed:
            kept = (tuple(name for name in names if name in self._allowed) for names in labels)
            labels = [names or (NEUTRAL,) for names in kept]
        return dict(zip(distinct, labels, strict=True))

    def _classify(self, classifier: _Classifier, texts: list[str]) -> list[tuple[str, ...]]:
        probabilities = classifier.probabilities(texts)
        if self._allowed:
            # The floor lets an allowed emotion win where the classifier is sure of another.
            allowed = np.isin(self.labeller.emotions, self._allowed)
            probabilities = np.maximum(probabilities, 1e-12) * allowed
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        labels = classifier.decide(probabilities)
        certainties = probabilities.max(axis=1).tolist()
        doubts = (*map(Doubt, certainties, texts, labels, strict=True), *self.doubts)
        self.doubts = heapq.nsmallest(
            self._review, {doubt.text: doubt for doubt in doubts}.values()
        )
        return labels
