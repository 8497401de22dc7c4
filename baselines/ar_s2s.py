"""AR-S2S, the affect-rich Seq2seq (Zhong et al. 2019)."""

import logging
from typing import Literal, Self

import numpy as np
import tensorflow as tf
from pydantic import Field, model_validator

from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.affective_attention import AffectiveAttention
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.layers.term import Term
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder, EncoderDecoderSettings
from keras_tgeacm.text.lexicons import read_vad_lexicon

_DIMENSIONS = ("valence", "arousal", "dominance")
_LEAST_COVERAGE = 0.02
_NEGATORS = "not no never hardly don't can't isn't 不 没 没有 别"
_INTENSIFIERS = "very so really too extremely quite 很 太 非常 真 特别"


class ARS2SSettings(EncoderDecoderSettings):
    vad_lexicon: str | None = None
    affect_embedding: float = Field(default=0.1, ge=0)
    """Lambda."""
    affect_attention: float = Field(default=0.1, ge=0)
    """Gamma."""
    affect_objective: float = Field(default=1.0, ge=0)
    """Delta."""
    importance: Literal["uniform", "global", "local"] = "local"
    importance_smoothing: float = Field(default=1e-3, gt=0)

    @model_validator(mode="after")
    def _has_lexicon(self) -> Self:
        strengths = (self.affect_embedding, self.affect_attention, self.affect_objective)
        if any(strengths) and not self.vad_lexicon:
            raise ValueError(
                "AR-S2S needs valence, arousal and dominance ratings, such as Warriner's or CVAW: "
                "--set model.vad_lexicon=FILE"
            )
        return self


class ARS2S(EncoderDecoder):
    settings_class = ARS2SSettings
    takes_emotion = False

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint, extra_word_units=len(_DIMENSIONS))
        own, frequencies = self.settings.model, blueprint.vocabulary.frequencies
        self.selector = self.make_policy()
        self.affect = AffectiveAttention(
            own.embedding_units, frequencies, own.importance, own.importance_smoothing
        )

    def initialize(self, examples: Examples) -> None:
        super().initialize(examples)
        if not (path := self.settings.model.vad_lexicon):
            return
        lexicon, words = read_vad_lexicon(path), self.blueprint.vocabulary.plain_words
        coverage = lexicon.coverage(words)
        message = f"{path} rates {coverage:.1%} of the vocabulary"
        if coverage < _LEAST_COVERAGE:
            raise UserError(f"{message}. Is it in the corpus's language?")
        logging.getLogger(__name__).info("%s.", message)
        self.affect.vad.assign(lexicon.vectors(words))

    def embed(self, words: tf.Tensor) -> tf.Tensor:
        """The affective embedding, `[x; lambda * VAD(x)]`."""
        affect = self.settings.model.affect_embedding * self.affect.ratings(words)
        return tf.concat([self.embedding(words), self.embedding.computed(affect)], axis=-1)

    def encode(self, post: tf.Tensor, noise: Noise) -> State:
        encoded = super().encode(post, noise)
        post, memory = encoded["post"], encoded["memory"]
        eta = self.settings.model.affect_attention * self.affect(post, self.embedding(post))
        return {**encoded, "memory": memory._replace(bias=memory.bias + eta)}

    def reply_terms(
        self, batch: Batch, encoded: State, emotion: tf.Tensor, noise: Noise
    ) -> dict[str, Term]:
        """Eq. 11, the affective objective. Perplexity comes from the unweighted costs."""
        state = self.start(encoded, emotion, noise)
        costs = self.forced_nll(state, batch.targets, noise)
        strengths = tf.norm(tf.convert_to_tensor(self.affect.vad), axis=1)
        weights = 1 + self.settings.model.affect_objective * strengths
        weighted = costs * tf.gather(weights, batch.reply) / tf.reduce_mean(weights)
        return {
            "nll": self.token_term(costs, batch.reply, weight=None),
            "affective_loss": self.token_term(weighted, batch.reply),
        }

    def word_tables(self) -> dict[str, dict[str, dict[str, float]]]:
        if not self.settings.model.affect_attention:
            return {}
        ids = {word: number for number, word in enumerate(self.blueprint.vocabulary.plain_words)}
        known = [word for word in f"{_NEGATORS} {_INTENSIFIERS}".split() if word in ids]
        betas = self.affect.beta(self.embedding(np.array([ids[w] for w in known], np.int32)))
        rows = [dict(zip(_DIMENSIONS, beta, strict=True)) for beta in betas.numpy().tolist()]
        return {"Beta of negators and intensifiers": dict(zip(known, rows, strict=True))}
