from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.evaluation.recall import WordOverlap, blocks_of_ten, recall_1_of_10

NUMBERED = [Pair(f"{n}", f"{n}") for n in range(10)]


def ranking_by(score):
    def rank(posts, candidates, context):
        rows = zip(posts, candidates, strict=True)
        return [np.array([score(int(post), int(each)) for each in some]) for post, some in rows]

    return SimpleNamespace(rank=rank)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (lambda post, reply: post == reply, 1),
        (lambda post, reply: post != reply, 0),
        (lambda post, reply: 0, 0.1),
        (lambda post, reply: reply, 0.1),
        (lambda post, reply: post // 2 == reply // 2, 0.5),
        (lambda post, reply: np.nan if post == reply else -5, 0),
    ],
)
def test_the_own_reply_has_to_come_first_and_ties_share_the_credit(score, expected):
    assert recall_1_of_10(ranking_by(score), NUMBERED) == pytest.approx(expected)


def test_fewer_than_ten_conversations_have_no_recall():
    one_dialogue = [pair._replace(context=("hello",)) for pair in NUMBERED]
    assert recall_1_of_10(WordOverlap(), NUMBERED[:9] * 5) is None
    assert recall_1_of_10(WordOverlap(), one_dialogue) is None


def test_a_greeting_that_opens_every_conversation_does_not_make_them_one():
    pairs = [Pair(f"{n}", "x", context=("How can I help?",)) for n in range(30)]
    assert len(blocks_of_ten(pairs)) == 3


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(1, 10), min_size=5, max_size=30))
def test_a_block_holds_ten_conversations_and_no_pair_is_ranked_twice(lengths):
    dialogues = np.repeat(range(len(lengths)), lengths)
    pairs = [Pair(f"post {n}", "x", context=(f"{each}",)) for n, each in enumerate(dialogues)]
    blocks = blocks_of_ten(pairs)
    assert bool(blocks) == (len(set(dialogues)) >= 10)
    assert all(len({dialogues[row] for row in block}) == 10 for block in blocks)
    assert len({row for block in blocks for row in block}) == 10 * len(blocks)


@pytest.mark.parametrize("topics", ["猫狗鱼鸟马牛羊鸡鸭鹅", [f" Word{n} " for n in range(10)]])
def test_overlap_finds_shared_words_and_reads_context_only_if_asked(topics):
    direct = [Pair(f"我的{topic}呢", f"{topic.lower()}跑了") for topic in topics]
    assert recall_1_of_10(WordOverlap(), direct) == 1
    earlier = [Pair(f"{n}", pair.response, context=(pair.post,)) for n, pair in enumerate(direct)]
    assert recall_1_of_10(WordOverlap(), earlier) == pytest.approx(0.1)
    assert recall_1_of_10(WordOverlap(context_turns=1), earlier) == 1
