"""TG-EACM on a pretrained language model."""

import itertools
from dataclasses import asdict
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from pydantic import Field

from keras_tgeacm.config.settings import ModelSettings
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.decoding.contract import Reading
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.emotion_selector import EmotionSelector, SelectorSettings
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import Shared, State, take
from keras_tgeacm.layers.term import Term
from keras_tgeacm.lm.architecture import Architecture
from keras_tgeacm.lm.attention import PromptCache, ReplyAttention, ReplyCache
from keras_tgeacm.lm.batches import RepeatedBatches, chat_batches, thinned
from keras_tgeacm.lm.byte_pairs import BytePairTables
from keras_tgeacm.lm.chat_template import ChatTemplate
from keras_tgeacm.lm.codec import ChatCodec
from keras_tgeacm.lm.memo import Memo
from keras_tgeacm.lm.packing import Packing
from keras_tgeacm.lm.pretrained import Pretrained, default_backbone
from keras_tgeacm.lm.tuned_backbone import TunedBackbone, all_real
from keras_tgeacm.lm.vocabulary_softmax import VocabularySoftmax
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.text.codec import Prompt
from keras_tgeacm.text.tokenizer import as_tensor

_STUDIED_REPLIES = 1000
_SCORED_TOKENS = 512
"""How many reply tokens are scored at once. Each has a logit for the whole vocabulary."""


class LanguageModelSettings(ModelSettings, SelectorSettings):
    backbone: str | None = None
    """`hf://OWNER/NAME` or a folder. By default, the one for the corpus's language."""
    system_prompt: str = Field(
        default="You are chatting with a friend. Reply in one short sentence.", max_length=4096
    )
    emotion_prompt: str = Field(default="(Reply as if you felt {emotion}.)", max_length=256)
    """What follows the post when an untuned model is asked for an emotion."""
    tuned_layers: int = Field(default=8, ge=1, le=256)
    rank: int = Field(default=16, ge=1, le=256)
    emotion_dropout: float = Field(default=0.25, ge=0, lt=1)
    selector_units: int = Field(default=128, ge=1, le=8192)
    selector_dropout: float = Field(default=0.3, ge=0, lt=1)
    cache_megabytes: int = Field(default=8000, ge=0, le=2**30)
    validation_pairs: int = Field(default=200, ge=1)


class TGEACMLM(ResponseModel):
    """The article's selector reads the backbone's states, and its vector biases the top layers.

    With `training.steps: 0` nothing is tuned, and the emotion is asked for in words.
    """

    settings_class = LanguageModelSettings
    uses_words = False
    text: ChatCodec

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        own, facts = self.settings.model, blueprint.facts
        architecture = Architecture(**facts["architecture"])
        self.is_prompted = self.settings.training.steps == 0
        self.text = _codec(facts, blueprint)
        self.decoder = TunedBackbone(architecture, own.tuned_layers, own.rank, len(self.emotions))
        is_text = np.zeros(architecture.vocabulary_size, bool)
        is_text[: len(self.text.is_text)] = self.text.is_text
        table = self.decoder.backbone.output_table
        self.output_layer = VocabularySoftmax(table, is_text, self.text.end)
        self.selector = EmotionSelector(
            architecture.width,
            own.selector_units,
            layers=0,
            frequencies=self.emotion_frequencies,
            balance=self.settings.training.balance,
            options=own.selector_options(),
        )
        cues = [own.emotion_prompt.replace("{emotion}", e) * (e != NEUTRAL) for e in self.emotions]
        self.closings = self.text.closings(["", *cues]).numpy()
        self.memo = Memo(own.cache_megabytes * 10**6)

    # Training

    @classmethod
    def study(cls, blueprint: Blueprint, examples: Examples) -> dict[str, Any]:
        own = blueprint.settings.model
        stride = -(-len(examples) // _STUDIED_REPLIES)
        replies = [pair.response for pair in itertools.islice(examples.pairs(), 0, None, stride)]
        earlier = blueprint.facts.get("backbone")
        source = Pretrained(own.backbone or earlier or default_backbone(replies))
        source.require_memory()
        facts = {
            "backbone": source.exact_name,
            "architecture": asdict(source.architecture),
            "tokenizer": asdict(source.tokenizer()),
            "template": asdict(source.chat_template(own.system_prompt)),
        }
        lengths = _codec(facts, blueprint).reply_ids(as_tensor(replies)).row_lengths().numpy()
        longest = blueprint.settings.text.max_length + 1
        return {**facts, "mean_reply_length": float(lengths.clip(max=longest).mean())}

    @property
    def per_token(self) -> float:
        return 1 / self.blueprint.facts["mean_reply_length"]

    def prepare_training(self, corpus: Corpus) -> None:
        source = Pretrained(self.blueprint.facts["backbone"])
        if source.architecture != self.decoder.backbone.architecture:
            raise UserError(f"{source.name} is no longer the backbone that this run began with")
        self.decoder.load(source.weights())

    def initialize(self, examples: Examples) -> None:
        """Starts the selector at the class frequencies, which is all that an untuned one knows."""
        self.selector.initialize(examples)
        for layer in (self.selector.post_prediction, self.selector.prior_fusion.prediction):
            layer.kernel.assign(tf.zeros_like(layer.kernel))

    def is_checkpointed(self, weight: keras.Variable) -> bool:
        return all(weight is not frozen for frozen in self.decoder.non_trainable_weights)

    def batches(self, corpus: Corpus, split: str) -> RepeatedBatches:
        examples = corpus.examples(split, self.emotions)
        if split == "valid":
            examples = thinned(examples, self.settings.model.validation_pairs)
        return chat_batches(examples, self.text, self.settings, split == "train")

    def loss_terms(self, batch: Batch, noise: Noise) -> dict[str, Term]:
        """Eq. 35 and 36, on the reply's tokens alone."""
        own, packing = self.settings.model, self._packing(batch.post)
        frozen = self.memo(
            lambda: self.decoder.freeze(batch.post, packing, self.previous_words(batch.reply)),
            (batch.post, batch.reply),
        )
        states = tf.cast(packing.unpack(frozen.prompt_states), tf.float32)
        states = noise.dropout("post", states, own.selector_dropout)
        prior = self.selector(states, states, self.text.last_turn(batch.post))
        recognized = None
        if own.recognition:
            states = self.decoder.backbone.normalize(frozen.reply_states)
            states = noise.dropout("reply", states, own.selector_dropout)
            real = tf.not_equal(batch.reply, self.text.pad)
            recognized = self.selector.recognize(states, real, prior, noise)
        emotion, terms = self.selector.guide(prior, recognized, batch, noise)
        if noise.training:
            emotion = tf.where(noise.uniform("no emotion") < own.emotion_dropout, 0.0, emotion)
        nll = self.token_nll(self.decoder.teach(frozen, packing, emotion), batch.reply)
        return {"nll": self.token_term(nll, batch.reply, 1 - own.alpha), **terms}

    # Decoding

    def read(self, prompt: Prompt, noise: Noise) -> Reading:
        backbone, packing = self.decoder.backbone, self._packing(prompt.post)
        hidden, cache = backbone.read(prompt.post, packing)
        states = packing.unpack(backbone.normalize(hidden))
        prior = self.selector(states, states, self.text.last_turn(prompt.post))
        choice = self.selector.choice(prior)
        if self.is_prompted:  # The emotion's words go inside the post, so `start` closes it anew.
            cache = cache._replace(real=self.text.before_closing(prompt.post))
        encoded = {
            "prompts": Shared(cache, tf.range(tf.shape(prompt.post)[0])),
            "is_post": self.text.post_text(prompt.post),
        }
        return Reading(encoded, choice._replace(unspecified=tf.zeros_like(choice.vector)))

    def start(self, encoded: State, emotion: tf.Tensor, noise: Noise) -> State:
        past = ReplyCache.empty(encoded["prompts"].value, tf.shape(emotion)[0])
        state = {**encoded, "emotion": emotion, "past": past}
        if not self.is_prompted:
            return state
        ids = self._asking_for(emotion)
        return self._extend(self.embed(ids), tf.not_equal(ids, self.text.pad), state)[1]

    def embed(self, words: tf.Tensor) -> tf.Tensor:
        return self.decoder.backbone.embed(words)

    def step(self, word: tf.Tensor, state: State) -> tuple[tf.Tensor, State, tf.Tensor]:
        words = word[:, None]
        features, following, attention = self._extend(words, all_real(words), state)
        return features[:, 0], following, tf.where(state["is_post"], attention, 0.0)

    def teach(self, words: tf.Tensor, state: State, noise: Noise) -> tf.Tensor:
        return self._extend(words, all_real(words), state)[0]

    def path_nll(
        self, encoded: State, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """Scores replies of like length together, a few at a time, to bound padding and memory."""
        lengths = tf.math.count_nonzero(tf.not_equal(reply, self.text.pad), 1, dtype=tf.int32)
        lengths, order = tf.math.top_k(lengths, tf.size(lengths))

        def score_next(first: tf.Tensor, costs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            longest = lengths[first]
            alike = tf.math.count_nonzero(3 * lengths[first:] >= 2 * longest, dtype=tf.int32)
            rows = order[first : first + tf.minimum(alike, -(-_SCORED_TOKENS // longest))]
            state = self.start(take(encoded, rows), tf.gather(emotion, rows), noise)
            nll = self.forced_nll(state, tf.gather(reply, rows)[:, :longest], noise)
            costs = tf.tensor_scatter_nd_update(costs, rows[:, None], tf.reduce_sum(nll, axis=1))
            return first + tf.size(rows), costs

        return tf.while_loop(
            lambda first, _: first < tf.size(order),
            score_next,
            (0, tf.zeros_like(order, tf.float32)),
            parallel_iterations=1,
        )[1]

    def _packing(self, ids: tf.Tensor) -> Packing:
        return Packing.of(ids, tf.not_equal(ids, self.text.pad))

    def _extend(
        self, words: tf.Tensor, real: tf.Tensor, state: State
    ) -> tuple[tf.Tensor, State, tf.Tensor]:
        prompts: PromptCache = state["prompts"].value
        attention = ReplyAttention(prompts, state["prompts"].rows, state["past"], real)
        features, past, weights = self.decoder.extend(words, state["emotion"], attention)
        return features, {**state, "past": past}, weights

    def _asking_for(self, emotion: tf.Tensor) -> tf.Tensor:
        """Returns padded ids that ask in words for each row's top emotion, and close the post."""
        ranks = tf.pad(emotion, [[0, 0], [1, 0]], constant_values=1e-6)
        return tf.gather(self.closings, tf.argmax(ranks, axis=1))


def _codec(facts: dict[str, Any], blueprint: Blueprint) -> ChatCodec:
    tables, template = BytePairTables(**facts["tokenizer"]), ChatTemplate(**facts["template"])
    return ChatCodec(tables, template, blueprint.settings.text)
