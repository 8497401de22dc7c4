"""Macro-F1 and speed of the `auto` classifier on labelled Chinese sentences and DailyDialog.

Usage: python tools/auto_labels.py SENTENCES DAILYDIALOG [valid|test]
"""

import random
import sys
import time
from collections import defaultdict
from pathlib import Path

from sklearn.metrics import accuracy_score, f1_score
from sklearn.utils.class_weight import compute_sample_weight

from keras_tgeacm.labelling.classifier import Classifier, load_classifier
from keras_tgeacm.labelling.examples import Examples, read_examples, split_file
from keras_tgeacm.runtime import import_tensorflow_quietly

SHARED_CLASSES = {"0": "other", "1": "angry", "2": "disgust", "4": "happy", "5": "sad"}
MOST_PER_CLASS = 400


def dailydialog_sample(folder: Path, split: str) -> Examples:
    """Returns a seeded sample of the utterances of each class that is one of the six."""
    name = "validation" if split == "valid" else split
    dialogues, emotions = (
        (folder / name / f"{stem}_{name}.txt").read_text(encoding="utf-8").splitlines()
        for stem in ("dialogues", "dialogues_emotion")
    )
    by_class = defaultdict(list)
    for dialogue, numbers in zip(dialogues, emotions, strict=True):
        for text, number in zip(dialogue.split("__eou__")[:-1], numbers.split(), strict=True):
            by_class[number].append(text.strip())
    sample, rng = Examples([], []), random.Random(0)
    for number, emotion in SHARED_CLASSES.items():
        texts = rng.sample(by_class[number], min(MOST_PER_CLASS, len(by_class[number])))
        sample.texts.extend(texts)
        sample.labels.extend([(emotion,)] * len(texts))
    return sample


def report(name: str, classifier: Classifier, examples: Examples, balanced: bool) -> None:
    """Prints the scores. A predicted class that the data lacks counts as a mistake."""
    start = time.perf_counter()
    predicted = [label[0] for label in classifier.label(examples.texts)]
    speed = len(predicted) / (time.perf_counter() - start)
    truth = [label[0] for label in examples.labels]
    weights = compute_sample_weight("balanced" if balanced else None, truth)
    classes = sorted(set(truth))
    f1 = f1_score(truth, predicted, labels=classes, average=None, sample_weight=weights)
    accuracy = accuracy_score(truth, predicted, sample_weight=weights)
    print(f"{name}: macro-F1 {f1.mean():.3f}, accuracy {accuracy:.3f}, {speed:,.0f} texts/s")
    for emotion, value in zip(classes, f1, strict=True):
        print(f"  F1 {value:.3f}  {emotion} ({truth.count(emotion):,} texts)")


def main(sentences: str, dailydialog: str, split: str = "valid") -> None:
    import_tensorflow_quietly(one_dnn=True)
    classifier = load_classifier("auto")
    classifier.label(["warm up"])
    report("sentences", classifier, read_examples(split_file(sentences, split)), balanced=False)
    report("DailyDialog", classifier, dailydialog_sample(Path(dailydialog), split), balanced=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
