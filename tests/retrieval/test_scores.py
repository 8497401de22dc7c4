"""The retriever's arithmetic, against plain Python and NumPy."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.retrieval.calibration import Calibration, hit_chances
from keras_tgeacm.retrieval.encoder import DualEncoder, lexical_scores
from keras_tgeacm.retrieval.fit import USUAL_WORDING, fit_scores
from keras_tgeacm.retrieval.index import Query
from keras_tgeacm.retrieval.ngrams import NgramReader, newest_first
from keras_tgeacm.retrieval.table import NgramTable
from tests.support import randomize

PAIRS = [
    Pair("who won", "Zidane won", context=("did Zidane play", "yes")),
    Pair("and Zidane", "Zidane is great", context=("did Zidane play",)),
    Pair("who won", "it is great"),
    *[Pair("it rains", "it is sad")] * 9,
]


def ngrams(*texts):
    bags = NgramReader().bags(tf.constant(texts))
    return [set(bags.ids[bags.texts == number].numpy()) for number in range(len(texts))]


def by_ngram(encoded, number):
    own, weights = encoded.bags.texts.numpy() == number, {}
    for ngram, weight in zip(
        encoded.bags.ids[own].numpy(), encoded.weights[own].numpy(), strict=True
    ):
        weights[ngram] = weights.get(ngram, 0) + weight
    return weights


def overlap(one, other):
    return sum(weight * other.get(ngram, 0) for ngram, weight in one.items())


@pytest.fixture(scope="module")
def encoder():
    encoder = randomize(DualEncoder(40, 8, context_turns=2))
    encoder.vocabulary.count(NgramTable.of(PAIRS, 2))
    return encoder


def encode(encoder, posts, contexts, replies):
    reader, turns = NgramReader(), newest_first(tf.constant(posts), tf.constant(contexts), 2)
    conversations = encoder.conversations(reader.bags(tf.reshape(turns, [-1])))
    return conversations, encoder.replies(reader.bags(tf.constant(replies)))


def test_tokens_are_words_characters_and_whole_emoticons():
    tokens, owners = NgramReader().tokens(tf.constant(["ＯK,don’t 好吃[哈哈]👍🏽", "", "Ça va"]))
    assert [token.decode() for token in tokens.numpy()] == (
        ["ok", ",", "don't", "好", "吃", "[哈哈]", "👍🏽", "ça", "va"]
    )
    assert owners.numpy().tolist() == [0] * 7 + [2] * 2


@given(
    st.lists(st.lists(st.sampled_from(["a", "bb", "好", "!"]), max_size=5), min_size=2, max_size=2)
)
def test_texts_share_exactly_the_ngrams_that_their_tokens_share(texts):
    padded = [["^", *words, "$"] if words else [] for words in texts]
    one, other = ({*words[1:-1], *zip(words, words[1:], strict=False)} for words in padded)
    ours, theirs = ngrams(*map(" ".join, texts))
    assert (len(ours), len(theirs), len(ours & theirs)) == (len(one), len(other), len(one & other))


def test_turns_come_newest_first_and_the_oldest_are_dropped():
    turns = newest_first(tf.constant(["p", "q", "r"]), tf.constant(["a\nb\nc", "", "d"]), 2)
    assert turns.numpy().tolist() == [[b"p", b"c", b"b"], [b"q", b"", b""], [b"r", b"d", b""]]


def test_a_name_from_the_conversation_is_borrowed_and_topical(encoder):
    table = NgramTable.of(PAIRS, 2)
    expected = [
        ngram in set().union(*ngrams(pair.post, *pair.context))
        for pair in PAIRS
        for ngram in sorted(ngrams(pair.response)[0])
    ]
    assert table.borrowed().tolist() == expected

    def topicality(word):
        lookup = encoder.vocabulary(NgramReader().bags(tf.constant([word])).ids[:1])
        return encoder.vocabulary.topicality.numpy()[lookup.rows[0]]

    # Both replies with the name took it from their conversation; 3 turns in 12 pairs have it.
    assert topicality("zidane") == pytest.approx(np.log((1 - 3 / 12) / (1 - 2.1 / 4)), rel=1e-4)
    assert topicality("is") < 0.05


def test_the_lexical_score_sums_the_weights_of_shared_ngrams(encoder):
    posts, contexts = ["who won", "", "it is it"], ["Zidane won\nwho", "", "new"]
    asked, replies = encode(encoder, posts, contexts, ["Zidane won", "new it", "", "no"])
    expected = [
        [overlap(by_ngram(asked, i), by_ngram(replies, j)) for j in range(4)] for i in range(3)
    ]
    assert np.count_nonzero(expected) == 2
    np.testing.assert_allclose(lexical_scores(asked, replies), expected, rtol=1e-5)


def test_copying_the_post_costs_and_agreeing_with_the_shortlist_gains(encoder):
    def fits(post, shortlist, given):
        asked, replies = encode(encoder, [post], [""], [*shortlist, *given])
        query = Query(tf.zeros(8), asked.bags.ids, 0 * asked.weights, None, None)
        scores = fit_scores(encoder, query, replies, tf.zeros(len(shortlist)))
        return scores.numpy()[len(shortlist) :]

    # The words are unknown, so they have no vectors, and only the named term differs.
    copy, other = fits("aa bb", ["xx"], ["aa bb", "cc dd"])
    assert copy < other - 3
    usual, unusual = fits("aa", ["cc dd", "cc dd", "ee ff"], ["cc dd", "ee ff"])
    assert usual - unusual == pytest.approx(USUAL_WORDING * (2 / 3 - 1 / 3), abs=1e-3)


def test_calibration_recovers_known_chances_and_the_share_of_fallbacks():
    draw = np.random.default_rng(0)
    fits = draw.normal(8, 3, 4000)
    hits = draw.random(4000) < 1 / (1 + np.exp(3 - 0.4 * fits))
    fitted = Calibration.fitted(fits, hits.astype(float), 0.03)
    assert fitted[:2] == pytest.approx((0.4, -3), rel=0.1)
    assert np.mean(fits < fitted.least_fit) == pytest.approx(0.03, abs=0.001)
    assert Calibration.fitted(fits + 100, hits * 1.0, 0.03).least_fit < (fits + 100).min()
    # Twenty conversations cannot show where the lowest 3% begin.
    assert Calibration.fitted(fits[:20], hits[:20] * 1.0, 0.03).least_fit < -1e6
    assert Calibration.fitted(-fits, hits * 1.0, 0.03).slope == 0


def test_a_pick_is_a_hit_when_the_real_reply_is_its_nearest():
    east, north, west = np.array([[1.0, 0], [0, 1], [-1, 0]])
    chances = hit_chances(np.array([east] * 3), np.array([east, north, west]), np.array([north]))
    np.testing.assert_allclose(chances, [1, 0.5**9, 0])
