"""Loads a classifier of any kind, importing only the libraries that its kind needs."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from keras_tgeacm.config.validation import validate
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.base import FORMAT, RECORD, Classifier, TrainedClassifier
from keras_tgeacm.labelling.lexicon import LexiconClassifier
from keras_tgeacm.labelling.settings import ClassifierSettings
from keras_tgeacm.text.files import FilePath

if TYPE_CHECKING:
    from keras_tgeacm.labelling.bert import Bert
    from keras_tgeacm.labelling.bilstm import BiLSTM
    from keras_tgeacm.labelling.network import EmotionNetwork

__all__ = ["Classifier", "NeuralClassifier", "load_classifier", "network_class"]


class NeuralClassifier(TrainedClassifier):
    """A classifier that runs a BiLSTM or a BERT."""

    WEIGHTS = "network.weights.h5"

    def __init__(
        self,
        settings: ClassifierSettings,
        emotions: list[str],
        description: str,
        network: EmotionNetwork,
    ) -> None:
        super().__init__(settings, emotions, description)
        self.network = network

    def graph_probabilities(self, texts: Any) -> Any:
        """Returns `probabilities` of a string tensor `[batch]`, for use inside a `tf.function`."""
        return self.network.frozen_probabilities(texts)

    def _probabilities(self, texts: list[str]) -> np.ndarray:
        return self.network.predict_texts(texts)

    def _save_learned(self, folder: Path) -> dict[str, Any]:
        self.network.save_weights(folder / self.WEIGHTS)
        return self.network.learned


def network_class(kind: str) -> type[Bert | BiLSTM]:
    """Imports and returns the network of `kind`. Only BERT needs the keras-hub extra."""
    if kind == "bert":
        from keras_tgeacm.labelling.bert import Bert

        return Bert
    from keras_tgeacm.labelling.bilstm import BiLSTM

    return BiLSTM


def load_classifier(path: FilePath) -> Classifier:
    """Loads a folder written by `tgeacm classifier train`, or the built-in classifier `auto`.

    Nothing in a folder is run as code. A trained classifier in a folder named `auto` comes first.
    """
    folder = Path(path)
    if os.fspath(path) == "auto" and not (folder / RECORD).is_file():
        from keras_tgeacm.labelling.auto.classifier import AutoClassifier

        return AutoClassifier()
    if not (folder / RECORD).is_file():
        raise UserError(
            f"{folder} is not a classifier: it has no {RECORD}. "
            "Make one with `tgeacm classifier train`, or use `auto`."
        )
    try:
        return _restore(folder, json.loads((folder / RECORD).read_bytes()))
    except UserError:
        raise
    except (KeyError, TypeError, ValueError, OSError) as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise UserError(f"the classifier in {folder} is damaged ({cause}).") from error


def _restore(folder: Path, record: dict[str, Any]) -> Classifier:
    record = FORMAT.upgraded(record, record["format_version"], folder)
    settings = validate(ClassifierSettings, record["settings"])
    emotions, description, learned = record["emotions"], record["description"], record["learned"]
    if settings.kind == "lexicon":
        return LexiconClassifier(settings, emotions, description, **learned)
    from keras_tgeacm.layers.block import seeded_weights

    architecture = network_class(settings.kind)
    with seeded_weights(0):
        network = architecture(settings.network, len(emotions), **learned)
    network.load_weights(folder / NeuralClassifier.WEIGHTS)
    return NeuralClassifier(settings, emotions, description, network)
