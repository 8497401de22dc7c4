"""The emotions of bags of n-grams: the shared selector, and a classifier for replies."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.emotion_choice import EmotionChoice, normalized
from keras_tgeacm.layers.emotion_selector import EmotionSelector, Prior
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term, accuracy
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.retrieval.batches import Groups
from keras_tgeacm.retrieval.encoder import Encoded, summed
from keras_tgeacm.retrieval.ngrams import Bags
from keras_tgeacm.retrieval.vocabulary import Lookup

_LABELS = ("post_emotion", "reply_emotion", "post_label", "reply_label")
_TEMPERATURE = 2.5  # Keeps the clearest replies of an emotion apart from the merely likely ones.


class Feelings(Block):
    """The selector reads one state for each text: the sum of its n-grams' sentiment vectors."""

    def __init__(
        self,
        rows: int,
        units: int,
        context_units: int,
        frequencies: Sequence[float],
        balance: float,
        options: dict[str, Any],
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.embedding = WordEmbedding(rows, units)
        self.selector = EmotionSelector(
            units, units, 0, frequencies, balance, context_units, options
        )
        self.reply_prediction = Linear(units, len(frequencies))

    def choice(self, turns: Bags, conversations: Encoded) -> EmotionChoice:
        """Perceives each post's emotion, and selects the reply's."""
        return self.selector.choice(self._prior(turns, conversations, True))

    def of_replies(self, replies: Encoded) -> tf.Tensor:
        """`[replies, emotions]` probabilities, from each reply's text alone."""
        states = self._states(replies.bags, replies.lookup, replies.bags.texts >= 0)
        return tf.nn.softmax(self.reply_prediction(states) / _TEMPERATURE)

    def loss_terms(
        self,
        batch: Groups,
        turns: Bags,
        encoded: tuple[Encoded, Encoded],
        kept: tuple[tf.Tensor, tf.Tensor],
        noise: Noise,
    ) -> dict[str, Term]:
        """Returns terms with one value for each pair. `encoded` and `kept` hold both sides."""
        labels: Any = SimpleNamespace(**{name: _by_pair(getattr(batch, name)) for name in _LABELS})
        prior = self._prior(turns, encoded[0], kept[0])
        states = self._states(encoded[1].bags, encoded[1].lookup, kept[1])
        recognized = None
        if self.selector.options.recognition:
            recognized = self.selector.recognize(states[:, None], _all_real(states), prior, noise)
        logits = self.reply_prediction(states)
        costs = -tf.reduce_sum(normalized(labels.reply_emotion) * tf.nn.log_softmax(logits), axis=1)
        return {
            **self.selector.guide(prior, recognized, labels, noise)[1],
            "reply_loss": Term(costs, tf.reduce_max(labels.reply_emotion, axis=1), 1.0),
            "reply_accuracy": accuracy(logits, labels.reply_label),
        }

    def _prior(self, turns: Bags, conversations: Encoded, kept: tf.Tensor | bool) -> Prior:
        each = turns.count // tf.maximum(conversations.bags.count, 1)
        is_post = tf.equal(turns.texts, conversations.bags.texts * each)
        states = self._states(conversations.bags, conversations.lookup, is_post & kept)
        topics = tf.stop_gradient(conversations.vectors)
        return self.selector(states[:, None], states[:, None], _all_real(states), context=topics)

    def _states(self, bags: Bags, lookup: Lookup, kept: tf.Tensor) -> tf.Tensor:
        sizes = bags.sums(tf.cast(kept, tf.float32))[:, None]
        return summed(self.embedding(lookup.rows), bags, lookup, kept) * tf.math.rsqrt(sizes + 1)


def _all_real(states: tf.Tensor) -> tf.Tensor:
    return tf.ones_like(states[:, :1], tf.bool)


def _by_pair(values: tf.Tensor) -> tf.Tensor:
    return tf.reshape(values, [-1, *values.shape[2:]])
