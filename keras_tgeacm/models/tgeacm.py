"""TG-EACM, the Target-Guided Emotion-Aware Chat Machine. Without its recognition network, EACM."""

import logging

import tensorflow as tf
from pydantic import Field

from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.layers.emotion_selector import SelectorSettings
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.layers.term import Term
from keras_tgeacm.layers.word_selector import WordSelector
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder, EncoderDecoderSettings


class TGEACMSettings(SelectorSettings, EncoderDecoderSettings):
    emotion_units: int = Field(default=200, ge=1, le=8192)
    selector_units: int | None = Field(default=None, ge=1, le=8192)
    selector_layers: int | None = Field(default=None, ge=1, le=16)
    """Both are the generator's unless given."""
    selector_dropout: float = Field(default=0.0, ge=0, lt=1)
    selector_word_dropout: float = Field(default=0.0, ge=0, lt=1)
    sentiment_vectors: str | None = None
    semantic_vectors: str | None = None
    use_vectors: bool = True
    expects_vectors: bool = False


class TGEACM(EncoderDecoder):
    settings_class = TGEACMSettings
    selector: WordSelector

    def __init__(self, blueprint: Blueprint) -> None:
        own = blueprint.settings.model
        super().__init__(blueprint, extra_decoder_inputs=own.emotion_units)
        network = {
            "inputs": own.embedding_units,
            "units": own.selector_units or own.units,
            "layers": own.selector_layers or own.layers,
            "frequencies": self.emotion_frequencies,
            "balance": self.settings.training.balance,
            "context_units": own.prompt_units if self.context_turns else 0,
            "options": own.selector_options(),
        }
        self.selector = WordSelector(
            len(blueprint.vocabulary), network, own.selector_dropout, own.selector_word_dropout
        )
        self.emotion_embedding = Linear(len(self.emotions), own.emotion_units, use_bias=False)
        # Zero at first, so that a warm-started model attends as its Seq2seq did.
        self.attention_bias = Linear(own.emotion_units, own.units, False, initializer="zeros")

    def initialize(self, examples: Examples) -> None:
        super().initialize(examples)
        own, words = self.settings.model, self.blueprint.vocabulary.plain_words
        for name in ("sentiment", "semantic") if own.use_vectors else ():
            if path := getattr(own, f"{name}_vectors"):
                getattr(self.selector, f"{name}_embedding").load(path, words)
            elif own.expects_vectors:
                logging.getLogger(__name__).info(
                    "No model.%s_vectors were given, so those embeddings start at random.", name
                )

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        """Eq. 27, soft emotion injection, and Eq. 31, emotion-biased attention."""
        embedded = self.emotion_embedding(emotion)
        memory = encoded["memory"]
        memory = memory._replace(keys=memory.keys + self.attention_bias(embedded)[:, None])
        return self.decoder.start(encoded["hidden"], memory, embedded)

    def reply_terms(
        self, batch: Batch, encoded: State, emotion: tf.Tensor, noise: Noise
    ) -> dict[str, Term]:
        """The generator's share of Eq. 36."""
        costs = self.forced_nll(self.start(encoded, emotion, noise), batch.targets, noise)
        return {"nll": self.token_term(costs, batch.reply, 1 - self.settings.model.alpha)}

    def emotion_vectors(self, post: tf.Tensor, reply: tf.Tensor) -> dict[str, tf.Tensor]:
        prior = self.selector(post)
        recognized = self.selector.recognize(reply, prior, Noise.none())
        predictions = {"prior": prior.prediction, "recognition": recognized}
        return {name: tf.sigmoid(each.logits) for name, each in predictions.items() if each}
