import numpy as np
import pytest

from keras_tgeacm import UserError, load_corpus
from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.tokenizer import as_tensor
from keras_tgeacm.text.vocabulary import END, UNKNOWN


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
