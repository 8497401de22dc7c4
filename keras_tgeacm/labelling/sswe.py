"""Sentiment-specific word embeddings: the unified model of Tang et al. (2014)."""

import sys
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.numbered_corpus import NumberedCorpus
from keras_tgeacm.labelling.word_table import WordTable
from keras_tgeacm.layers.block import seeded_weights

_HIDDEN = 20
_LEARNING_RATE = 0.1
_INITIAL_ACCUMULATOR = 0.1
_MAX_BATCH = 1024
_MIN_STEPS = 100


class SSWE(keras.Model):
    """Scores a window of three word vectors twice: for fluency, and for sentiment."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.hidden = keras.layers.Dense(_HIDDEN, activation="hard_tanh")
        self.scores = keras.layers.Dense(2, use_bias=False)  # A bias cancels out of a margin.
        self.hidden.build((None, 3 * size))
        self.scores.build((None, _HIDDEN))
        self.built = True

    def call(self, windows: Any) -> Any:
        """Maps `[batch, 3 * size]` to `[batch, 2]`."""
        return self.scores(self.hidden(windows))

    def hinge_loss(self, vectors: Any, polarities: Any, polarity_weight: float) -> Any:
        """Returns the summed loss of `[left, centre, right, random]` vectors, `[batch, 4, size]`.

        The true window must outscore the one with the random centre by 1 in fluency, and by 1
        in the direction of its text's polarity. A neutral text has only the first term.
        """
        left, centre, right, random = tf.unstack(vectors, 4, axis=1)
        true, corrupted = (self(tf.concat([left, word, right], 1)) for word in (centre, random))
        language, sentiment = tf.unstack(true - corrupted, 2, axis=1)
        return tf.reduce_sum(
            (1 - polarity_weight) * tf.nn.relu(1 - language)
            + polarity_weight * tf.abs(polarities) * tf.nn.relu(1 - polarities * sentiment)
        )


def train_sswe(
    corpus: NumberedCorpus, size: int, epochs: int, polarity_weight: float, seed: int
) -> np.ndarray:
    """Returns the vectors of `corpus.words`, trained with AdaGrad."""
    if polarity_weight > 0 and not {-1, 1} <= set(np.unique(corpus.polarities).tolist()):
        raise UserError(
            "SSWE needs texts labelled with pleasant emotions and texts with unpleasant ones. "
            "Label the corpus with `tgeacm prepare`, or train word2vec."
        )
    rng = np.random.default_rng(seed)
    words = len(corpus.words)
    # After the words come a row for rare words and one for the edge of a text.
    initial = rng.uniform(-0.01, 0.01, (words + 2, size))
    table = WordTable(initial, _LEARNING_RATE, _INITIAL_ACCUMULATOR)
    with seeded_weights(seed):
        step = _train_step(SSWE(size), table, polarity_weight)
    tokens = np.append(np.insert(corpus.tokens, _starts(corpus.lengths), words + 1), words + 1)
    polarities = np.repeat(corpus.polarities, corpus.lengths + 1)
    centres = np.flatnonzero(tokens < words)
    batches = min(len(centres), max(_MIN_STEPS, len(centres) // _MAX_BATCH))
    for epoch in range(1, epochs + 1):
        rng.shuffle(centres)
        total = 0.0
        for batch in np.array_split(centres, batches):
            random = rng.integers(words, size=len(batch))
            numbers = np.stack([tokens[batch - 1], tokens[batch], tokens[batch + 1], random], 1)
            total += float(step(numbers.astype(np.int32), polarities[batch].astype(np.float32)))
        print(f"epoch {epoch}/{epochs}: loss {total / len(centres):.3f}", file=sys.stderr)
    return table.vectors.numpy()[:words]


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths


def _train_step(
    network: SSWE, table: WordTable, polarity_weight: float
) -> Callable[[Any, Any], Any]:
    weights = network.trainable_variables
    optimizer = keras.optimizers.Adagrad(_LEARNING_RATE, _INITIAL_ACCUMULATOR)
    optimizer.build(weights)

    @tf.function(
        input_signature=[tf.TensorSpec([None, 4], tf.int32), tf.TensorSpec([None])], autograph=False
    )
    def step(numbers: Any, polarities: Any) -> Any:
        vectors = table.lookup(numbers)
        with tf.GradientTape() as tape:
            tape.watch(vectors)
            loss = network.hinge_loss(vectors, polarities, polarity_weight)
        vector_gradient, *gradients = tape.gradient(loss, [vectors, *weights])
        optimizer.apply(gradients, weights)
        table.update(numbers, vector_gradient)
        return loss

    return step
