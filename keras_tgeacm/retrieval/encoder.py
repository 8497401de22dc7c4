"""The dual encoder: dense vectors and learned lexical weights for conversations and replies."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.retrieval.ngrams import KINDS, Bags
from keras_tgeacm.retrieval.vocabulary import Lookup, NgramVocabulary

_POST, _CONTEXT, _REPLY = _SIDES = range(3)
_OWN_WEIGHT_SHARE = 0.3  # Slows an n-gram's own weight, which would learn its few examples.


class Encoded(NamedTuple):
    """A dense score is the product of two `vectors`; a lexical one, of shared n-grams' weights."""

    vectors: tf.Tensor
    """`[count, units]`, of length one or zero."""
    bags: Bags
    weights: tf.Tensor
    lookup: Lookup


class DualEncoder(Block):
    """Both sides share one table of n-gram vectors, and sum it over each text.

    A conversation is `1 + context_turns` texts, newest first. Each turn is weighed by its role:
    how far back it is, and whether it is the oldest, which in a thread names the topic.
    """

    def __init__(self, ngrams: int, units: int, context_turns: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.turns = units, 1 + context_turns
        roles = 1 + 2 * context_turns
        self.vocabulary = NgramVocabulary(ngrams)
        self.embedding = WordEmbedding(self.vocabulary.rows, units)
        self.post_projection = Linear(units, units, False, initializer="identity")
        self.context_projection = Linear(units, units, False, initializer="identity")
        self.reply_projection = Linear(units, units, False, initializer="identity")
        self.gates = self.weight("gates", (roles, units), "ones")
        self.log_scale = self.weight("log_scale", (), keras.initializers.Constant(2.3))
        # A lexical weight is rarity * exp(shared + own + role) / (the text's norm) ** exponent.
        self.shared_weights = Linear(3 * len(KINDS), len(_SIDES), initializer="zeros")
        self.own_weights = self.weight("own_weights", (self.vocabulary.rows, len(_SIDES)), "zeros")
        self.role_weights = self.weight("role_weights", (roles,), keras.initializers.Constant(1.5))
        self.exponents = self.weight("exponents", (len(_SIDES),), keras.initializers.Constant(0.35))

    @property
    def scale(self) -> tf.Tensor:
        """What turns the cosine of two vectors into a logit."""
        return tf.exp(self.log_scale)

    def replies(self, bags: Bags, kept: tf.Tensor | bool = True) -> Encoded:
        """Encodes replies. Dropout leaves the n-grams that are not `kept` out of the vectors."""
        lookup = self.vocabulary(bags.ids)
        vectors = self.reply_projection(self.text_vectors(bags, lookup, kept))
        weights = self._lexical_weights(bags, lookup, tf.fill([bags.count], _REPLY))
        return Encoded(_unit(vectors), bags, weights, lookup)

    def conversations(self, turns: Bags, kept: tf.Tensor | bool = True) -> Encoded:
        """Encodes conversations from their turns. An n-gram comes once for each turn it is in."""
        lookup = self.vocabulary(turns.ids)
        is_said = tf.reshape(turns.sums(tf.ones_like(turns.ids)) > 0, [-1, self.turns])
        vectors = self.joined(self.text_vectors(turns, lookup, kept), is_said)
        roles = tf.reshape(self._roles(is_said), [-1])
        weights = self._lexical_weights(turns, lookup, tf.minimum(roles, _CONTEXT))
        weights *= turns.spread(tf.exp(_selected(self.role_weights, roles)))
        bags = Bags(turns.ids, turns.texts // self.turns, turns.count // self.turns)
        return Encoded(vectors, bags, weights, lookup)

    def text_vectors(self, bags: Bags, lookup: Lookup, kept: tf.Tensor | bool = True) -> tf.Tensor:
        """`[texts, units]`: the direction of the sum of each text's known n-grams."""
        kept = lookup.spread(lookup.rows < self.vocabulary.size) & kept
        return _unit(summed(self.embedding(lookup.rows), bags, lookup, kept))

    def joined(self, text_vectors: tf.Tensor, is_said: tf.Tensor) -> tf.Tensor:
        """Turns `[batch * turns, units]` and a `[batch, turns]` mask into `[batch, units]`."""
        gated = tf.reshape(text_vectors, [-1, self.turns, self.units])
        gated *= _selected(self.gates, self._roles(is_said))
        context = self.context_projection(tf.reduce_sum(gated[:, 1:], axis=1))
        return _unit(self.post_projection(gated[:, 0]) + context)

    def _roles(self, is_said: tf.Tensor) -> tf.Tensor:
        distances = tf.range(self.turns)
        is_oldest = ~tf.pad(is_said[:, 1:], [[0, 0], [0, 1]]) & (distances > 0)
        return distances + tf.cast(is_oldest, tf.int32) * (self.turns - 1)

    def _lexical_weights(self, bags: Bags, lookup: Lookup, sides: tf.Tensor) -> tf.Tensor:
        rarity = tf.gather(self.vocabulary.rarity.value, lookup.rows)[:, None]
        kinds = tf.one_hot(self.vocabulary.kinds(lookup.rows), len(KINDS))
        traits = tf.concat([kinds, kinds * (rarity - 1), kinds * tf.square(rarity - 1)], axis=1)
        own = _OWN_WEIGHT_SHARE * tf.gather(self.own_weights.value, lookup.rows)
        by_side = tf.reshape(rarity * tf.exp(self.shared_weights(traits) + own), [-1])
        weights = tf.gather(by_side, lookup.places * len(_SIDES) + bags.spread(sides))
        norms = bags.sums(lookup.spread(tf.square(rarity[:, 0]))) + 4
        return weights * bags.spread(tf.exp(-_selected(self.exponents, sides) * tf.math.log(norms)))


def summed(rows: tf.Tensor, bags: Bags, lookup: Lookup, kept: tf.Tensor) -> tf.Tensor:
    """Adds up, for each text, the vectors in `rows` of its n-grams that are `kept`."""
    chosen = tf.where(kept)[:, 0]
    places, texts = tf.gather(lookup.places, chosen), tf.gather(bags.texts, chosen)
    return tf.sparse.segment_sum(rows, places, texts, num_segments=bags.count)


def lexical_scores(conversations: Encoded, replies: Encoded) -> tf.Tensor:
    """`[conversations, replies]`. Only the n-grams that both sides have are multiplied out."""
    places = tf.unique(tf.concat([replies.bags.ids, conversations.bags.ids], 0)).idx
    replied, asked = places[: tf.size(replies.bags.ids)], places[tf.size(replies.bags.ids) :]
    distinct, count = tf.reduce_max(tf.pad(replied, [[0, 1]])) + 1, conversations.bags.count
    is_asked = tf.math.unsorted_segment_sum(
        tf.ones_like(asked), tf.minimum(asked, distinct), distinct + 1
    )
    is_asked = tf.minimum(is_asked[:-1], 1)
    # Column 0 takes the n-grams of one side alone, and is never read.
    columns = tf.pad(tf.cumsum(is_asked) * is_asked, [[0, 1]])
    width = tf.reduce_sum(is_asked) + 1
    cells = tf.gather(columns, tf.minimum(asked, distinct)) * count + conversations.bags.texts
    table = tf.math.unsorted_segment_sum(conversations.weights, cells, width * count)
    reply_columns = tf.gather(columns, replied)
    shared = tf.where(reply_columns > 0)[:, 0]
    matrix = tf.SparseTensor(
        tf.cast(tf.gather(tf.stack([replies.bags.texts, reply_columns], 1), shared), tf.int64),
        tf.gather(replies.weights, shared),
        tf.cast([replies.bags.count, width], tf.int64),
    )
    return tf.transpose(tf.sparse.sparse_dense_matmul(matrix, tf.reshape(table, [width, count])))


def _selected(weight: keras.Variable, rows: tf.Tensor) -> tf.Tensor:
    """`weight[rows]` with a dense gradient: the optimizer would take sparse ones for embeddings."""
    return tf.gather(weight * tf.ones([]), rows)


def _unit(vectors: tf.Tensor) -> tf.Tensor:
    return tf.math.l2_normalize(vectors, axis=1, epsilon=1e-6)
