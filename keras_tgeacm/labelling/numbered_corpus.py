"""A corpus as word numbers, from which word vectors are trained."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keras_tgeacm.corpus.emotions import polarity
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.examples import read_distinct
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.tokenizer import segment


@dataclass(frozen=True)
class NumberedCorpus:
    """All texts end to end, as numbers into `words`. `len(words)` stands for any rarer word."""

    words: list[str]
    tokens: np.ndarray
    lengths: np.ndarray
    polarities: np.ndarray
    """Each text's polarity: 1, -1, or 0 for neutral and unlabelled."""


def number_corpus(data: FilePath, min_count: int) -> NumberedCorpus:
    """Numbers the words of `data` by frequency. A post with many replies is read once."""
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    tokens, lengths, polarities = array("i"), array("i"), array("b")

    def texts() -> Iterator[str]:
        for row in read_distinct(data):
            polarities.append(polarity(row.emotion[0]) if row.emotion else 0)
            yield row.text

    for words in segment(texts()):
        tokens.extend(numbers[word] for word in words)
        lengths.append(len(words))
    counts = np.bincount(np.asarray(tokens, np.int32))
    order = np.argsort(-counts, kind="stable")
    kept = int(np.count_nonzero(counts >= min_count))
    if kept < 2:
        raise UserError(f"{data} has too little text: under two words occur {min_count} times.")
    renumbered = np.minimum(np.argsort(order), kept).astype(np.int32)
    seen = list(numbers)
    return NumberedCorpus(
        [seen[number] for number in order[:kept]],
        renumbered[np.asarray(tokens)],
        np.asarray(lengths),
        np.asarray(polarities),
    )
