"""`tgeacm-retrieval`: answers with the stored reply that fits best, in the selected emotion."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.block import IMPOSSIBLE, precision
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term, accuracy
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.loading import load_live_model
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.models.weight_names import named_weights
from keras_tgeacm.retrieval.batches import GroupedBatches, Groups
from keras_tgeacm.retrieval.encoder import DualEncoder, Encoded, lexical_scores
from keras_tgeacm.retrieval.feelings import Feelings
from keras_tgeacm.retrieval.picker import Picker
from keras_tgeacm.retrieval.settings import RetrieverSettings
from keras_tgeacm.retrieval.store import ReplyStore, require_within_limit
from keras_tgeacm.retrieval.table import NgramTable

_MOST_NGRAMS_A_PAIR = 16
_LEAST_GROUPS = 2
_NGRAM_TABLES = ("encoder.embedding.table", "encoder.own_weights", "feelings.embedding.table")


class Retriever(ResponseModel):
    """A dual encoder joined to a learned lexical score, trained with in-batch negatives."""

    settings_class = RetrieverSettings
    uses_words = False
    gives_likelihood = False
    batch_class = Groups

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        own, frequencies = self.settings.model, blueprint.emotion_frequencies
        with precision("float32"):  # Sums over tables gain nothing from half precision.
            self.encoder = DualEncoder(blueprint.facts["ngrams"], own.units, self.context_turns)
            self.feelings = Feelings(
                self.encoder.vocabulary.rows,
                own.emotion_units,
                own.units,
                frequencies,
                self.settings.training.balance,
                own.selector_options(),
            )
        self.source = picker = Picker(
            self.encoder, self.feelings, frequencies, self.default_options
        )
        self.replies = ReplyStore(picker, blueprint)
        self._training_table: tuple[str, NgramTable] | None = None

    @classmethod
    def study(cls, blueprint: Blueprint, examples: Examples) -> dict[str, Any]:
        pairs = len(examples)
        ngrams = blueprint.facts.get("ngrams", 0) + _MOST_NGRAMS_A_PAIR * pairs
        return {"ngrams": min(blueprint.settings.model.ngrams, ngrams), "pairs": pairs}

    def prepare_training(self, corpus: Corpus) -> None:
        pairs, earlier = _sharing_texts(corpus.pairs("train")), self._earlier_replies()
        stored = [*(earlier.find() if earlier else ()), *pairs]
        require_within_limit(stored)
        self.replies.fill(stored, list(corpus.pairs("valid")))
        if earlier and not self.settings.model.fallback:
            self.replies.fallback = earlier.fallback
        table = NgramTable.of(pairs, self.context_turns)
        self._training_table = (corpus.fingerprint, table)

    def initialize(self, examples: Examples) -> None:
        assert self._training_table is not None
        table = self._training_table[1]
        if self.settings.training.warm_start:
            table = NgramTable.of(self.replies.find(), self.context_turns)
        self.encoder.vocabulary.count(table)
        self.feelings.selector.initialize(examples)

    def inherited(self, name: str, value: np.ndarray, source: Any) -> np.ndarray:
        if name not in _NGRAM_TABLES:
            return value
        rows = dict(named_weights(self))[name].numpy()
        if rows.shape[1:] != value.shape[1:]:
            return value  # The warm start names the setting that differs.
        ours, theirs = self.encoder.vocabulary.rows_shared_with(source.encoder.vocabulary)
        rows[ours] = value[theirs]
        return rows

    def batches(self, corpus: Corpus, split: str) -> GroupedBatches:
        examples = corpus.examples(split, self.emotions)
        fingerprint, table = self._training_table or ("", None)
        if table is None or (fingerprint, split) != (corpus.fingerprint, "train"):
            table = NgramTable.of(list(examples.pairs()), self.context_turns)
        groups = max(_LEAST_GROUPS, self.distribute_strategy.num_replicas_in_sync)
        pairs = self.blueprint.facts["pairs"]
        return GroupedBatches(
            examples, table, self.settings.training, groups, pairs, split == "train"
        )

    def loss_terms(self, batch: Groups, noise: Noise) -> dict[str, Term]:
        own, turns, replies = self.settings.model, batch.turns, batch.replies
        noise = Noise(tf.reshape(batch.pair_seed, [-1]), noise.training)
        rates = tf.where(turns.texts % self.encoder.turns > 0, own.context_dropout, own.dropout)
        kept = (
            _kept(noise, "turns", turns.texts // self.encoder.turns, turns.ids, rates),
            _kept(noise, "reply", replies.texts, replies.ids, own.dropout),
        )
        encoded = self.encoder.conversations(turns, kept[0]), self.encoder.replies(replies, kept[1])
        terms = self._matching_terms(batch, *encoded)
        terms |= self.feelings.loss_terms(batch, turns, encoded, kept, noise)

        def group_means(values: tf.Tensor | float) -> tf.Tensor:
            by_group = tf.reshape(values + tf.zeros([replies.count]), tf.shape(batch.pair_weight))
            return tf.math.divide_no_nan(
                tf.reduce_sum(by_group * batch.pair_weight, 1), batch.weight
            )

        return {
            name: Term(group_means(term.total), group_means(term.count), term.weight)
            for name, term in terms.items()
        }

    def refresh(self) -> None:
        self.replies.refresh()

    def save_assets(self, folder: str) -> None:
        self.replies.save(Path(folder))

    def load_assets(self, folder: str) -> None:
        self.replies.load(Path(folder))

    def _earlier_replies(self) -> ReplyStore | None:
        """The store of the retriever that training starts from."""
        if not (init := self.settings.training.warm_start):
            return None
        if not isinstance(earlier := load_live_model(init), Retriever):
            raise UserError(f"cannot start from {init}: a retriever learns only from a retriever")
        return earlier.replies

    def _matching_terms(
        self, batch: Groups, conversations: Encoded, replies: Encoded
    ) -> dict[str, Term]:
        """The cost of finding each pair's reply in its group, by each score and by both."""
        own = tf.range(replies.bags.count)
        groups = own // tf.shape(batch.pair_weight)[1]
        is_rival = tf.equal(groups[:, None], groups) & (tf.reshape(batch.pair_weight, [-1]) > 0)
        mask = tf.where(is_rival | tf.equal(own[:, None], own), 0.0, IMPOSSIBLE)
        dense = tf.matmul(self.encoder.scale * conversations.vectors, replies.vectors, False, True)
        lexical = lexical_scores(conversations, replies) + mask
        scores = {"match": dense + lexical, "dense": dense + mask, "lexical": lexical}
        costs = tf.nn.sparse_softmax_cross_entropy_with_logits
        return {
            **{f"{name}_loss": Term(costs(own, each), weight=1.0) for name, each in scores.items()},
            "match_accuracy": accuracy(scores["match"], own),
        }


def _kept(noise: Noise, name: str, pairs: tf.Tensor, ids: tf.Tensor, rates: Any) -> tf.Tensor:
    """Which n-grams survive dropout. `pairs` numbers the pair that each is in."""
    if not noise.training:
        return tf.ones_like(ids, tf.bool)
    return Noise(tf.gather(noise.seeds, pairs)).uniform(name, ids[:, None])[:, 0] >= rates


def _sharing_texts(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs with one copy of each turn: a thread's first post comes with all its replies."""
    return [
        pair._replace(post=sys.intern(pair.post), context=tuple(map(sys.intern, pair.context)))
        for pair in pairs
    ]
