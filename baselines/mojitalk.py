"""MojiTalk (Zhou and Wang 2018): the base model, plus a latent (CVAE), plus a reward."""

import math
from typing import Any, Literal

import tensorflow as tf
from pydantic import Field

from keras_tgeacm.baselines.latent import Latent
from keras_tgeacm.baselines.reward import Judge, load_judge, policy_gradient_terms
from keras_tgeacm.baselines.seq2seq_emb import Seq2seqEmbSettings
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.bidirectional_gru import BidirectionalGRU
from keras_tgeacm.layers.gaussian import Gaussian
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.layers.term import Term
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder
from keras_tgeacm.text.vocabulary import PAD


class MojiTalkSettings(Seq2seqEmbSettings):
    layers: Literal[1] = 1
    encoder_units: int = Field(default=128, ge=1, le=8192)
    latent_units: int = Field(default=268, ge=1, le=8192)
    kl_warmup_steps: int = Field(default=1000, ge=0)
    bag_of_words_weight: float = Field(default=1.0, ge=0)
    importance_samples: int = Field(default=20, ge=1, le=1000)
    reward_classifier: str | None = None
    reward_weight: float = Field(default=1.05, ge=0)
    rollout_top_k: int = Field(default=100, ge=1, le=1000)

    @property
    def is_variational(self) -> bool:
        return self.name.endswith("cvae")

    @property
    def is_reinforced(self) -> bool:
        return self.name == "reinforced-cvae"


class MojiTalk(EncoderDecoder):
    """The emoji and the latent are part of the decoder's first state.

    The base model has zeros in the latent's place, so that the CVAE can start from it.
    """

    settings_class = MojiTalkSettings
    judge: Judge | None = None

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        own = self.settings.model
        self.selector = self.make_policy(own.emotion_dropout)
        self.emotion_embedding = Linear(len(self.emotions), own.emotion_units, use_bias=False)
        condition_units = 2 * own.encoder_units + own.emotion_units
        first_units = condition_units + own.latent_units
        # The published sizes add up to the decoder's. Any others need a projection.
        self.bridge = None if first_units == own.units else Linear(first_units, own.units)
        sizes = (own.embedding_units, own.encoder_units, condition_units, own.latent_units)
        softmax = self.output_layer.get_config() | {"name": None}
        self.latent: Any = Latent(*sizes, softmax) if own.is_variational else None

    def make_encoder(self, word_units: int) -> tuple[Any, int]:
        units = self.settings.model.encoder_units
        return BidirectionalGRU(word_units, units), 2 * units

    def initialize(self, examples: Examples) -> None:
        super().initialize(examples)
        if self.latent is not None:
            self.latent.bag_output.start_from_frequencies(self.blueprint.vocabulary.frequencies)

    def prepare_training(self, corpus: Corpus) -> None:
        if self.settings.model.is_reinforced:
            path = self.settings.model.reward_classifier
            self.judge = load_judge(path, corpus, self.emotions, self.emotion_frequencies)

    def encode(self, post: tf.Tensor, noise: Noise) -> State:
        real, words = tf.not_equal(post, PAD), self.dropped("post", self.embed(post), noise)
        states, last = self.encoder(words, real, noise=noise)
        return {"memory": self.decoder.attention.remember(states, real), "hidden": [last]}

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        condition = self._condition(encoded, emotion)
        if self.latent is not None:
            return self._start_from(encoded, condition, self.latent(condition).sample(noise))
        zeros = tf.zeros([tf.shape(condition)[0], self.settings.model.latent_units])
        return self._start_from(encoded, condition, zeros)

    def reply_terms(
        self, batch: Batch, encoded: State, emotion: tf.Tensor, noise: Noise
    ) -> dict[str, Term]:
        """For a CVAE, the variational bound and the bag-of-words loss, and any policy gradient."""
        if self.latent is None:
            return super().reply_terms(batch, encoded, emotion, noise)
        own, reply = self.settings.model, batch.reply
        condition = self._condition(encoded, emotion)
        posterior = self._posterior(reply, condition, noise)
        point = posterior.sample(noise)
        state = self._start_from(encoded, condition, point)
        bag_costs = self.latent.bag_costs(condition, point, reply)
        kl_weight = self.kl_weight() if noise.training else 1.0
        costs = self.forced_nll(state, batch.targets, noise)
        terms = {
            # This latent has seen the reply, so its perplexity goes by a name of its own.
            "reconstruction_nll": self.token_term(costs, reply),
            "kl": Term(posterior.kl(self.latent(condition)), weight=kl_weight * self.per_token),
            "bag_of_words_loss": self.token_term(bag_costs, reply, own.bag_of_words_weight),
        }
        if not own.is_reinforced:
            return terms
        if self.judge is None:
            raise UserError("call model.prepare_training(corpus) before training a loaded model")
        return terms | policy_gradient_terms(self, self.judge, state, batch, emotion, noise)

    def kl_weight(self) -> tf.Tensor:
        step = tf.cast(self.optimizer.iterations, tf.float32) + 1
        return tf.minimum(1.0, step / max(self.settings.model.kl_warmup_steps, 1))

    def estimate_nll(
        self, encoded: State, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """For a CVAE, the importance-weighted bound (Burda et al. 2016)."""
        if self.latent is None:
            return super().estimate_nll(encoded, reply, emotion, noise)
        condition = self._condition(encoded, emotion)
        prior = self.latent(condition)
        posterior = self._posterior(self.text.known(reply), condition, noise)

        def log_weight(number: tf.Tensor) -> tf.Tensor:
            point = posterior.sample(noise.fork(number))
            nll = self.forced_nll(self._start_from(encoded, condition, point), reply, noise)
            return prior.log_density(point) - posterior.log_density(point) - tf.reduce_sum(nll, 1)

        samples = self.settings.model.importance_samples
        weights = tf.map_fn(
            log_weight, tf.range(samples), parallel_iterations=1, fn_output_signature=tf.float32
        )
        return math.log(samples) - tf.reduce_logsumexp(weights, axis=0)

    def _condition(self, encoded: State, emotion: tf.Tensor) -> tf.Tensor:
        """`c = [v_o; v_e]`"""
        return tf.concat([*encoded["hidden"], tf.tanh(self.emotion_embedding(emotion))], axis=1)

    def _posterior(self, reply: tf.Tensor, condition: tf.Tensor, noise: Noise) -> Gaussian:
        words = self.dropped("recognized", self.embed(reply), noise)
        return self.latent.posterior(words, tf.not_equal(reply, PAD), condition, noise)

    def _start_from(self, encoded: State, condition: tf.Tensor, point: tf.Tensor) -> State:
        first = tf.concat([condition, self.decoder.computed(point)], axis=1)
        hidden = first if self.bridge is None else self.bridge(first)
        return self.decoder.start([hidden], encoded["memory"])
