"""The decoding loop, on a table of next-word probabilities whose right answers can be computed."""

import collections
import itertools

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax, softmax

from keras_tgeacm.config.decoding import DecodingOptions, DecodingSettings
from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.decoding.blocklist import blocked_pattern
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.generator import Generator
from keras_tgeacm.decoding.row_options import ALL_FEATURES, RowOptions, option_columns
from keras_tgeacm.decoding.rules import EchoPenalty, Step
from keras_tgeacm.decoding.source import reply_graph
from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax
from keras_tgeacm.layers.emotion_choice import EmotionChoice
from keras_tgeacm.text.codec import Copyable
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.vocabulary import END, SPECIAL_TOKENS, START, Vocabulary
from tests.support import reply_eagerly

WORDS = ["他", "妈", "天气", "[哈哈]"]
SIZE = len(SPECIAL_TOKENS) + len(WORDS)


class Table(Decodable):
    """Logits are the sum of rows for the last word, the post's first word and the emotion."""

    emotions, emotion_frequencies, takes_emotion = ["sad", "happy"], [0.5, 0.5], True
    default_options = DecodingOptions(max_length=4)

    def __init__(self, **blocking):
        draw = np.random.default_rng(3)
        self.by_word, self.by_post = draw.normal(size=(2, SIZE, SIZE)).astype("float32")
        self.by_emotion = 2 * draw.normal(size=(2, SIZE)).astype("float32")
        self.text = TextPipeline(
            Vocabulary(SPECIAL_TOKENS + WORDS, [10] * SIZE), TextSettings(max_length=5)
        )
        self.source = Generator(self)
        self.blocked_pattern = blocked_pattern(DecodingSettings(**blocking))
        self.output_layer = AdaptiveSoftmax(SIZE, SIZE)
        self.output_layer.head.kernel.assign(np.eye(SIZE))

    def choose_emotion(self, post):
        forecast = tf.tile([[0.75, 0.25]], [tf.shape(post)[0], 1])
        return EmotionChoice(forecast, forecast, 0 * forecast, 0 * forecast)

    def encode(self, post, noise):
        return {"logits": tf.gather(self.by_post, post[:, 0]), "post": tf.cast(post, tf.float32)}

    def start(self, encoded, emotion, noise):
        return {**encoded, "logits": encoded["logits"] + emotion @ self.by_emotion}

    def embed(self, words):
        return tf.gather(self.by_word, words)

    def step(self, word, state):
        return word + state["logits"], state, state["post"]

    def log_probabilities(self, previous, post=4, emotion=(0, 0)):
        return log_softmax(
            self.by_word[previous] + self.by_post[post] + np.dot(emotion, self.by_emotion)
        )

    def replies(self, posts, emotions=None, **options):
        return [r.decode() for r in reply_eagerly(self, posts, emotions, **options)["response"]]


@pytest.fixture(scope="module")
def table():
    return Table()


def spelled(ids):
    return "".join(WORDS[word - 4] for word in ids if word != END)


def all_replies(longest):
    for length in range(1, longest + 1):
        for words in itertools.product(range(4, SIZE), repeat=length):
            yield words if length == longest else (*words, END)


@pytest.mark.parametrize(
    ("penalty", "strength", "anti_generic"), [(0, 0, 0), (1, 0, 0), (0.6, 1.5, 0.7)]
)
def test_a_wide_beam_is_exhaustive_search(table, penalty, strength, anti_generic):
    def score(reply):
        total = 0
        for previous, word in zip((START, *reply), reply, strict=False):
            own = table.log_probabilities(previous, emotion=(1, 0))[word]
            no_emotion = table.log_probabilities(previous)[word]
            no_post = table.log_probabilities(previous, END, (1, 0))[word]
            allowed = END + (previous == START)
            best = table.log_probabilities(previous, emotion=(1, 0))[allowed:].max()
            most = 8 if own >= best - np.log(100) else 0
            contrasts = np.clip([own - no_emotion, own - no_post], -8, most)
            total += own + np.dot([strength, anti_generic], contrasts)
        return total / len(reply) ** penalty

    best = sorted(all_replies(2), key=score, reverse=True)
    options = {
        "length_penalty": penalty,
        "emotion_strength": strength,
        "anti_generic": anti_generic,
    }
    found = reply_eagerly(
        table, ["他"], ["sad"], search="beam", beam_width=64, n_best=64, max_length=2, **options
    )
    assert [text.decode() for text in found["alternatives"][0]] == [
        spelled(reply) for reply in best
    ]
    np.testing.assert_allclose(found["scores"][0], [score(reply) for reply in best], atol=1e-4)


def test_greedy_is_a_beam_of_one_and_a_sample_of_one(table):
    expected = []
    for post in range(4, SIZE):
        reply = []
        while len(reply) < 4 and END not in reply:
            first = END if reply else END + 1
            reply.append(
                first + table.log_probabilities([START, *reply][-1], post)[first:].argmax()
            )
        expected.append(spelled(reply))
    for options in (
        {"search": "greedy"},
        {"search": "beam", "beam_width": 1},
        {"search": "sample", "top_k": 1},
        {"search": "sample", "top_p": 1e-6},
    ):
        assert table.replies(WORDS, **options) == expected


@pytest.mark.parametrize(
    ("options", "kept"),
    [({}, 4), ({"temperature": 2}, 4), ({"top_k": 2}, 2), ({"top_p": 0.8}, None)],
)
def test_samples_follow_the_distribution(table, options, kept):
    posts = [f"他 {number}" for number in range(3000)]
    counts = collections.Counter(table.replies(posts, search="sample", max_length=1, **options))
    expected = softmax(table.log_probabilities(START)[4:] / options.get("temperature", 1))
    order = np.argsort(-expected)
    kept = kept or 1 + np.searchsorted(np.cumsum(expected[order]), 0.8)
    expected[order[kept:]] = 0
    assert len(counts) == kept
    np.testing.assert_allclose(
        [counts[w] / 3000 for w in WORDS], expected / expected.sum(), atol=0.03
    )


def test_another_seed_gives_other_samples_and_reranking_better_ones(table):
    posts = [f"他 {number}" for number in range(50)]
    one = reply_eagerly(table, posts, search="sample")
    assert table.replies(posts, search="sample", seed=1) != table.replies(posts, search="sample")
    many = reply_eagerly(table, posts, search="sample", samples=5, n_best=5)
    assert (np.diff(many["scores"]) <= 0).all()
    assert (many["scores"][:, 0] >= one["scores"][:, 0] - 1e-6).all()
    assert many["scores"][:, 0].mean() > one["scores"].mean()


OPTIONS = st.builds(
    DecodingOptions,
    search=st.sampled_from(["greedy", "beam", "sample"]),
    beam_width=st.integers(1, 4),
    samples=st.integers(1, 3),
    top_k=st.integers(1, 6),
    top_p=st.sampled_from([0.5, 1]),
    seed=st.integers(0, 9),
    min_length=st.integers(0, 2),
    max_length=st.integers(2, 5),
    no_repeat_ngram=st.integers(0, 3),
    no_echo_ngram=st.integers(0, 2),
    block_words=st.booleans(),
    draw_emotion=st.booleans(),
    **dict.fromkeys(
        [
            "repetition_penalty",
            "emoticon_penalty",
            "emotion_strength",
            "anti_generic",
        ],
        st.sampled_from([0, 0.8]),
    ),
)
POSTS = st.lists(st.sampled_from([*WORDS, "?"]), max_size=3).map(" ".join)


@settings(max_examples=12)
@given(st.lists(st.tuples(POSTS, st.sampled_from(["", "sad"]), OPTIONS), min_size=2, max_size=3))
def test_any_requests_can_share_a_batch(table, requests):
    posts, emotions, options = zip(*requests, strict=True)
    columns = tf.nest.map_structure(
        lambda *c: tf.concat(c, 0), *(option_columns(o, 1) for o in options)
    )
    together = reply_graph(
        table,
        tf.constant(posts),
        tf.fill([len(posts)], ""),
        tf.constant(emotions),
        RowOptions(columns, ALL_FEATURES),
    )
    alone = [table.replies([p], [e], **o.model_dump())[0] for p, e, o in requests]
    assert [reply.decode() for reply in together["response"].numpy()] == alone


@pytest.mark.parametrize("size", [1, 2, 3])
def test_no_ngram_repeats_and_lengths_hold(table, size):
    posts = [f"他 {number}" for number in range(60)]
    options = {"search": "sample", "min_length": 3, "max_length": 10}

    def repeats(size, replies):
        sequences = [r.replace("天气", "天").replace("[哈哈]", "哈") for r in replies]
        assert all(3 <= len(each) <= 10 for each in sequences)
        grams = [[s[i : i + size] for i in range(len(s) - size + 1)] for s in sequences]
        return any(len(set(each)) < len(each) for each in grams)

    assert repeats(size, table.replies(posts, **options))
    blocked = table.replies(posts, no_repeat_ngram=size, **options)
    assert not repeats(size, blocked)
    assert size == 1 or repeats(size - 1, blocked)


def test_penalties_move_their_own_words(table):
    posts = [f"他 天气 {number}" for number in range(200)]

    def uses(word, **options):
        return [reply.count(word) for reply in table.replies(posts, search="sample", **options)]

    assert sum(uses("[哈哈]")) > 0 == sum(uses("[哈哈]", emoticon_penalty=20))
    assert max(uses("他")) > 1 == max(uses("他", repetition_penalty=20))


def test_a_blocked_phrase_cannot_span_tokens():
    table = Table(blocklist=["他妈"])
    posts = [f"妈 {number}" for number in range(300)]
    assert any("他妈" in reply for reply in table.replies(posts, search="sample"))
    blocked = table.replies(posts, search="sample", block_words=True)
    assert not any("他妈" in reply for reply in blocked)
    assert any("他" in reply and "妈" in reply for reply in blocked)


@pytest.mark.parametrize("search", ["greedy", "beam", "sample"])
def test_rules_that_exclude_every_word_still_end_the_reply(search):
    table = Table(blocklist=WORDS, builtin_blocklist=False)
    assert table.replies(WORDS, search=search, block_words=True, min_length=3) == [""] * 4


def test_a_drawn_emotion_is_the_one_reported_and_used(table):
    posts = [f"他 {number}" for number in range(1000)]
    drawn = reply_eagerly(table, posts, draw_emotion=True)
    assert drawn["response_emotion"][:, 0].mean() == pytest.approx(0.9, abs=0.03)
    names = [table.emotions[row.argmax()] for row in drawn["response_emotion"]]
    np.testing.assert_allclose(drawn["scores"], reply_eagerly(table, posts, names)["scores"])
    assert np.ptp(drawn["scores"]) > 0.01


def test_the_echo_penalty_grows_with_each_rare_word_taken_from_the_prompt():
    history, words = tf.constant([[7, 200, 300], [7, 400, 8]]), tf.constant([[500, 7, 400]] * 2)
    prompt = Copyable(tf.constant([[7, 200, 300, 500]] * 2), None)
    step = Step(None, None, history, words, None, {}, prompt, None)
    np.testing.assert_array_equal(EchoPenalty()(step, 1.5), [[-3, 0, 0], [0, 0, 0]])


def test_no_ngram_of_the_post_is_echoed(table):
    posts = [f"妈 天气 {number}" for number in range(200)]
    assert any("妈天气" in reply for reply in table.replies(posts, search="sample"))
    replies = table.replies(posts, search="sample", no_echo_ngram=2)
    assert not any("妈天气" in reply for reply in replies)
    assert any("妈" in reply and "天气" in reply for reply in replies)
