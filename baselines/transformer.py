"""A small transformer (Vaswani et al. 2017) that is given the reply's emotion."""

from typing import Any, Literal, Self

import tensorflow as tf
from pydantic import Field, model_validator

from keras_tgeacm.baselines.seq2seq_emb import Seq2seqEmb, Seq2seqEmbSettings
from keras_tgeacm.layers.attention import Memory, padding_bias
from keras_tgeacm.layers.gru_stack import last_states
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.layers.transformer import TransformerDecoder, TransformerEncoder
from keras_tgeacm.text.vocabulary import PAD


class TransformerSettings(Seq2seqEmbSettings):
    attention: Literal["product"] = "product"
    feed_context: Literal[False] = False
    heads: int = Field(default=4, ge=1, le=64)

    @model_validator(mode="after")
    def _heads_divide_units(self) -> Self:
        if self.units % self.heads:
            raise ValueError(f"{self.units} units cannot be shared between {self.heads} heads")
        return self


class Transformer(Seq2seqEmb):
    settings_class = TransformerSettings

    def make_encoder(self, word_units: int) -> tuple[Any, int]:
        own = self.settings.model
        return TransformerEncoder(word_units, own.units, own.layers, own.heads), own.units

    def make_decoder(self, inputs: int, memory_units: int) -> Any:
        own = self.settings.model
        return TransformerDecoder(inputs, own.units, own.layers, own.heads)

    def encode(self, post: tf.Tensor, noise: Noise) -> State:
        real = tf.not_equal(post, PAD)
        states = self.encoder(self.dropped("post", self.embed(post), noise), padding_bias(real))
        memory = Memory(states, self.decoder.remember(states), padding_bias(real))
        return {"memory": memory, "hidden": [last_states(states, real)]}

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        return self.decoder.start(
            *encoded["hidden"], encoded["memory"], self.emotion_embedding(emotion)
        )
