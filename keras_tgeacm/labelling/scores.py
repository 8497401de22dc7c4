"""Accuracy and F1 of a classifier on labelled texts."""

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.metrics import accuracy_score, f1_score

from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.base import Classifier


@dataclass(frozen=True)
class Scores:
    """Scores of the primary emotion. F1 covers every emotion that is labelled or predicted."""

    sentences: int
    accuracy: float
    macro_f1: float
    f1: dict[str, float]

    def __str__(self) -> str:
        summary = f"accuracy {self.accuracy:.3f}, macro-F1 {self.macro_f1:.3f}"
        rows = [f"  F1 {value:.3f}  {name}" for name, value in self.f1.items()]
        return "\n".join([f"{self.sentences:,} texts: {summary}", *rows])


def score(
    classifier: Classifier, texts: Sequence[str], labels: Sequence[tuple[str, ...]]
) -> Scores:
    truth = [label[0] for label in labels]
    if set(truth).isdisjoint(classifier.emotions):
        raise UserError(
            f"the classifier knows none of these labels, such as {truth[0]!r}. "
            f"It knows: {', '.join(classifier.emotions)}."
        )
    predicted = [label[0] for label in classifier.label(texts)]
    names = sorted({*truth, *predicted})
    f1 = f1_score(truth, predicted, labels=names, average=None, zero_division=0)
    return Scores(
        sentences=len(texts),
        accuracy=float(accuracy_score(truth, predicted)),
        macro_f1=float(f1.mean()),
        f1=dict(zip(names, f1.tolist(), strict=True)),
    )
