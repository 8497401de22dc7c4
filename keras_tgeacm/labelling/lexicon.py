"""The lexicon baseline: a text takes the emotion that most of its words have."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.weak_labels import LexiconLabeller
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.base import TrainedClassifier, soft_targets
from keras_tgeacm.labelling.settings import ClassifierSettings
from keras_tgeacm.text.lexicons import read_emotion_lexicon


class LexiconClassifier(TrainedClassifier):
    """Labels a text by its emotion words, or as `fallback` if it has none."""

    def __init__(
        self,
        settings: ClassifierSettings,
        emotions: list[str],
        description: str,
        words: dict[str, str],
        fallback: str,
    ) -> None:
        super().__init__(settings, emotions, description)
        self.words, self.fallback = words, fallback
        self._labeller = LexiconLabeller(words)

    @classmethod
    def from_file(
        cls, settings: ClassifierSettings, emotions: list[str], labels: Sequence[tuple[str, ...]]
    ) -> LexiconClassifier:
        """Keeps the words of `emotions`. The fallback is neutral, or else the commonest label."""
        path = settings.lexicon.path
        if path is None:
            raise UserError("the lexicon classifier needs its words: add --set lexicon.path=FILE.")
        words = {
            word: name for word, name in read_emotion_lexicon(path).items() if name in emotions
        }
        if not words:
            raise UserError(f"{path} has no word for any of: {', '.join(emotions)}.")
        commonest = Counter(label[0] for label in labels).most_common(1)[0][0]
        fallback = NEUTRAL if NEUTRAL in emotions else commonest
        return cls(settings, emotions, f"lexicon classifier, {len(words):,} words", words, fallback)

    def _probabilities(self, texts: list[str]) -> np.ndarray:
        votes = self._labeller.label(texts)
        labels = [(self.fallback,) if vote == (NEUTRAL,) else vote for vote in votes]
        return soft_targets(labels, self.emotions)

    def _save_learned(self, folder: Path) -> dict[str, Any]:
        return {"words": self.words, "fallback": self.fallback}
