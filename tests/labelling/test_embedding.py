import itertools
import random

import numpy as np
import pytest

from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.embedding import train_vectors
from keras_tgeacm.labelling.numbered_corpus import number_corpus
from keras_tgeacm.labelling.skip_gram import skip_gram_loss
from keras_tgeacm.labelling.sswe import SSWE
from keras_tgeacm.labelling.word_table import WordTable
from keras_tgeacm.text.word_vectors import load_vectors

GOOD, BAD = ["good", "fine", "nice", "sweet"], ["bad", "poor", "grim", "sour"]


@pytest.fixture(scope="module")
def reviews(tmp_path_factory, write_rows):
    """Pleasant and unpleasant words in the same contexts: only the labels tell them apart."""
    rng = random.Random(0)
    rows = []
    for _ in range(1500):
        emotion, words = rng.choice([("happy", GOOD), ("sad", BAD)])
        text = f"n{rng.randrange(30)} is {rng.choice(words)} at n{rng.randrange(30)}"
        rows.append({"text": text, "emotion": emotion})
    return write_rows(tmp_path_factory.mktemp("reviews") / "train.jsonl", rows)


def cosines(path, words):
    matrix = load_vectors(path, words).matrix
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix @ matrix.T


def test_polarity_loss_separates_words_that_share_contexts(tmp_path, reviews):
    gaps = []
    for weight in (0.5, 0):
        train_vectors("sswe", reviews, tmp_path / str(weight), size=16, polarity_weight=weight)
        similar = cosines(tmp_path / str(weight), GOOD + BAD)
        gaps.append((similar[:4, :4] + similar[4:, 4:]).mean() / 2 - similar[:4, 4:].mean())
    assert gaps[0] > gaps[1] + 0.3


def test_loss_is_the_mix_of_two_hinges():
    network, polarities = SSWE(5), np.array([1, -1, 0, 1], np.float32)
    vectors = np.random.default_rng(0).normal(size=(4, 4, 5)).astype(np.float32)
    first, bias, second = network.get_weights()
    true, corrupted = (
        np.clip(vectors[:, window].reshape(4, 15) @ first + bias, -1, 1) @ second
        for window in ([0, 1, 2], [0, 3, 2])
    )
    language = np.maximum(0, 1 - true[:, 0] + corrupted[:, 0])
    sentiment = np.maximum(0, 1 - polarities * true[:, 1] + polarities * corrupted[:, 1])
    expected = 0.7 * language.sum() + 0.3 * sentiment[polarities != 0].sum()
    assert float(network.hinge_loss(vectors, polarities, 0.3)) == pytest.approx(expected, 1e-5)


def test_word2vec_groups_words_by_context(tmp_path, reviews):
    train_vectors("word2vec", reviews, tmp_path / "v.txt", size=16, epochs=20)
    similar = cosines(tmp_path / "v.txt", ["good", "bad", "is", "at"])
    assert similar[0, 1] > similar[0, 2:].max()


def test_skip_gram_loss_is_the_mean_over_window_sizes():
    rng = np.random.default_rng(0)
    texts = [-1, -1, *[0] * 7, 1, 1]
    centres, targets = (rng.normal(size=(rows, 4)).astype(np.float32) for rows in (11, 14))
    expected = 0.0
    for window, (i, j) in itertools.product(range(1, 6), itertools.permutations(range(2, 11), 2)):
        if abs(i - j) <= window and texts[i] == texts[j]:
            noise = np.log1p(np.exp(targets[11:] @ centres[i])).mean()
            expected += (np.log1p(np.exp(-centres[i] @ targets[j])) + 5 * noise) / 5
    loss = skip_gram_loss(centres[None], targets[None], np.array([texts]))
    assert float(loss) == pytest.approx(expected, 1e-5)


def test_a_repeated_words_gradients_are_summed_before_adagrad_squares_them():
    table = WordTable(np.zeros((3, 1)), learning_rate=0.5, accumulator=7.0)
    table.update([[2, 0, 2]], [[[1.0], [-3.0], [2.0]]])
    np.testing.assert_allclose(table.vectors[:, 0], [0.375, 0, -0.375], rtol=1e-5)


@pytest.mark.parametrize("method", ["sswe", "word2vec"])
def test_the_seed_alone_decides_the_vectors(tmp_path, write_rows, method):
    rows = [{"text": "a b a", "emotion": "happy"}, {"text": "b a b", "emotion": "sad"}]
    data, state = write_rows(tmp_path / "rows.jsonl", rows), random.getstate()
    for name in "12":
        train_vectors(method, data, tmp_path / name, size=4, epochs=1)
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()
    assert random.getstate() == state


def test_words_are_numbered_by_frequency_and_rare_ones_dropped(tmp_path, write_rows):
    rows = [{"text": "b a once a", "emotion": "angry"}, {"text": "a b"}, {"text": "a b"}]
    corpus = number_corpus(write_rows(tmp_path / "rows.jsonl", rows), min_count=2)
    assert corpus.words == ["a", "b"]
    assert corpus.tokens.tolist() == [1, 0, 2, 0, 0, 1]
    assert corpus.lengths.tolist() == [4, 2]
    assert corpus.polarities.tolist() == [-1, 0]


@pytest.mark.parametrize(
    ("method", "text", "message"),
    [("sswe", "a b a b", "labelled"), ("sswe", "a", "too little"), ("ssew", "a", "mean 'sswe'")],
)
def test_mistakes_are_named(tmp_path, method, text, message):
    (tmp_path / "texts.txt").write_text(text)
    with pytest.raises(UserError, match=message):
        train_vectors(method, tmp_path / "texts.txt", tmp_path / "v.txt")
    assert not (tmp_path / "v.txt").exists()
