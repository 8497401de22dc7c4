"""The fast classifier: a bidirectional LSTM beside a linear model of n-grams."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
import tensorflow_text

from keras_tgeacm.labelling.network import EmotionNetwork, clipped_tensor
from keras_tgeacm.labelling.settings import BiLSTMSettings
from keras_tgeacm.text.normalization import normalize

# A unit is a Latin word or any other single character, so no segmenter is needed.
_UNIT = r"[\p{Latin}0-9]+|\S"
_ORDERS = 3
_KEY_RANGE = 2**62
_COUNTING_BATCH = 4096
_COUNTED_TEXTS = 300_000
_ADOPTED_DEVIATION = 0.25


class BiLSTM(EmotionNetwork):
    """An ensemble of two models over the 1-, 2- and 3-grams that end at each unit of a text.

    One sums their embeddings and max-pools a bidirectional LSTM. The other is linear in their
    TF-IDF vector. N-grams are numbered by frequency from 1; number 0 is any other.
    """

    prediction_batch_size = 256

    def __init__(self, settings: BiLSTMSettings, classes: int, ngrams: int) -> None:
        super().__init__(learned={"ngrams": ngrams})
        self.max_units, self.linear_scale = settings.max_units, settings.linear_scale
        self.embedded = min(settings.embedded_ngrams, ngrams)
        self.sorted_keys = self._constant("sorted_keys", ngrams, "int64")
        self.number_of_key = self._constant("number_of_key", ngrams, "int64")
        self.idf = self._constant("idf", ngrams + 1, "float32")
        self.embeddings = self.add_weight(
            (self.embedded + 1, settings.embedding_size),
            keras.initializers.RandomNormal(stddev=0.05),
            name="embeddings",
        )
        self.linear = self.add_weight((ngrams + 1, classes), "zeros", name="linear")
        self.linear_bias = self.add_weight((classes,), "zeros", name="linear_bias")
        self.ngram_dropout = keras.layers.Dropout(settings.ngram_dropout)
        self.dropout = keras.layers.Dropout(settings.dropout)
        self.lstm = keras.layers.Bidirectional(
            keras.layers.LSTM(settings.hidden_size, return_sequences=True)
        )
        self.lstm.build((None, None, settings.embedding_size))
        self.head = keras.layers.Dense(classes)
        self.head.build((None, 2 * settings.hidden_size))
        self.built = True

    @classmethod
    def untrained(cls, settings: BiLSTMSettings, classes: int, texts: Sequence[str]) -> BiLSTM:
        sample = texts[:: -(-len(texts) // _COUNTED_TEXTS)]
        found = []
        for start in range(0, len(sample), _COUNTING_BATCH):
            batch = clipped_tensor(sample[start : start + _COUNTING_BATCH])
            keys, mask = ngram_keys(batch, settings.max_units)
            found.append(keys.numpy()[mask.numpy()].ravel())
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        kept = np.argsort(-counts, kind="stable")[: settings.ngrams]
        kept = kept[: max(1, np.count_nonzero(counts[kept] > 1))]
        network = cls(settings, classes, len(kept))
        network.sorted_keys.assign(np.sort(keys[kept]))
        network.number_of_key.assign(np.argsort(keys[kept]) + 1)
        network.idf.assign(np.append(0, np.log1p(len(sample) / counts[kept])))
        return network

    def adopt_vectors(self, tokens: list[str], vectors: np.ndarray) -> None:
        """Embeds each unit that is one of `tokens` as the principal components of its vector."""
        numbers, mask = (part.numpy() for part in self.features(clipped_tensor(tokens)))
        rows = numbers[:, 0, 0]
        usable = (mask.sum(axis=1) == 2) & (rows > 0) & (rows <= self.embedded)
        if usable.sum() < 2:
            return
        from sklearn.decomposition import PCA  # Slow to import, and only distillation needs it.

        table = self.embeddings.numpy()
        components = min(table.shape[1], *vectors[usable].shape)
        reduced = PCA(components, svd_solver="full").fit_transform(vectors[usable])
        table[rows[usable], : reduced.shape[1]] = reduced * _ADOPTED_DEVIATION / reduced.std()
        self.embeddings.assign(table)

    def features(self, texts: Any) -> tuple[Any, Any]:
        """Returns n-gram numbers `[batch, units, 3]` and the mask of real units."""
        keys, mask = ngram_keys(texts, self.max_units)
        flat, known = tf.reshape(keys, [-1]), self.sorted_keys.value
        place = tf.minimum(tf.searchsorted(known, flat), known.shape[0] - 1)
        numbers = tf.where(
            tf.gather(known, place) == flat, tf.gather(self.number_of_key.value, place), 0
        )
        numbers = tf.reshape(tf.cast(numbers, tf.int32), tf.shape(keys))
        return tf.where(mask[..., None], numbers, 0), mask

    def call(self, features: tuple[Any, Any], training: bool = False) -> Any:
        numbers, mask = features
        kept = self.ngram_dropout(tf.cast(numbers > 0, tf.float32), training=training)

        embedded = numbers <= self.embedded
        vectors = tf.gather(self.embeddings.value, tf.where(embedded, numbers, 0))
        inputs = tf.reduce_sum(vectors * tf.where(embedded, kept, 0.0)[..., None], axis=2)
        states = self.lstm(self.dropout(inputs, training=training), mask=mask)
        pooled = tf.reduce_max(tf.where(mask[..., None], states, -1.0), axis=1)
        recurrent = self.head(self.dropout(pooled, training=training))

        idf = tf.gather(self.idf.value, numbers)
        weights = self.linear_scale * kept * tf.math.l2_normalize(idf, axis=[1, 2])
        votes = tf.gather(self.linear.value, numbers) * weights[..., None]
        return tf.stack([recurrent, tf.reduce_sum(votes, axis=[1, 2]) + self.linear_bias], axis=1)

    def _constant(self, name: str, size: int, dtype: str) -> keras.Variable:
        return self.add_weight((size,), "zeros", dtype, trainable=False, name=name)


def ngram_keys(texts: Any, max_units: int) -> tuple[Any, Any]:
    """Returns hashes `[batch, units, 3]` of the n-grams ending at each unit, and the units' mask.

    Every text gets a closing unit, so none is empty. Spaces, case and full-width forms are ignored.
    """
    ragged = tensorflow_text.regex_split(normalize(texts), _UNIT + r"|\s", _UNIT)[:, :max_units]
    ragged = tf.concat([ragged, tf.fill([tf.shape(texts)[0], 1], "</s>")], axis=1)
    units, mask = ragged.to_tensor(), tf.sequence_mask(ragged.row_lengths())
    ngrams = [units]
    for _ in range(1, _ORDERS):
        before = tf.pad(ngrams[-1][:, :-1], [[0, 0], [1, 0]], constant_values="<s>")
        ngrams.append(tf.strings.join([before, units], " "))
    return tf.strings.to_hash_bucket_fast(tf.stack(ngrams, axis=-1), _KEY_RANGE), mask
