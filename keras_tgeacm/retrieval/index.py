"""The stored replies as the graph searches them: dense keys beside inverted indexes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.layers.block import IMPOSSIBLE
from keras_tgeacm.retrieval.entries import Entries
from keras_tgeacm.retrieval.ngrams import Bags, spans
from keras_tgeacm.text.tokenizer import as_tensor

# Commoner n-grams are left out of the inverted index: they are nine tenths of its work.
_MOST_POSTINGS, _MOST_POSTINGS_SHARE = 1500, 0.01
# A stored post with nearly the same wording decides the vote, also if it was added after training.
_SAME_POST, _SAME_POST_FROM = 60.0, 0.5


class Query(NamedTuple):
    """One conversation. An n-gram comes once for each turn that has it."""

    vector: tf.Tensor
    """Scaled, so that its product with a reply's vector is a logit."""
    ngrams: tf.Tensor
    weights: tf.Tensor
    post_tfidf: tf.Tensor
    """Zero for the n-grams of earlier turns."""
    said: tf.Tensor
    """The fingerprints of all earlier turns, also of those that the encoder does not read."""


class ReplyIndex:
    """Its variables change size, so graphs that were traced stay valid when the store is edited.

    Variables also keep the index out of an export's graph, which may not exceed 2 GB.
    """

    def __init__(self, units: int, emotions: int) -> None:
        inverted = ("reply_ids", "reply_rows", "post_ids", "post_rows")
        layout: dict[tf.DType, dict[str, list[int]]] = {
            tf.string: {"responses": [], "posts": []},
            tf.float32: {"keys": [units], "emotions": [emotions], "bias": []}
            | {"reply_values": [2], "post_values": [1]},
            tf.int32: {name: [] for name in ("offsets", "ngrams", "sorter", *inverted)},
            tf.int64: {"fingerprints": [], "sorted_fingerprints": []},
        }
        self.variables = {
            name: free_variable(tf.zeros([0, *shape], dtype), [None, *shape])
            for dtype, shapes in layout.items()
            for name, shape in shapes.items()
        }

    def __getitem__(self, name: str) -> tf.Tensor:
        # One gather from the variable itself would make every later read copy it.
        return self.variables[name].read_value()

    def assign(self, pairs: Sequence[Pair], entries: Entries) -> None:
        replies = _inverted(
            "reply", entries.lengths, entries.ngrams, entries.weights, entries.leaning
        )
        posts = _inverted("post", entries.post_lengths, entries.post_ngrams, entries.post_tfidf)
        sorter = np.argsort(entries.fingerprints, kind="stable")
        values = {
            "responses": as_tensor(pair.response for pair in pairs),
            "posts": as_tensor(pair.post for pair in pairs),
            "keys": entries.keys,
            "emotions": entries.emotions,
            "offsets": np.concatenate([[0], np.cumsum(entries.lengths)]),
            "ngrams": entries.ngrams,
            **replies,
            **posts,
            # A conversation that has a borrowed n-gram gives its cost back.
            "bias": -np.bincount(replies["reply_rows"], replies["reply_values"][:, 1], len(pairs)),
            "fingerprints": entries.fingerprints,
            "sorted_fingerprints": entries.fingerprints[sorter],
            "sorter": sorter,
        }
        for name, variable in self.variables.items():
            variable.assign(tf.cast(values[name], variable.dtype))

    def rough_scores(self, query: Query) -> tf.Tensor:
        """Scores every stored reply for one conversation."""
        distinct, places = tf.unique(query.ngrams)
        weights = tf.math.unsorted_segment_sum(query.weights, places, tf.size(distinct))
        in_post = query.post_tfidf > 0
        lexical = self._sums("reply", distinct, tf.stack([weights, tf.ones_like(weights)], axis=1))
        sameness = self._sums("post", query.ngrams[in_post], query.post_tfidf[in_post][:, None])
        scores = self.products("keys", query.vector) + self["bias"] + lexical
        scores += _SAME_POST * tf.nn.relu(sameness - _SAME_POST_FROM)
        said = _matches(self["sorted_fingerprints"], tf.unique(query.said).y)[0]
        repeats = tf.gather(self["sorter"], said)
        return tf.tensor_scatter_nd_update(
            scores, repeats[:, None], tf.fill(tf.shape(repeats), IMPOSSIBLE)
        )

    def bags(self, rows: tf.Tensor) -> Bags:
        """Returns the n-grams of some stored replies."""
        offsets = self["offsets"]
        places, owners = spans(tf.gather(offsets, rows), tf.gather(offsets, rows + 1))
        return Bags(tf.gather(self["ngrams"], places), owners, tf.size(rows))

    def products(self, name: str, vector: tf.Tensor) -> tf.Tensor:
        """Multiplies each stored reply's `keys` or `emotions` by `vector`."""
        return tf.matmul(vector[None], self[name], transpose_b=True)[0]  # Faster than `matvec`.

    def _sums(self, side: str, ngrams: tf.Tensor, factors: tf.Tensor) -> tf.Tensor:
        """For each stored pair, the sum of `factors` times values over the n-grams that it has."""
        found, sought = _matches(self[f"{side}_ids"], ngrams)
        gains = tf.gather(self[f"{side}_values"], found) * tf.gather(factors, sought)
        rows, count = tf.gather(self[f"{side}_rows"], found), tf.size(self["bias"])
        return tf.math.unsorted_segment_sum(tf.reduce_sum(gains, axis=1), rows, count)


def free_variable(value: Any, shape: Sequence[int | None]) -> tf.Variable:
    """Returns a variable on the CPU that is no Keras weight."""
    with tf.device("CPU"):
        return tf.Variable(value, trainable=False, shape=tf.TensorShape(shape))


def _inverted(
    side: str, lengths: np.ndarray, ngrams: np.ndarray, *values: np.ndarray
) -> dict[str, np.ndarray]:
    """The rarer n-grams in order, each with its pair's row and its values."""
    _, places, counts = (part.numpy() for part in tf.unique_with_counts(ngrams))
    is_rare = counts <= max(_MOST_POSTINGS, _MOST_POSTINGS_SHARE * len(lengths))
    kept = np.flatnonzero(is_rare[places])
    kept = kept[np.argsort(ngrams[kept], kind="stable")]
    return {
        f"{side}_ids": ngrams[kept],
        f"{side}_rows": np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[kept],
        f"{side}_values": np.stack([column[kept] for column in values], axis=1),
    }


def _matches(ordered: tf.Tensor, sought: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The places in `ordered` that hold a sought value, and which value each holds."""
    return spans(*(tf.searchsorted(ordered, sought, side) for side in ("left", "right")))
