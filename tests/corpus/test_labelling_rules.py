import numpy as np
import pytest

from keras_tgeacm.corpus.emoji_labels import MOJITALK_EMOJI
from keras_tgeacm.corpus.emotions import order_emotions, polarity
from keras_tgeacm.corpus.interaction import count_interactions, draw_heat_map
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.weak_labels import EmoticonLabeller, LexiconLabeller
from keras_tgeacm.errors import UserError


def labelled(write, labels):
    rows = "".join(f"p{n},r{n},{label}\n" for n, label in enumerate(labels))
    return write("a.csv", f"post,reply,emotion\n{rows}")


def test_order_and_polarity():
    assert order_emotions(["fear", "happy", "bored", "other"]) == [
        "other",
        "happy",
        "bored",
        "fear",
    ]
    assert [polarity(name) for name in ("Joy", "fear", "😭", "surprise", "x")] == [1, -1, -1, 0, 0]


def test_emoticons_vote():
    texts = ["[哈哈]😭😭", "ok :)", "❤️👍🏽", "a:Dog", "[哈哈"]
    expected = [("sad", "happy"), ("happy",), ("like",), ("other",), ("other",)]
    assert EmoticonLabeller().label(texts) == expected


def test_lexicon_matches_whole_longest_words_that_are_not_negated():
    lexicon = {"mad": "anger", "开心": "happy", "开心果": "like", "不爽": "angry"}
    texts = ["So MAD", "made it", "I'm not mad", "开心果", "不太开心", "不爽开心"]
    primary = ["angry", "other", "other", "like", "other"]
    assert LexiconLabeller(lexicon).label(texts) == [*zip(primary), ("angry", "happy")]


def test_reply_emoji_is_the_most_frequent_then_the_rarest(write, prepared):
    replies = ["a 😂😂😭", "b 😂👍🏽", "c 🙅🏻‍♀️", "d ❤️", "e 👨‍❤️‍👨", "f 🦊", "😂"]
    path = write("a.json", [[f"post {n}", reply] for n, reply in enumerate(replies)])
    corpus = prepared(path, reply_emoji=True)
    assert [(reply, label) for _, reply, _, [label] in corpus.pairs] == [
        *zip("abcd", "😂👍🙅❤", strict=True)
    ]
    assert corpus.summary["dropped"] == {"no emoji of the 64": 2, "empty": 1}
    assert len(MOJITALK_EMOJI) == 64


def test_a_labeller_fills_gaps_unless_told_to_relabel(write, prepared):
    path = write("a.csv", "post,reply,emotion\nhi :),no :(,fear\n")
    filled = prepared(path, labeller=EmoticonLabeller())
    assert filled.pairs[0][2:] == (["happy"], ["fear"])
    assert filled.description["labelled_by"] == ["labels in the file", EmoticonLabeller.description]
    replaced = prepared(path, labeller=EmoticonLabeller(), relabel=True)
    assert replaced.pairs[0][2:] == (["happy"], ["sad"])
    assert prepared(replaced.folder).description["labelled_by"] == [EmoticonLabeller.description]


def test_classes_merge_only_when_the_six_are_asked_for(write, prepared):
    path = labelled(write, ["angry", "furious", "fear"])
    assert prepared(path).description["emotions"] == ["angry", "fear", "furious"]
    six = prepared(path, six=True, held_out=0)
    assert six.summary["labels"]["response"] == {"angry": 2}
    assert six.summary["dropped"] == {"emotion outside the six": 1}


def test_own_classes_and_slips(write, prepared):
    own = labelled(write, ["happy"] * 9 + ["bored"] * 5)
    assert prepared(own).description["emotions"] == ["happy", "bored"]
    with pytest.raises(UserError, match="line 11: unknown label 'bored'"):
        prepared(own, emotions=["happy", "sad"])
    with pytest.raises(UserError, match="line 12: unknown label 'borde'. Did you mean 'bored'"):
        prepared(labelled(write, ["bored"] * 10 + ["borde"]))
    numbered = prepared(labelled(write, ["1.0"]), emotions=["calm", "Joy"])
    assert numbered.description["emotions"] == ["happy"]


def test_heat_map_rows_are_post_emotions():
    labels = [("sad", "like"), ("sad", "like"), ("sad", "sad"), ("sad", "like")]
    pairs = [Pair("", "", (post,), (reply,)) for post, reply in labels] + [Pair("", "")]
    figure = draw_heat_map(count_interactions(pairs), ["like", "sad"])
    np.testing.assert_allclose(figure.axes[0].images[0].get_array(), [[0, 0], [0.75, 0.25]])
