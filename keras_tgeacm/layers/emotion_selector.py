"""The article's emotion selector: its prior, recognition and fusion networks, and their losses."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import tensorflow as tf
from pydantic import Field, model_validator

from keras_tgeacm.config.validation import Section
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.encoded import Examples, Labels
from keras_tgeacm.layers.bernoulli_kl import bernoulli_kl
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.emotion_choice import EmotionChoice, normalized
from keras_tgeacm.layers.fusion_prediction import FusionPrediction
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.self_attention_encoder import SelfAttentionEncoder
from keras_tgeacm.layers.term import Term, accuracy


class SelectorSettings(Section):
    """The settings of a model that holds a selector extend these."""

    recognition: bool = True
    alpha: float = Field(default=0.5, ge=0, le=1)
    kl: Literal["hidden", "emotions"] = "hidden"
    kl_weight: float = Field(default=1.0, ge=0)
    kl_trains_recognition: bool = True
    kl_trains_projection: bool = True
    nll_trains_selector: bool = True
    prior_share: float = Field(default=0.0, ge=0, le=1)
    label_share: float = Field(default=0.0, ge=0, le=1)

    @model_validator(mode="after")
    def _shares_agree(self) -> Self:
        if self.prior_share + self.label_share > 1:
            raise ValueError("prior_share and label_share add up to more than 1")
        return self

    def selector_options(self) -> dict[str, Any]:
        """Returns these settings alone, as `EmotionSelector` takes them."""
        return self.model_dump(include=set(SelectorSettings.model_fields))


class Prediction(NamedTuple):
    fused: tf.Tensor
    logits: tf.Tensor


class Prior(NamedTuple):
    post_logits: tf.Tensor
    intermediate: tf.Tensor
    prediction: Prediction


class EmotionSelector(Block):
    """Eq. 8 to 26, over `[batch, time, inputs]` word vectors or another network's states.

    `frequencies` are the emotions' shares of the training replies, and `balance` is how far
    training evens them out. `options` are fields of `SelectorSettings`.
    """

    def __init__(
        self,
        inputs: int,
        units: int,
        layers: int,
        frequencies: Sequence[float],
        balance: float = 0.0,
        context_units: int = 0,
        options: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.options = own = SelectorSettings(**options or {})
        self.unbalancing = np.array(frequencies, np.float32) ** balance
        emotions = len(frequencies)
        self.prior_encoder = SelfAttentionEncoder(inputs, units, layers)
        self.intermediate_encoder = SelfAttentionEncoder(inputs, units, layers)
        self.post_prediction = Linear(units, emotions)
        self.prior_fusion = FusionPrediction(units, emotions)
        if own.recognition:
            self.recognition_encoder = SelfAttentionEncoder(inputs, units, layers)
            self.recognition_fusion = FusionPrediction(units, emotions)
            self.kl_projection = Linear(units, units)
            self.kl_projection.trainable = own.kl_trains_projection
        if context_units:
            self.context_projection = Linear(context_units, units, False, initializer="zeros")

    def initialize(self, examples: Examples) -> None:
        """Starts both predictions at the class frequencies."""
        self.post_prediction.bias.assign(_log_odds(examples.post_labels))
        self.prior_fusion.prediction.bias.assign(_log_odds(examples.reply_labels))

    def call(
        self,
        sentiment: tf.Tensor,
        semantic: tf.Tensor,
        real: tf.Tensor,
        noise: Noise | None = None,
        context: tf.Tensor | None = None,
    ) -> Prior:
        """Eq. 17 and 19 to 23: the prior network, on two views of the post and its mask.

        `context`, `[batch, context_units]`, sums up the conversation.
        """
        feeling = self.prior_encoder(sentiment, real, noise=noise)
        meaning = self.intermediate_encoder(semantic, real, noise=noise)
        if context is not None:
            meaning += self.context_projection(context)
        post_logits = tf.cast(self.post_prediction(feeling), tf.float32)
        return Prior(post_logits, meaning, Prediction(*self.prior_fusion(feeling, meaning)))

    def recognize(
        self, reply: tf.Tensor, real: tf.Tensor, prior: Prior, noise: Noise
    ) -> Prediction:
        """The recognition network, which also reads the reply, and so serves only in training."""
        target = self.recognition_encoder(reply, real, noise=noise)
        return Prediction(*self.recognition_fusion(target, prior.intermediate))

    def choice(self, prior: Prior) -> EmotionChoice:
        vector = tf.sigmoid(prior.prediction.logits)
        return EmotionChoice(
            perceived=normalized(tf.sigmoid(prior.post_logits)),
            forecast=normalized(vector * self.unbalancing),
            vector=vector,
            unspecified=vector,
        )

    def guide(
        self, prior: Prior, recognized: Prediction | None, batch: Batch, noise: Noise
    ) -> tuple[tf.Tensor, dict[str, Term]]:
        """Returns the emotion vector to teach the generator with, and the losses of Eq. 35."""
        own, choice = self.options, self.choice(prior)
        terms = {
            "post_loss": self._emotion_loss(prior.post_logits, batch.post_emotion),
            "prior_loss": self._emotion_loss(prior.prediction.logits, batch.reply_emotion),
            "post_accuracy": accuracy(prior.post_logits, batch.post_label),
            "prior_accuracy": accuracy(choice.forecast, batch.reply_label),
        }
        guided = choice.vector
        if recognized is not None:
            guided = tf.sigmoid(recognized.logits)
            terms["recognition_loss"] = self._emotion_loss(recognized.logits, batch.reply_emotion)
            terms["recognition_accuracy"] = accuracy(recognized.logits, batch.reply_label)
            terms |= self._kl_terms(prior.prediction, recognized)
        if not noise.training:
            return choice.vector, terms
        draw = noise.uniform("emotion source")
        takes_label = (draw > 1 - own.label_share) & (batch.reply_label[:, None] >= 0)
        emotion = tf.where(draw < own.prior_share, choice.vector, guided)
        emotion = tf.where(takes_label, batch.reply_emotion, emotion)
        return emotion if own.nll_trains_selector else tf.stop_gradient(emotion), terms

    def _emotion_loss(self, logits: tf.Tensor, multi_hot: tf.Tensor) -> Term:
        """Eq. 18 and 24, with the negative term that they leave out."""
        is_labelled = tf.reduce_max(multi_hot, axis=1)
        costs = tf.nn.sigmoid_cross_entropy_with_logits(multi_hot, logits)
        return Term(is_labelled * tf.reduce_mean(costs, axis=1), is_labelled, self.options.alpha)

    def _kl_terms(self, prior: Prediction, recognized: Prediction) -> dict[str, Term]:
        own = self.options
        hidden, logits = self.kl_projection(recognized.fused), recognized.logits
        if not own.kl_trains_recognition:
            hidden, logits = tf.stop_gradient(hidden), tf.stop_gradient(logits)
        forms = {
            "hidden": bernoulli_kl(self.kl_projection(prior.fused), hidden),  # Eq. 26
            "emotions": bernoulli_kl(logits, prior.logits),  # Eq. 25
        }
        means = {form: tf.reduce_mean(kl, axis=1) for form, kl in forms.items()}
        logged = {f"kl_{form}": Term(mean) for form, mean in means.items()}
        return {"kl": Term(means[own.kl], weight=own.alpha * own.kl_weight), **logged}


def _log_odds(labels: Labels) -> np.ndarray:
    counts = labels.counts
    return np.log((counts + 1) / (counts.sum() - counts + 1))
