"""The emotion selector with the two word tables that the article gives it."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.emotion_choice import EmotionChoice
from keras_tgeacm.layers.emotion_selector import EmotionSelector, Prediction, Prior
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.text.vocabulary import PAD


class WordSelector(Block):
    """An `EmotionSelector`, constructed from `network`, that reads `[batch, time]` word ids."""

    def __init__(
        self,
        words: int,
        network: dict[str, Any],
        dropout: float = 0.0,
        word_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.dropout, self.word_dropout = dropout, word_dropout
        self.reads_context = bool(network.get("context_units"))
        self.sentiment_embedding = WordEmbedding(words, network["inputs"])
        self.semantic_embedding = WordEmbedding(words, network["inputs"])
        self.network = EmotionSelector(**network)

    def initialize(self, examples: Examples) -> None:
        self.network.initialize(examples)

    def call(
        self, post: tf.Tensor, context: tf.Tensor | None = None, noise: Noise | None = None
    ) -> Prior:
        noise = noise or Noise.none()
        sentiment = self._vectors("prior", self.sentiment_embedding, post, noise)
        semantic = self._vectors("middle", self.semantic_embedding, post, noise)
        real = tf.not_equal(post, PAD)
        return self.network(sentiment, semantic, real, noise=noise, context=context)

    def recognize(self, reply: tf.Tensor, prior: Prior, noise: Noise) -> Prediction | None:
        """Returns the recognition network's prediction, if there is such a network."""
        if not self.network.options.recognition:
            return None
        vectors = self._vectors("target", self.semantic_embedding, reply, noise)
        return self.network.recognize(vectors, tf.not_equal(reply, PAD), prior, noise)

    def choose(self, post: tf.Tensor, context: tf.Tensor | None) -> EmotionChoice:
        return self.network.choice(self(post, context=context))

    def guide(
        self, batch: Batch, context: tf.Tensor | None, noise: Noise
    ) -> tuple[tf.Tensor, dict[str, Term]]:
        prior = self(batch.post, context=context, noise=noise)
        return self.network.guide(prior, self.recognize(batch.reply, prior, noise), batch, noise)

    def _vectors(
        self, name: str, embedding: WordEmbedding, ids: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        ids = noise.word_dropout(name, ids, self.word_dropout)
        return noise.dropout(name, embedding(ids), self.dropout)
