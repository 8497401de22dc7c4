"""What the index keeps of each stored pair, worked out from the trained weights."""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.encoded import Labels, Rows
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.retrieval.encoder import DualEncoder
from keras_tgeacm.retrieval.feelings import Feelings
from keras_tgeacm.retrieval.ngrams import BIGRAM, KINDS, UNIGRAM, Bags, NgramReader
from keras_tgeacm.retrieval.table import NgramTable
from keras_tgeacm.runtime import LANES
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.tokenizer import as_tensor

_CHUNK_PAIRS = 40_000
# The weights of the rough score that makes the shortlist, chosen on Weibo's validation split.
_REPLY_VECTOR, _OWN_CONVERSATION, _SHARED_NGRAMS = 0.5, 0.27, 0.6
_LEANING = {UNIGRAM: (0.9, 0.67), BIGRAM: (0.27, 0.92)}
"""By kind: what a borrowed n-gram costs for each unit of rarity, and above which rarity."""


class Entries(NamedTuple):
    keys: np.ndarray
    """`[pairs, units]`: the reply's vector, plus that of the conversation which it answered."""
    emotions: np.ndarray
    """`[pairs, emotions]`: the mean of the reply's label and the classifier's probabilities."""
    fingerprints: np.ndarray
    lengths: np.ndarray
    """How many of the n-grams below belong to each reply."""
    ngrams: np.ndarray
    weights: np.ndarray
    leaning: np.ndarray
    """What a rare n-gram that the reply took from its own thread costs in any other."""
    post_lengths: np.ndarray
    """Like `lengths`, for the next two. Only a post that had no context has n-grams here."""
    post_ngrams: np.ndarray
    post_tfidf: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def without(self, is_removed: np.ndarray) -> Entries:
        by_reply, by_post = (np.repeat(is_removed, n) for n in (self.lengths, self.post_lengths))
        masks = [*[is_removed] * 4, *[by_reply] * 3, is_removed, *[by_post] * 2]
        return Entries(*(values[~mask] for values, mask in zip(self, masks, strict=True)))


def entries_of(
    pairs: Sequence[Pair], encoder: DualEncoder, feelings: Feelings, emotions: Sequence[str]
) -> Entries:
    """Encodes one or more pairs, a chunk at a time."""
    names = [canonical_emotion(name) for name in emotions]

    def encode(chunk: Sequence[Pair]) -> Entries:
        table = NgramTable.of(chunk, encoder.turns - 1)
        ngrams = table.texts.take(table.replies)
        replies = encoder.replies(_bags(ngrams))
        texts = _bags(table.texts)
        turns = tf.gather(encoder.text_vectors(texts, encoder.vocabulary(texts.ids)), table.turns)
        conversations = encoder.joined(turns, tf.constant(table.texts.lengths[table.turns] > 0))

        rarity = encoder.vocabulary.rarities(replies.lookup).numpy()
        leaning = sum(
            (ngrams.values % len(KINDS) == kind) * cost * np.maximum(rarity - least, 0)
            for kind, (cost, least) in _LEANING.items()
        )
        posts = table.texts.take(table.turns[:, 0] * [not pair.context for pair in chunk])
        post_tfidf = encoder.vocabulary.tfidf(_bags(posts), encoder.vocabulary(posts.values))
        labels = Labels.of([pair.response_emotion for pair in chunk], names)
        felt = feelings.of_replies(replies).numpy() + labels.multi_hot[labels.sets]
        return Entries(
            keys=(_REPLY_VECTOR * replies.vectors + _OWN_CONVERSATION * conversations).numpy(),
            emotions=felt / felt.sum(axis=1, keepdims=True),
            fingerprints=fingerprints_of([pair.response for pair in chunk]),
            lengths=ngrams.lengths,
            ngrams=ngrams.values,
            weights=_SHARED_NGRAMS * replies.weights.numpy(),
            leaning=(leaning * table.borrowed()).astype(np.float32),
            post_lengths=posts.lengths,
            post_ngrams=posts.values,
            post_tfidf=post_tfidf.numpy(),
        )

    with ThreadPoolExecutor(LANES) as lanes:
        chunks = itertools.batched(pairs, _CHUNK_PAIRS, strict=False)
        return Entries.joined(list(lanes.map(encode, chunks)))


def fingerprints_of(texts: Sequence[str]) -> np.ndarray:
    return NgramReader().fingerprints(as_tensor(texts)).numpy()


def _bags(rows: Rows) -> Bags:
    return Bags.from_lengths(rows.values, rows.lengths)
