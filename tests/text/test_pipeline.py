import itertools

import numpy as np
import pytest

from keras_tgeacm import UserError, load_corpus
from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.text.codec import Copyable
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.tokenizer import as_tensor
from keras_tgeacm.text.vocabulary import END, SPECIAL_TOKENS, UNKNOWN, Vocabulary


def read_posts(text, posts):
    return text.read_prompts(posts, as_tensor([""] * len(posts)))


@pytest.fixture(scope="module")
def starter():
    return load_corpus(STARTER_CORPUS)


def test_training_and_the_graph_read_a_post_alike(starter):
    for settings in (
        TextSettings(vocabulary_size=500),
        TextSettings(vocabulary_size=1500, subwords=True),
    ):
        text = TextPipeline(
            starter.vocabulary(settings), settings.model_copy(update={"max_length": 40})
        )
        ids = read_posts(
            text, as_tensor(pair.post for pair in starter.pairs("valid"))
        ).ids.post.numpy()
        posts = starter.examples("valid", starter.emotions, text).posts
        np.testing.assert_array_equal(ids[ids > 0], posts.values)
        np.testing.assert_array_equal(np.count_nonzero(ids, axis=1), posts.lengths)
        assert (ids == UNKNOWN).any() != settings.subwords


def test_subwords_spell_any_text(starter):
    text = TextPipeline(
        starter.vocabulary(TextSettings(vocabulary_size=1500, subwords=True)),
        TextSettings(max_length=60),
    )
    texts = ["龘靐今天真好[哈哈]", "Zebras don't fly 🦓"]
    assert [
        t.decode() for t in text.write(read_posts(text, as_tensor(texts)).ids.post).numpy()
    ] == texts
    with pytest.raises(UserError, match="too small for subwords"):
        starter.vocabulary(TextSettings(vocabulary_size=100, subwords=True))


def test_empty_and_long_posts(starter):
    text = TextPipeline(starter.vocabulary(TextSettings()), TextSettings(max_length=3))
    posts = read_posts(text, as_tensor(["", "好 好 好", "好 好 好 好", " " * 5000 + "好"]))
    assert posts.cut.numpy().tolist() == [False, False, True, True]
    assert posts.ids.post.numpy()[0].tolist() == [END, 0, 0]


def test_the_starter_corpus_is_large_enough_and_says_who_wrote_it(starter):
    pairs = list(starter.pairs("train"))
    assert len(set(pairs)) >= 1500 and len({pair.post for pair in pairs}) >= 400
    assert len({pair.response_emotion for pair in pairs}) == 6
    assert "Model-written" in str(starter.description)


@pytest.mark.parametrize("common", ["好", "fine"])
@pytest.mark.parametrize("copied", ["zebra", "斑马"])
def test_a_settled_text_is_the_start_of_the_finished_one(common, copied):
    words = [*SPECIAL_TOKENS, common, *"ia'\"^(),.?$", "...", "가가"]
    text = TextPipeline(Vocabulary(words, [0] * 4 + [99] + [1] * (len(words) - 5)), TextSettings())
    ids = np.random.default_rng(0).integers(4, len(words) + 1, (500, 7), dtype=np.int32)
    copyable = Copyable(np.full((500, 1), len(words), np.int32), np.full((500, 1), copied))
    finished = text.write(ids, copyable).numpy()
    starts = [text.write_settled(ids[:, :time], copyable).numpy() for time in range(1, 8)]
    for earlier, later in itertools.pairwise([*starts, finished]):
        assert all(map(bytes.startswith, later, earlier, strict=True))
    # An English reply waits while a Chinese word could still change its spacing.
    assert any(starts[2]) == ((common, copied) != ("fine", "斑马"))
