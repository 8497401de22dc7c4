import itertools
import logging
import unicodedata

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from keras_tgeacm import UserError
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.text.normalization import normalize
from keras_tgeacm.text.tokenizer import TOKENIZER_VERSION, Tokenizer, as_tensor, segment
from keras_tgeacm.text.traditional import simplified_characters
from keras_tgeacm.text.writer import Writer, learn_spellings

CHINESE = st.text("今天终于放假了我的猫生病研究生命起源丂龘", max_size=20)


@pytest.fixture(scope="module")
def jieba_words():
    import jieba

    jieba.setLogLevel(logging.ERROR)
    return lambda text: jieba.lcut(text, HMM=False)


def words(text, version=TOKENIZER_VERSION):
    return next(segment([text], version))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("今天终于放假了[哈哈]！", "今天 终于 放假 了 [哈哈] !"),
        ("I’ll say: DON'T, well-known 3.5", "i'll say : don't , well-known 3.5"),
        ("用ｉＰｈｏｎｅ１５拍的……", "用 iphone15 拍 的 ... ..."),
        ("👨‍👩‍👧👍🏽❤️🇨🇳1️⃣café", "👨‍👩‍👧 👍🏽 ❤️ 🇨🇳 1️⃣ café"),
        ("\ufeff \t\u3000a\u200bb\x00c", "ab c"),
        (b"\xff\xe4ok", "ok"),
        ("half \ud83d pair", "half pair"),
    ],
)
def test_words(text, expected):
    assert words(text) == words(text, version=1) == expected.split()


@pytest.mark.parametrize(
    ("text", "first_version", "expected"),
    [
        ("我們終於放假了", "我 們 終 於 放假 了", "我們 終於 放假 了"),
        ("乾隆很著名", "乾隆 很 著名", "乾隆 很 著名"),
        ("L’été d'Éric", "l ’ été d ' éric", "l'été d'éric"),
        ("Mr. Li, U.S. R&D", "mr . li , u . s . r & d", "mr. li , u.s. r&d"),
        ("so.Then a.b", "so . then a . b", "so . then a.b"),
        ("날씨가 좋아ㅋㅠ", "날 씨 가 좋 아 큐", "날씨가 좋아ㅋㅠ"),
        ("コーヒーを", "コ ー ヒ ー を", "コーヒー を"),
        ("<unk> [UNK] < unk >", "< unk > [unk] < unk >", "<unk> <unk> <unk>"),
    ],
)
def test_each_version_keeps_its_own_words(text, first_version, expected):
    assert words(text, version=1) == first_version.split()
    assert words(text) == expected.split()


def test_a_version_from_the_future_is_refused():
    with pytest.raises(UserError, match="newer"):
        Tokenizer(TOKENIZER_VERSION + 1)


def test_normalization_is_nfkc_without_the_op_that_needs_icu_data():
    characters = (chr(code) for code in range(0xA1, 0x20000))
    changed = [c for c in characters if unicodedata.decomposition(c) or "가" <= c <= "각"]
    vietnamese = [vowel + tone for vowel in "ăâêôơưÊ" for tone in "\u0300\u0301\u0309\u0323"]
    texts = [*changed, *(unicodedata.normalize("NFD", c) for c in changed), *vietnamese, "ｶﾞ", ""]
    expected = [unicodedata.normalize("NFKC", text).lower().strip(" ") for text in texts]
    traced = tf.function(normalize, autograph=False).get_concrete_function(
        tf.TensorSpec([None], tf.string)
    )
    assert [text.decode() for text in traced(as_tensor(texts)).numpy()] == expected
    assert "NormalizeUTF8" not in {op.type for op in traced.graph.get_operations()}


@given(CHINESE)
def test_chinese_is_cut_as_jieba_cuts_it(jieba_words, text):
    assert words(text) == jieba_words(text)


def test_real_chinese_is_cut_as_jieba_cuts_it(jieba_words, real_data):
    replies = (pair.response for pair in read_pairs(real_data / "weibo/valid.jsonl"))
    texts = ["".join(c for c in reply if "\u4e00" <= c <= "\u9fd5") for reply in replies]
    texts = [text for text in texts if simplified_characters().keys().isdisjoint(text)]
    same = [ours == jieba_words(text) for text, ours in zip(texts, segment(texts), strict=True)]
    assert np.mean(same) >= 0.995


@given(st.lists(st.text(max_size=20) | st.binary(max_size=20) | CHINESE, min_size=1, max_size=4))
def test_any_text_gives_the_same_words_alone_and_in_a_batch(texts):
    together = list(segment(texts))
    assert together == [words(text) for text in texts]
    assert all(word and word.split() == [word] for word in itertools.chain(*together))


@given(st.text("ab Z9今天好們臺灣é한，！[]😀-'.", max_size=30))
def test_no_character_is_lost(text):
    assert "".join(words(text)) == unicodedata.normalize("NFKC", text).lower().replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        "今天终于放假了，太开心了！[哈哈]",
        "我用iphone 15拍的（真的）……好看吗？😀",
        "？？[泪]",
        "Yes, I'm in London (again). It costs $3.50! Do you like it? 😀",
        'She said "no way" and/or left... really.',
        "Ask Dr. Watson in the U.S. at 5 p.m. about amazon.com.",
        "L'été, j'irai à l'école d'Émile.",
        "¿Qué tal? ¡Muy bien!",
        "오늘 날씨가 정말 좋아요! 내일 3시에 봐요ㅋㅋ",
        "ありがとう、またね！",
        "今日はコーヒーを飲みます。",
        "Привет, как дела?",
        "我們終於放假了，妳在裡面嗎？",
    ],
)
def test_replies_are_written_as_a_person_writes(text):
    corpus = ["We went to London. Then home, then out.", "Mr. Watson of the U.S. a d'Émile"]
    writer = Writer(learn_spellings(corpus), mostly_chinese=True)
    assert writer(tf.constant([" ".join(words(text)), ""])).numpy().tolist() == [text.encode(), b""]
