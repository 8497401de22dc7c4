"""Context and copying, on a task that only they can solve."""

import random
import string

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from keras_tgeacm import build_model, load_corpus
from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.decoding.source import score_graph
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.vocabulary import SPECIAL_TOKENS, Vocabulary
from tests.support import first_batch, reply_eagerly, tiny, write_corpus

pytestmark = pytest.mark.xdist_group("conversations")


def introductions(count, seed):
    """Two people give names that the vocabulary lacks, and the reply greets the first."""
    draw = random.Random(seed)
    for _ in range(count):
        asker, other = ("".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(2))
        yield {
            "context": [f"i am {asker}", " ", f"and i\nam {other}"],
            "post": "and who am i",
            "response": f"hello {asker}",
            "response_emotion": "happy",
        }


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    return load_corpus(write_corpus(folder, train=introductions(640, 0), valid=introductions(8, 1)))


@pytest.fixture(scope="module")
def model(corpus):
    overrides = tiny("seq2seq", text__vocabulary_size=10, model__context_dropout=0)
    overrides |= {"model.prompt_units": 32, "training.learning_rate": 0.01}
    model = build_model("seq2seq", corpus, overrides | {"decoding.blocklist": ["zzyzx"]})
    model.fit(corpus.dataset("train", model), epochs=6, verbose=0)
    return model


def greeting(model, context):
    return reply_eagerly(model, ["and who am i"], None, [context], search="greedy")["response"][0]


def test_an_unknown_word_is_copied_from_the_right_speaker(model):
    assert greeting(model, "i am quentin\nand i am ursula") == b"Hello quentin"


def test_a_blocked_word_is_not_copied(model):
    assert b"zzyzx" not in greeting(model, "i am zzyzx\nand i am ursula")


def test_a_copied_word_is_not_charged_as_unknown(model):
    contexts = ["i am quentin\nand i am ursula", "i am wilma\nand i am ursula"]
    texts = (["and who am i"] * 2, contexts, ["hello quentin"] * 2, [""] * 2)
    scores = score_graph(model, *map(tf.constant, texts))
    assert list(scores["unknown_characters"]) == [0, 7]
    assert scores["nll"][0] < 0.5 < scores["nll"][1]


def test_batches_and_the_graph_read_a_conversation_alike(model, corpus):
    pairs, batch = list(corpus.pairs("valid")), first_batch(corpus, model)
    contexts = [f"{p.context[0]}\n{' '.join(p.context[2].split())}" for p in pairs]
    read = model.text.read_prompts(tf.constant([p.post for p in pairs]), tf.constant(contexts))
    for ours, theirs in zip(read.ids, batch.prompt, strict=True):
        np.testing.assert_array_equal(ours, theirs[:8])


WORDS = st.lists(st.sampled_from(["a", "b", "zebra"]), min_size=1, max_size=4)


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, max_size=4)), min_size=1, max_size=3))
def test_a_long_prompt_loses_its_oldest_tokens(conversations):
    settings = TextSettings(max_length=3, context_turns=3, context_length=5)
    text = TextPipeline(Vocabulary([*SPECIAL_TOKENS, "a", "b"], [1] * 6), settings)
    posts = [" ".join(post) for post, _ in conversations]
    contexts = ["\n".join(map(" ".join, turns)) for _, turns in conversations]
    read = text.read_prompts(tf.constant(posts), tf.constant(contexts))
    for row, (post, turns) in enumerate(conversations):
        kept = turns[-3:]
        marked = [(word, len(kept) - n) for n, turn in enumerate(kept) for word in turn][-5:]
        words = [word.decode() for word in read.words[row].numpy() if word]
        assert words == post[-3:] + [word for word, _ in marked]
        assert list(np.trim_zeros(read.ids.turns[row].numpy())) == [back for _, back in marked]
        assert read.cut[row] == (len(post) > 3)
