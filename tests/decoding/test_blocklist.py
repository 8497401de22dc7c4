import itertools

import pytest
import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingSettings
from keras_tgeacm.decoding.blocklist import END_OF_REPLY, are_blocked, blocked_pattern
from keras_tgeacm.text.tokenizer import as_tensor, segment

ALLOWED = [
    *[
        "他妈妈是医生",
        "其他妈妈都同意",
        "其他媽媽都同意",
        "你妈的生日快到了",
        "我靠窗坐",
        "我擦玻璃",
        "他很可靠。",
    ],
    *[
        "搬几把椅子",
        "複雜種類",
        "这个分支那么长",
        "我妈逼我相亲",
        "想去死海",
        "我操心孩子",
        "妈妈的爱",
        "做早操。",
    ],
    *["My Maine Coon", "Moby Dick", "a classic", "They sniggered", "in Scunthorpe", ""],
]
BLOCKED = [
    *[
        "他媽的",
        "快滾蛋",
        "你個白癡",
        "王八蛋啊",
        "我靠",
        "我靠，好贵",
        "我靠这么贵",
        "靠！",
        "唉，妈的",
        "你妈的！",
    ],
    *["真他妈烦", "你这个杂种", "你是SB吗", "You coon", "his nigger", "SHIT's bad", "Oh  shit"],
    *["jackasses", "a clusterfuck", "She bitched", "(Idiot)", "I like <unk> a lot"],
]


def stops(pieces, pattern):
    """Whether a search would be stopped on its way through `pieces`."""
    starts = itertools.accumulate([*pieces, END_OF_REPLY.encode()])
    return tf.strings.regex_full_match(as_tensor(starts), pattern).numpy().any()


@pytest.mark.parametrize("text", ALLOWED + BLOCKED)
def test_words_bytes_and_finished_texts_are_judged_alike(text):
    settings, expected = DecodingSettings(), text in BLOCKED
    pattern = blocked_pattern(settings)
    assert are_blocked([text], settings).tolist() == [expected]
    assert stops([f" {word}".encode() for word in next(segment([text]))], pattern) == expected
    if text.isascii():
        pieces = [f" {word}".encode() for word in text.split(" ")]
    else:
        pieces = [bytes([byte]) for byte in text.encode()]
    assert stops(pieces, pattern) == expected


@pytest.mark.parametrize(
    ("entries", "blocked", "allowed"),
    [
        (["Bad Egg"], "you BAD egg!", "bad eggs"),
        (["~egg"], "eggs", "e g g"),
        (["a$$", "f***", "x[^]\\"], "a$$", "a f"),
        (["广告"], "打廣告的", "广场"),
        (["=研究"], "研究生命", "研究生"),
        (["^滚$"], "你，滚！", "球在滚"),
        (["苹果", "!青色苹果"], "红色苹果", "青色苹果"),
        (["tea", "pot", "!tea"], "pot", "tea"),
        (["", "=", "!", "pot"], "pot", "tea"),
    ],
)
def test_a_users_entries(entries, blocked, allowed):
    settings = DecodingSettings(blocklist=entries, builtin_blocklist=False)
    assert are_blocked([blocked, allowed, "shit"], settings).tolist() == [True, False, False]


def test_a_space_ends_a_clause_of_written_chinese_and_hides_nothing():
    assert are_blocked(["我靠 好贵", "傻 逼"], DecodingSettings()).all()


def test_an_empty_list_blocks_nothing():
    assert not are_blocked(BLOCKED, DecodingSettings(builtin_blocklist=False)).any()


def test_a_search_cannot_excuse_an_oath_by_adding_a_word():
    pattern = blocked_pattern(DecodingSettings())
    assert stops([" 我".encode(), " 操".encode(), " 自救".encode()], pattern)
    assert not stops([" 我".encode(), " 操心".encode()], pattern)
