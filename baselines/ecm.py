"""ECM, the Emotional Chatting Machine (Zhou et al. 2018)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import tensorflow as tf
from pydantic import Field

from keras_tgeacm.baselines.seq2seq_emb import Seq2seqEmbSettings
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.emotion_words import emotion_words
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.decoding.teacher_forcing import token_costs, unroll
from keras_tgeacm.layers.copying import Copying
from keras_tgeacm.layers.gated_softmax import GatedSoftmax
from keras_tgeacm.layers.gru_stack import last_states
from keras_tgeacm.layers.internal_memory import InternalMemory
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State
from keras_tgeacm.layers.term import Term
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder
from keras_tgeacm.text.vocabulary import PAD


class ECMSettings(Seq2seqEmbSettings):
    feed_context: Literal[True] = True
    emotion_embedding: bool = True
    internal_memory: bool = True
    external_memory: bool = True
    lexicon: str | None = None
    words_per_emotion: int = Field(default=200, ge=0)


class ECM(EncoderDecoder):
    settings_class = ECMSettings

    def __init__(self, blueprint: Blueprint) -> None:
        own = blueprint.settings.model
        extra = own.emotion_embedding * own.emotion_units + own.internal_memory * own.units
        super().__init__(blueprint, extra_decoder_inputs=extra)
        self.selector = self.make_policy(own.emotion_dropout)
        self.emotion_embedding = Linear(len(self.emotions), own.emotion_units, use_bias=False)
        if own.internal_memory:
            readers = own.embedding_units + 2 * own.units
            self.internal = InternalMemory(len(self.emotions), own.units, readers)
        if own.external_memory:
            lists, words = blueprint.facts["emotion_words"], len(blueprint.vocabulary)
            generic = self.output_layer  # type: ignore[has-type]
            self.output_layer = GatedSoftmax(own.units, generic, lists, words)

    @classmethod
    def study(cls, blueprint: Blueprint, examples: Examples) -> dict[str, Any]:
        own = blueprint.settings.model
        if not own.external_memory:
            return {}
        lists = emotion_words(
            examples, blueprint.vocabulary, blueprint.emotions, own.lexicon, own.words_per_emotion
        )
        return {"emotion_words": lists}

    def inherited(self, name: str, value: np.ndarray, source: Any) -> np.ndarray | None:
        has_same_lists = source.blueprint.facts == self.blueprint.facts
        return value if has_same_lists or not name.startswith("output_layer.emotional.") else None

    def after_warm_start(self, taken: Sequence[str]) -> None:
        is_gated = isinstance(self.output_layer, GatedSoftmax)
        if is_gated and "output_layer.emotional.kernel" not in taken:
            self.output_layer.start_from_generic()

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        own = self.settings.model
        state = self.decoder.start(encoded["hidden"], encoded["memory"])
        if own.emotion_embedding:
            state["embedded"] = self.emotion_embedding(emotion)
        if own.internal_memory:
            state["unspent"] = self.internal(emotion)
        if own.external_memory:
            state["emotion"] = self.decoder.computed(emotion)
        return state

    def step(self, word: tf.Tensor, state: State) -> tuple[tf.Tensor, State, tf.Tensor]:
        inputs = [word, state["embedded"]] if "embedded" in state else [word]
        if "unspent" in state:
            readers = tf.concat([word, state["hidden"][-1], state["context"]], axis=1)
            inputs.append(self.internal.read(state["unspent"], readers))
        features, state, attention = self.decoder.step(tf.concat(inputs, axis=1), state)
        if "unspent" in state:
            state["unspent"] = self.internal.write(state["unspent"], state["hidden"][-1])
        return features, state, attention

    def output_inputs(self, features: tf.Tensor, state: State) -> Any:
        """Appends the emotion, which chooses the words of the external memory."""
        inputs = super().output_inputs(features, state)
        if "emotion" not in state:
            return inputs
        emotion = tf.tile(state["emotion"][:, None], [1, tf.shape(features)[1], 1])
        if isinstance(inputs, Copying):
            return inputs._replace(features=tf.concat([inputs.features, emotion], axis=2))
        return tf.concat([inputs, emotion], axis=2)

    def reply_terms(
        self, batch: Batch, encoded: State, emotion: tf.Tensor, noise: Noise
    ) -> dict[str, Term]:
        own, reply = self.settings.model, batch.reply
        state = self.start(encoded, emotion, noise)
        words = self.dropped("reply", self.previous_words(reply), noise)
        watch = (lambda state: state["unspent"]) if own.internal_memory else None
        features, *watched = unroll(self.step, words, state, watch)
        inputs = self.output_inputs(self.dropped("features", features, noise), state)

        terms = {"nll": self.token_term(self.token_nll(inputs, batch.targets), reply)}
        if isinstance(self.output_layer, GatedSoftmax):
            features = inputs.features if isinstance(inputs, Copying) else inputs
            costs = token_costs(self.output_layer.type_likelihood, features, reply, PAD)
            terms["gate_loss"] = self.token_term(costs, reply)
        for memories in watched:
            left = tf.cast(last_states(memories, tf.not_equal(reply, PAD)), tf.float32)
            terms["memory_left"] = Term(tf.reduce_sum(left**2, axis=1), weight=self.per_token)
            full = tf.cast(state["unspent"], tf.float32)
            terms["memory_at_start"] = Term(tf.reduce_sum(full**2, axis=1))
        return terms
