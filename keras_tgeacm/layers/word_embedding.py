"""A table of word vectors."""

import logging
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.block import Block
from keras_tgeacm.text.word_vectors import load_vectors

_SPREAD = 0.1


class WordEmbedding(Block):
    def __init__(self, words: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        limit = _SPREAD * 3**0.5
        self.table = self.weight(
            "table", (words, units), keras.initializers.RandomUniform(-limit, limit)
        )

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        # Reading through the Keras variable would copy the whole table after a sparse update.
        return self.computed(tf.gather(self.table.value, ids))

    def load(self, path: str, words: Sequence[str]) -> None:
        """Starts the rows of `words` from a word2vec file, scaled like the other rows."""
        vectors = load_vectors(path, words)
        if vectors.matrix.shape[1] != self.table.shape[1]:
            raise UserError(
                f"{path} has {vectors.matrix.shape[1]} dimensions, "
                f"but model.embedding_units is {self.table.shape[1]}"
            )
        if not vectors.found.any():
            raise UserError(f"{path} has a vector for no word of the vocabulary")
        scale = _SPREAD / max(float(vectors.matrix[vectors.found].std()), 1e-12)
        found = vectors.found[:, None]
        self.table.assign(np.where(found, vectors.matrix * scale, self.table.numpy()))
        logging.getLogger(__name__).info(
            "%s covers %.1f%% of the vocabulary.", path, 100 * vectors.coverage
        )
