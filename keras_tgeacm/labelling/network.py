"""The base class of the neural classifiers: strings in, logits out."""

from collections.abc import Iterable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.text.batches import batches_by_length
from keras_tgeacm.text.normalization import MAX_TEXT_BYTES
from keras_tgeacm.text.tokenizer import as_tensor


class EmotionNetwork(keras.Model):
    """A network in two parts: `features`, which training never changes, and `call`.

    `call` returns logits `[batch, members, emotions]`. Each member has its own loss, and they
    predict by their mean. `learned` is the JSON that the constructor needs, beside the
    settings, to rebuild it.
    """

    prediction_batch_size: int

    def __init__(self, learned: dict[str, Any]) -> None:
        super().__init__(autocast=False)
        # Bypasses Keras's attribute tracking, which would wrap and walk a whole vocabulary.
        object.__setattr__(self, "learned", learned)
        strings = [tf.TensorSpec([None], tf.string)]
        self.compiled_features = tf.function(
            self.features, input_signature=strings, autograph=False
        )
        self._compiled_probabilities = tf.function(
            self.frozen_probabilities, input_signature=strings, autograph=False
        )

    @classmethod
    def untrained(cls, settings: Any, classes: int, texts: Sequence[str]) -> EmotionNetwork:
        """Returns a network ready to learn `classes` emotions from `texts`."""
        raise NotImplementedError

    def features(self, texts: Any) -> Any:
        """Maps strings `[batch]` to the tensors that `call` takes."""
        raise NotImplementedError

    def token_vectors(self) -> tuple[list[str], np.ndarray] | None:
        """Returns pretrained tokens and their embeddings for a student, if there are any."""
        return None

    def adopt_vectors(self, tokens: list[str], vectors: np.ndarray) -> None:
        """Initialises embeddings from a teacher's `token_vectors`. By default, does nothing."""

    def frozen_probabilities(self, texts: Any) -> Any:
        """Maps strings `[batch]` to `[batch, emotions]`, in graph operations, with no gradient."""
        logits = self(self.compiled_features(texts), training=False)
        return tf.stop_gradient(tf.nn.softmax(tf.reduce_mean(logits, axis=1)))

    def predict_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Returns the probabilities of one or more texts, which it batches by length."""
        batches = batches_by_length([len(text) for text in texts], self.prediction_batch_size)
        parts = [
            self._compiled_probabilities(clipped_tensor(texts[row] for row in rows))
            for rows in batches
        ]
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))]


def clipped_tensor(texts: Iterable[str]) -> Any:
    """Returns a string tensor of as much of each text as a network reads."""
    return as_tensor(text[:MAX_TEXT_BYTES] for text in texts)
