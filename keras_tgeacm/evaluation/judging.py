"""Whether replies carry the emotion that was asked for, in a classifier's judgement."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.memo import Memo
from keras_tgeacm.labelling.classifier import load_classifier
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.tokenizer import EMOTICON, as_tensor


class EmotionClassifier(Protocol):
    emotions: list[str]

    def probabilities(self, texts: Sequence[str]) -> np.ndarray: ...


class JudgeAccuracy(NamedTuple):
    """A judge's balanced accuracy on the references, and what guessing would get."""

    accuracy: float
    chance: float

    @property
    def caveat(self) -> str | None:
        """Says so if the judge gets under twice chance, and under a quarter of the way to 1."""
        if self.accuracy >= min(2 * self.chance, self.chance + (1 - self.chance) / 4):
            return None
        return (
            f"The judge is near chance: its balanced accuracy on the real replies is "
            f"{self.accuracy:.2f}, and guessing gets {self.chance:.2f}. "
            "The figures that it gives say little."
        )


class Judge:
    def __init__(self, classifier: EmotionClassifier | FilePath) -> None:
        if isinstance(classifier, str | os.PathLike):
            classifier = load_classifier(classifier)
        self.emotions = list(classifier.emotions)
        self.probabilities: Memo[str, np.ndarray] = Memo(classifier.probabilities)

    def known(self, emotions: Sequence[str]) -> list[str]:
        """Returns those of `emotions` that the judge has a class for."""
        known = [name for name in emotions if name in self.emotions]
        if set(known) <= {NEUTRAL} < {NEUTRAL, *emotions}:
            raise UserError(
                f"the judge knows none of the emotions {', '.join(emotions[:8])}. It knows "
                f"{', '.join(self.emotions[:8])}. Train one on this corpus with "
                "`tgeacm classifier train`."
            )
        return known

    def accuracy(self, pairs: Sequence[Pair]) -> JudgeAccuracy | None:
        """Tests the judge itself. None unless the references have two of its emotions."""
        labelled = [
            p for p in pairs if p.response_emotion and p.response_emotion[0] in self.emotions
        ]
        labels = [pair.response_emotion[0] for pair in labelled]
        if len(emotions := sorted(set(labels))) < 2:
            return None
        right = self.ranks([pair.response for pair in labelled], labels) == 1
        recalls = [right[np.array(labels) == name].mean() for name in emotions]
        return JudgeAccuracy(float(np.mean(recalls)), 1 / len(emotions))

    def ranks(self, texts: Sequence[str], emotions: Sequence[str]) -> np.ndarray:
        """Returns the rank, from 1, that the judge gives each text's emotion; inf if empty."""
        order = np.argsort(-np.array(self.probabilities(texts)), axis=1, kind="stable")
        columns = np.array([self.emotions.index(name) for name in emotions])
        ranks = 1 + (order == columns[:, None]).argmax(axis=1)
        return np.where([bool(text.strip()) for text in texts], ranks, np.inf)


def describe_judge(judge: Judge | None, pairs: Sequence[Pair]) -> dict[str, Any]:
    """Returns the results' keys that say how far the judge can be trusted."""
    tested = judge.accuracy(pairs) if judge else None
    return {
        "judge_accuracy": tested and tested.accuracy,
        "judge_chance_accuracy": tested and tested.chance,
        "judge_note": tested and tested.caveat,
    }


def without_emoticons(texts: Sequence[str]) -> list[str]:
    """Removes emoji and Weibo tags."""
    stripped = tf.strings.regex_replace(as_tensor(texts), f"(?i){EMOTICON}", "")
    return [text.decode() for text in stripped.numpy()]
