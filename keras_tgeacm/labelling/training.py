"""Trains a classifier from a preset and a folder of labelled text, and saves it."""

import sys
from collections.abc import Sequence

import numpy as np

from keras_tgeacm.atomic import require_unused
from keras_tgeacm.config.presets import read_preset
from keras_tgeacm.config.validation import validate
from keras_tgeacm.corpus.emotions import order_emotions
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.base import Classifier, TrainedClassifier, soft_targets
from keras_tgeacm.labelling.classifier import NeuralClassifier, load_classifier, network_class
from keras_tgeacm.labelling.examples import (
    Examples,
    read_distinct,
    read_examples,
    read_split,
    split_file,
)
from keras_tgeacm.labelling.lexicon import LexiconClassifier
from keras_tgeacm.labelling.scores import score
from keras_tgeacm.labelling.settings import ClassifierSettings
from keras_tgeacm.text.files import FilePath

_TEACHER_CHUNK = 4096


def train_classifier(
    preset: FilePath,
    data: FilePath,
    out: FilePath,
    overrides: Sequence[str] = (),
    teacher: FilePath | Classifier | None = None,
    unlabelled: Sequence[FilePath] = (),
) -> TrainedClassifier:
    """Trains on the `train` file of the folder `data`, and saves the classifier in `out`.

    With a `teacher`, the network also learns the teacher's probabilities on the texts of the
    `unlabelled` files or, if there are none, on the training texts.
    """
    settings = validate(ClassifierSettings, read_preset(str(preset), overrides, "classifiers"))
    require_unused(out)
    if unlabelled and teacher is None:
        raise UserError("unlabelled text needs a teacher to label it: add --teacher.")
    if teacher is not None and settings.kind == "lexicon":
        raise UserError("a lexicon cannot learn from a teacher. Use the bilstm preset.")
    valid = read_split(data, "valid")
    train = read_examples(split_file(data, "train"))
    emotions = order_emotions(name for label in train.labels for name in label)
    if len(emotions) < 2:
        raise UserError(
            f"every training text is labelled {emotions[0]!r}; two emotions are needed."
        )

    classifier: TrainedClassifier
    if settings.kind == "lexicon":
        classifier = LexiconClassifier.from_file(settings, emotions, train.labels)
    elif teacher is None:
        classifier = _train_network(settings, emotions, train, valid)
    else:
        teacher = teacher if isinstance(teacher, Classifier) else load_classifier(teacher)
        held_out = {
            text for split in (valid, read_split(data, "test")) if split for text in split.texts
        }
        texts = _teacher_texts(unlabelled, train.texts, held_out, settings)
        classifier = _train_network(settings, emotions, train, valid, teacher, texts)
    if valid:
        scores = score(classifier, *valid)
        classifier.description += (
            f"; valid accuracy {scores.accuracy:.3f}, macro-F1 {scores.macro_f1:.3f}"
        )
    classifier.save(out)
    return classifier


def _train_network(
    settings: ClassifierSettings,
    emotions: list[str],
    train: Examples,
    valid: Examples | None,
    teacher: Classifier | None = None,
    teacher_texts: Sequence[str] = (),
) -> TrainedClassifier:
    from keras_tgeacm.labelling.fitting import fit
    from keras_tgeacm.layers.block import seeded_weights

    description = f"{settings.kind} classifier, {len(train.texts):,} labelled texts"
    texts, targets = [*train.texts, *teacher_texts], soft_targets(train.labels, emotions)
    if teacher:
        targets = np.concatenate([targets, _ask_teacher(teacher, teacher_texts, emotions)])
        description += f" and {len(teacher_texts):,} labelled by a {teacher.kind} teacher"
    architecture = network_class(settings.kind)
    with seeded_weights(settings.training.seed):
        network = architecture.untrained(settings.network, len(emotions), texts)
    if isinstance(teacher, NeuralClassifier) and (vectors := teacher.network.token_vectors()):
        network.adopt_vectors(*vectors)
    classifier = NeuralClassifier(settings, emotions, description, network)
    accuracy = (lambda: score(classifier, *valid).accuracy) if valid else None
    fit(network, texts, targets, settings.training, accuracy)
    return classifier


def _teacher_texts(
    files: Sequence[FilePath], train: list[str], held_out: set[str], settings: ClassifierSettings
) -> list[str]:
    """Returns a random sample of the distinct texts that are not `held_out`."""
    found = (row.text for file in files for row in read_distinct(file)) if files else train
    texts = [text for text in dict.fromkeys(found) if text not in held_out]
    if not texts:
        raise UserError("there is no text for the teacher to label, outside valid and test.")
    order = np.random.default_rng(settings.training.seed).permutation(len(texts))
    return [texts[row] for row in order[: settings.training.teacher_texts]]


def _ask_teacher(teacher: Classifier, texts: Sequence[str], emotions: list[str]) -> np.ndarray:
    if set(teacher.emotions) != set(emotions):
        raise UserError(
            f"the teacher knows {', '.join(teacher.emotions)}, "
            f"but the data has {', '.join(emotions)}."
        )
    parts = []
    for start in range(0, len(texts), _TEACHER_CHUNK):
        print(f"teacher: {start:,} of {len(texts):,} texts labelled", file=sys.stderr)
        parts.append(teacher.probabilities(texts[start : start + _TEACHER_CHUNK]))
    return np.concatenate(parts)[:, [teacher.emotions.index(name) for name in emotions]]
