"""Labels Chinese and English in the article's six emotions, with no data from the user."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml
from scipy.special import softmax

from keras_tgeacm.corpus.emotions import SIX
from keras_tgeacm.corpus.weak_labels import LexiconLabeller
from keras_tgeacm.labelling.base import Classifier, soft_targets
from keras_tgeacm.labelling.examples import Examples
from keras_tgeacm.labelling.sentence_encoder import MAX_CHARACTERS, SentenceEncoder

FOLDER = Path(__file__).parent
HEAD = FOLDER / "head.npy"
"""`[features + 1, emotions]`: the head's kernel, then its bias."""

# The last layer holds the meaning; earlier ones keep the wording and punctuation.
_LAYERS = [0, 4, 8, 12]
_CUE_WEIGHT = 1.5
_L2_PENALTY = 1000.0
_CHUNK_TEXTS = 16_384


class AutoClassifier(Classifier):
    """A linear head on a frozen sentence encoder, plus a vote by cue words."""

    kind = "auto"
    description = "auto classifier: a sentence encoder and a head fitted on model-written examples"

    def __init__(self) -> None:
        self.emotions = list(SIX)
        self.encoder = SentenceEncoder()
        self.head = np.load(HEAD)
        cues = yaml.safe_load((FOLDER / "cues.yaml").read_bytes())
        self.cues = LexiconLabeller({word: name for name in cues for word in cues[name].split()})

    def _probabilities(self, texts: list[str]) -> np.ndarray:
        logits = np.concatenate(
            [
                _features(self.encoder, chunk) @ self.head[:-1] + self.head[-1]
                for chunk in itertools.batched(texts, _CHUNK_TEXTS, strict=False)
            ]
        )
        cued = self.cues.label([text[:MAX_CHARACTERS] for text in texts])
        return softmax(logits + _CUE_WEIGHT * soft_targets(cued, self.emotions), axis=1)


def read_examples() -> Examples:
    """Returns the shipped examples. A file is named `EMOTION.LANGUAGE.txt`."""
    examples = Examples([], [])
    for file in sorted(FOLDER.glob("examples/*.txt")):
        texts = file.read_text(encoding="utf-8").splitlines()
        examples.texts.extend(texts)
        examples.labels.extend([(file.name.partition(".")[0],)] * len(texts))
    return examples


def fit_head(encoder: SentenceEncoder) -> np.ndarray:
    """Fits a logistic regression to the examples, and returns it in the layout of `HEAD`."""
    from sklearn.linear_model import LogisticRegression

    texts, labels = read_examples()
    features = _features(encoder, texts)
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    model = LogisticRegression(alpha=_L2_PENALTY, class_weight="balanced", max_iter=1000)
    model.fit((features - mean) / deviation, [SIX.index(label[0]) for label in labels])
    kernel = (model.coef_ / deviation).T
    return np.vstack([kernel, model.intercept_ - mean @ kernel]).astype(np.float32)


def _features(encoder: SentenceEncoder, texts: Sequence[str]) -> np.ndarray:
    return encoder.layer_means(texts, _LAYERS).reshape(len(texts), -1)
