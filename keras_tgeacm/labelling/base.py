"""The interface of every emotion classifier, and the stored form of a trained one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from keras_tgeacm.atomic import atomic_path, require_unused, write_json
from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.errors import UserError
from keras_tgeacm.formats import Format
from keras_tgeacm.labelling.settings import SECONDARY_THRESHOLD, ClassifierSettings
from keras_tgeacm.text.files import FilePath

FORMAT = Format()
RECORD = "classifier.json"

_SECONDARY_WEIGHT = 0.5


class Classifier(ABC):
    """Gives each text a distribution over `emotions`."""

    kind: str
    emotions: list[str]
    description: str
    secondary_threshold = SECONDARY_THRESHOLD

    def probabilities(self, texts: Iterable[str]) -> np.ndarray:
        """Returns `[texts, emotions]`, in which each row sums to one."""
        if isinstance(texts, str):
            raise TypeError("pass a list of texts, not one string.")
        rows = list(texts)
        for number, text in enumerate(rows):
            if not isinstance(text, str):
                raise UserError(f"text {number} (from 0) is {text!r:.40}, which is not a string.")
        return self._probabilities(rows) if rows else np.zeros((0, len(self.emotions)), np.float32)

    def label(self, texts: Iterable[str]) -> list[tuple[str, ...]]:
        """Returns the primary emotion of each text, then its secondary, if it has one."""
        return self.decide(self.probabilities(texts))

    def decide(self, probabilities: np.ndarray) -> list[tuple[str, ...]]:
        """Returns the likeliest emotion of each row, then the runner-up if it is likely enough.

        A neutral text has no secondary emotion, and neutral is never one.
        """
        ranks = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
        likely = np.take_along_axis(probabilities, ranks, 1) >= self.secondary_threshold
        labels = []
        for row, chances in zip(ranks.tolist(), likely.tolist(), strict=True):
            names = tuple(self.emotions[index] for index in row)
            labels.append(names if all(chances) and NEUTRAL not in names else names[:1])
        return labels

    @abstractmethod
    def _probabilities(self, texts: list[str]) -> np.ndarray: ...


class TrainedClassifier(Classifier):
    """A classifier made from a preset and the user's data, which is saved as a folder."""

    def __init__(self, settings: ClassifierSettings, emotions: list[str], description: str) -> None:
        self.settings, self.emotions, self.description = settings, emotions, description
        self.kind, self.secondary_threshold = settings.kind, settings.secondary_threshold

    def save(self, path: FilePath) -> None:
        require_unused(path)
        used = {"kind", "secondary_threshold", "training", self.kind}
        with atomic_path(path) as folder:
            folder.mkdir()
            record = {
                "format_version": FORMAT.version,
                "description": self.description,
                "emotions": self.emotions,
                "settings": self.settings.model_dump(mode="json", include=used),
                "learned": self._save_learned(folder),
            }
            write_json(folder / RECORD, record)

    @abstractmethod
    def _save_learned(self, folder: Path) -> dict[str, Any]:
        """Writes any weights into `folder`, and returns the rest as JSON."""


def soft_targets(labels: Sequence[tuple[str, ...]], emotions: list[str]) -> np.ndarray:
    """Returns a distribution for each label. A secondary emotion weighs half of the primary."""
    column = {name: index for index, name in enumerate(emotions)}
    targets = np.zeros((len(labels), len(emotions)), np.float32)
    for row, label in enumerate(labels):
        for rank, name in enumerate(label):
            targets[row, column[name]] = _SECONDARY_WEIGHT if rank else 1
    return targets / targets.sum(axis=1, keepdims=True)
