"""Counts a vocabulary from segmented examples."""

from dataclasses import replace

import numpy as np

from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.corpus.encoded import Examples, Rows
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.subwords import train_subwords
from keras_tgeacm.text.tokenizer import UNKNOWN_MARKER, as_tensor
from keras_tgeacm.text.vocabulary import END, SPECIAL_TOKENS, Vocabulary


def count_vocabulary(examples: Examples, words: list[str], settings: TextSettings) -> Vocabulary:
    """Returns the most useful tokens of the numbered `words`, by their frequency in replies."""
    in_replies = _counts(examples.replies.values, len(words))
    # A post comes again with each of its replies, which must not crowd out reply words.
    usefulness = in_replies + np.sqrt(_counts(examples.posts.values, len(words)))
    if UNKNOWN_MARKER in words:
        usefulness[words.index(UNKNOWN_MARKER)] = 0
    first = len(SPECIAL_TOKENS)
    if settings.subwords:
        counted = dict(zip(words, np.ceil(usefulness).astype(int).tolist(), strict=True))
        model, kept = train_subwords(counted, settings.vocabulary_size)
    else:
        size = min(settings.vocabulary_size - first, int(np.count_nonzero(usefulness)))
        model, kept = None, [words[i] for i in np.argsort(-usefulness, kind="stable")[:size]]

    tokens = SPECIAL_TOKENS + kept
    unordered = Vocabulary(tokens, [0] * len(tokens), subword_model=model)
    ids = ids_of_words(words, TextPipeline(unordered, settings), known_only=True)
    counts = np.bincount(ids.values, np.repeat(in_replies, ids.lengths), len(tokens))
    counts[END] = len(examples)
    order = [*range(first), *(first + np.argsort(-counts[first:], kind="stable")).tolist()]
    return replace(
        unordered, words=[tokens[i] for i in order], counts=counts[order].astype(int).tolist()
    )


def ids_of_words(words: list[str], text: TextPipeline, known_only: bool) -> Rows:
    """Returns a row of token ids for each word."""
    pieces = text.pieces(as_tensor(words))
    ids = text.ids(pieces.values)
    return Rows((text.known(ids) if known_only else ids).numpy(), pieces.row_splits.numpy())


def _counts(values: np.ndarray, size: int) -> np.ndarray:
    """`np.bincount`, without its 64-bit copy of a large corpus."""
    counts = np.zeros(size, np.int64)
    np.add.at(counts, values, 1)
    return counts
