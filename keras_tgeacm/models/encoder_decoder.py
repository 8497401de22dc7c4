"""The GRU encoder and attention decoder that the built-in models are variations of."""

import itertools
from typing import Any, Literal, Self

import tensorflow as tf
from pydantic import Field, PositiveInt, model_validator

from keras_tgeacm.config.settings import ModelSettings
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.decoding.contract import Reading
from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax
from keras_tgeacm.layers.attention_decoder import AttentionDecoder
from keras_tgeacm.layers.emotion_choice import EmotionChoice
from keras_tgeacm.layers.emotion_policy import EmotionPolicy
from keras_tgeacm.layers.gru_stack import GRUStack, last_states
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.prompt_dropout import corrupted
from keras_tgeacm.layers.prompt_reader import PromptReader
from keras_tgeacm.layers.state import Shared, State
from keras_tgeacm.layers.term import Term
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.layers.word_selector import WordSelector
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.text.codec import Prompt
from keras_tgeacm.text.vocabulary import PAD, SPECIAL_TOKENS


class EncoderDecoderSettings(ModelSettings):
    embedding_units: int = Field(default=200, ge=1, le=8192)
    units: int = Field(default=256, ge=1, le=8192)
    layers: int = Field(default=2, ge=1, le=16)
    attention: Literal["additive", "product"] = "additive"
    feed_context: bool = False
    softmax: Literal["adaptive", "full"] = "adaptive"
    cutoffs: list[int] = [2000, 10_000]
    tail_units: list[PositiveInt] = [64, 32]
    dropout: float = Field(default=0.0, ge=0, lt=1)
    word_dropout: float = Field(default=0.0, ge=0, lt=1)
    post_dropout: float = Field(default=0.0, ge=0, lt=1)
    """The share of training posts left empty, which teaches the model what is generic."""
    context_dropout: float = Field(default=0.0, ge=0, lt=1)
    """The share of training contexts left out, so that a first message is answered as well."""
    copying: bool = False
    prompt_units: int = Field(default=128, ge=1, le=8192)

    @model_validator(mode="after")
    def _tails_agree(self) -> Self:
        edges = [len(SPECIAL_TOKENS), *self.cutoffs]
        if any(a >= b for a, b in itertools.pairwise(edges)):
            raise ValueError(f"cutoffs must rise, from above {edges[0]}")
        if len(self.tail_units) != len(self.cutoffs):
            raise ValueError("tail_units needs one size for each of the cutoffs")
        return self


class EncoderDecoder(ResponseModel):
    """A subclass sets `selector`, and says how the emotion reaches the decoder."""

    settings_class = EncoderDecoderSettings
    selector: EmotionPolicy | WordSelector

    def __init__(
        self, blueprint: Blueprint, extra_word_units: int = 0, extra_decoder_inputs: int = 0
    ) -> None:
        super().__init__(blueprint)
        own, turns = self.settings.model, self.settings.text.context_turns
        word_units = own.embedding_units + extra_word_units
        self.embedding = WordEmbedding(len(blueprint.vocabulary), own.embedding_units)
        self.encoder, memory_units = self.make_encoder(word_units)
        self.decoder = self.make_decoder(word_units + extra_decoder_inputs, memory_units)
        self.output_layer = self.make_softmax()
        self.copies = own.copying
        sizes = (own.embedding_units, memory_units, own.units, own.prompt_units)
        self.reader = PromptReader(*sizes, turns, own.copying) if turns or own.copying else None

    def make_encoder(self, word_units: int) -> tuple[Any, int]:
        """Returns the encoder, and the size of its states."""
        own = self.settings.model
        return GRUStack(word_units, own.units, own.layers), own.units

    def make_decoder(self, inputs: int, memory_units: int) -> Any:
        own = self.settings.model
        is_additive = own.attention == "additive"
        return AttentionDecoder(
            inputs, memory_units, own.units, own.layers, is_additive, own.feed_context
        )

    def make_softmax(self) -> AdaptiveSoftmax:
        own, words = self.settings.model, len(self.blueprint.vocabulary)
        cutoffs = own.cutoffs if own.softmax == "adaptive" else ()
        return AdaptiveSoftmax(own.units, words, cutoffs, own.tail_units)

    def make_policy(self, dropout: float = 0.0) -> EmotionPolicy:
        words, is_labelled = len(self.blueprint.vocabulary), self.blueprint.posts_are_labelled
        return EmotionPolicy(words, len(self.emotions), is_labelled, dropout)

    def initialize(self, examples: Examples) -> None:
        super().initialize(examples)
        self.selector.initialize(examples)

    def embed(self, words: tf.Tensor) -> tf.Tensor:
        return self.embedding(words)

    def choose_emotion(self, post: tf.Tensor, context: tf.Tensor | None = None) -> EmotionChoice:
        return self.selector.choose(post, context)

    def encode(self, post: tf.Tensor, noise: Noise) -> State:
        real = tf.not_equal(post, PAD)
        states = self.encoder(self.dropped("post", self.embed(post), noise), noise=noise)
        return {
            "memory": self.decoder.attention.remember(states[-1], real),
            "hidden": [last_states(layer, real) for layer in states],
            "post": post,
        }

    def encode_prompt(self, prompt: Prompt, noise: Noise) -> State:
        """Returns `encode` of the post, with what the reader adds, such as a `summary`."""
        own = self.settings.model
        prompt = corrupted(prompt, noise, own.word_dropout, own.post_dropout, own.context_dropout)
        encoded = self.encode(prompt.post, noise)
        if self.reader is None:
            return encoded
        read = self.reader.remember(prompt, self.embedding, encoded["memory"].values)
        summary = self.dropped("summary", read.summary, noise)
        primer = self.reader.first_state(summary)
        return {
            **encoded,
            "memory": encoded["memory"]._replace(prompt=Shared(read._replace(summary=summary))),
            "hidden": [state + primer for state in encoded["hidden"]],
            "summary": summary,
        }

    def read(self, prompt: Prompt, noise: Noise) -> Reading:
        encoded = self.encode_prompt(prompt, noise)
        if not self.selector.reads_context:
            return Reading(encoded, self.choose_emotion(prompt.post))
        return Reading(encoded, self.choose_emotion(prompt.post, encoded["summary"]))

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        return self.decoder.start(encoded["hidden"], encoded["memory"])

    def step(self, word: tf.Tensor, state: State) -> tuple[tf.Tensor, State, tf.Tensor]:
        return self.decoder.step(word, state)

    def teach(self, words: tf.Tensor, state: State, noise: Noise) -> tf.Tensor:
        words = self.dropped("reply", words, noise)
        if self.settings.model.feed_context:
            features = super().teach(words, state, noise)
        else:
            # `__call__` would refuse a state that has `Shared` parts beside its tensors.
            features = self.decoder.call(words, state, noise)
        return self.dropped("features", features, noise)

    def output_inputs(self, features: tf.Tensor, state: State) -> Any:
        if self.reader is None:
            return features
        return self.reader(features, prompt=state["prompt"])

    def loss_terms(self, batch: Batch, noise: Noise) -> dict[str, Term]:
        encoded = self.encode_prompt(batch.prompt, noise)
        context = encoded["summary"] if self.selector.reads_context else None
        emotion, selector_terms = self.selector.guide(batch, context, noise)
        return {**self.reply_terms(batch, encoded, emotion, noise), **selector_terms}

    def reply_terms(
        self, batch: Batch, encoded: State, emotion: tf.Tensor, noise: Noise
    ) -> dict[str, Term]:
        """Returns the generator's losses."""
        costs = self.forced_nll(self.start(encoded, emotion, noise), batch.targets, noise)
        return {"nll": self.token_term(costs, batch.reply)}

    def dropped(self, name: str, values: tf.Tensor, noise: Noise) -> tf.Tensor:
        return noise.dropout(name, values, self.settings.model.dropout)
