"""Trains word vectors on a corpus, in the words that the chat models use."""

from keras_tgeacm.atomic import require_unused
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.labelling.numbered_corpus import number_corpus
from keras_tgeacm.labelling.skip_gram import train_skip_gram
from keras_tgeacm.labelling.sswe import train_sswe
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.word_vectors import save_vectors

METHODS = ("sswe", "word2vec")


def train_vectors(
    method: str,
    data: FilePath,
    out: FilePath,
    size: int = 200,
    epochs: int = 5,
    min_count: int = 2,
    polarity_weight: float = 0.5,
    seed: int = 0,
) -> int:
    """Writes vectors in word2vec's text format, and returns how many."""
    method = method.lower()
    if method not in METHODS:
        raise UserError(unknown_name("method", method, METHODS))
    require_unused(out)
    corpus = number_corpus(data, min_count)
    if method == "sswe":
        matrix = train_sswe(corpus, size, epochs, polarity_weight, seed)
    else:
        matrix = train_skip_gram(corpus, size, epochs, seed)
    save_vectors(out, corpus.words, matrix)
    return len(corpus.words)
