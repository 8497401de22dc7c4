"""Seq2seq with an emotion embedding at every decoder step (Huang et al. 2018, Zhou et al. 2018)."""

import tensorflow as tf
from pydantic import Field

from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder, EncoderDecoderSettings


class Seq2seqEmbSettings(EncoderDecoderSettings):
    emotion_units: int = Field(default=200, ge=1, le=8192)
    emotion_dropout: float = Field(default=0.0, ge=0, lt=1)
    """The share of training replies whose emotion is withheld, which guidance needs."""


class Seq2seqEmb(EncoderDecoder):
    settings_class = Seq2seqEmbSettings

    def __init__(self, blueprint: Blueprint) -> None:
        own = blueprint.settings.model
        super().__init__(blueprint, extra_decoder_inputs=own.emotion_units)
        self.selector = self.make_policy(own.emotion_dropout)
        self.emotion_embedding = Linear(len(self.emotions), own.emotion_units, use_bias=False)

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        embedded = self.emotion_embedding(emotion)
        return self.decoder.start(encoded["hidden"], encoded["memory"], embedded)
