import csv
import gzip
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.sentences import Sentence, read_sentences
from keras_tgeacm.corpus.storage import read_description, read_pairs
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import decode_lines, files_encoded_as, read_lines
from keras_tgeacm.text.json_rows import read_json_document
from keras_tgeacm.text.lexicons import read_emotion_lexicon, read_vad_lexicon
from keras_tgeacm.text.tables import read_table

LINES = ["今天终于放假了", "", "good morning", "你吃饭了吗？"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_encodings(write, encoding):
    assert decode_lines("\r\n".join(LINES).encode(encoding)) == LINES
    lines = ["ascii only"] * 8000 + LINES * 6000
    data = "\r\n".join(lines).encode(encoding)
    assert list(read_lines(write("a.txt", data))) == lines
    assert list(read_lines(write("a.gz", gzip.compress(data, 1)))) == lines


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=8).filter(lambda junk: b"\n" not in junk))
def test_damage_stays_in_its_line(junk):
    first, _, last = decode_lines("你好\n".encode() + junk + b"\na\x0bb\rc\n")
    assert (first, last) == ("你好", "a\x0bb\rc")


def test_damaged_files_are_named(write):
    with pytest.raises(UserError, match="a.txt, line 4: these bytes are not text"):
        list(read_lines(write("a.txt", "你好\n".encode() * 3 + b"\xff\n")))
    with pytest.raises(UserError, match="cut short"):
        list(read_lines(write("a.gz", gzip.compress(b"hello\n" * 99)[:-9])))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "這家店的牛肉麵很好吃,我們明天再來\n你什麼時候回來,下個星期"),
        (
            "shift_jis",
            "駅まで歩きましょう,いいですね\nお昼は何を食べましたか,うどんです",
        ),
        ("cp949", "오늘 날씨가 좋네요,산책하러 갑시다\n점심은 먹었어요,아직 안 먹었어요"),
        ("cp1252", "It’s a café,Très bien"),
        ("gbk", "你好,再见"),
    ],
)
def test_regional_encodings(write, encoding, text):
    lines = ["post,reply", *text.split("\n")]
    assert list(read_lines(write("a.csv", "\n".join(lines).encode(encoding)))) == lines


def test_a_stated_encoding_holds_only_within_its_block(write):
    path = write("a.txt", "привет".encode("koi8_r"))
    with files_encoded_as("koi8-r"):
        assert list(read_lines(path)) == ["привет"]
    assert list(read_lines(write("b.txt", "привет"))) == ["привет"]
    with pytest.raises(UserError, match="unknown encoding 'zip'"), files_encoded_as("zip"):
        pass


def test_a_carriage_return_ends_lines_only_where_all_end_so(write):
    assert list(read_lines(write("a.txt", "a\rb\nc\r\nd"))) == ["a\rb", "c", "d"]
    assert list(read_lines(write("b.txt", "a\rb\rc"))) == ["a", "b", "c"]


def test_a_long_cell_is_read_without_raising_the_csv_limit(write):
    limit = csv.field_size_limit(1000)
    try:
        [row] = read_table(write("a.csv", "text\n" + "x" * 200_000), {"text": ()})
        assert (len(row.cells["text"]), csv.field_size_limit()) == (200_000, 1000)
    finally:
        csv.field_size_limit(limit)


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(st.lists(_JSON, max_size=3), st.sampled_from([None, 1]))
def test_streamed_json_equals_loaded_json(tmp_path_factory, rows, indent):
    path = tmp_path_factory.getbasetemp() / "streamed.json"
    path.write_text(json.dumps({"about": {"skipped": [1]}, "data": rows}, indent=indent))
    assert [(row.key, row.value) for row in read_json_document(path)] == [("data", r) for r in rows]


def test_json_nesting_is_limited_exactly(write):
    assert list(read_json_document(write("a.json", "[" * 33 + "]" * 33)))
    with pytest.raises(UserError, match="line 2: .*nested at most 32"):
        list(read_json_document(write("b.json", "[\n" + "[" * 33 + "]" * 34)))


def test_half_an_emoji_is_left_out(write):
    path = write("a.json", r'["cut\ud83d", "\ud83d\u4f60", "\ud83d\ude00", "\\ud83d."]')
    assert [row.value for row in read_json_document(path)] == ["cut", "你", "😀", r"\ud83d."]


def test_json_rows_keep_their_lines_across_windows(write):
    rows = [["é" * 3000, n] for n in range(1000)]
    read = list(read_json_document(write("a.json", rows)))
    assert [row.value for row in read] == rows
    assert [row.line for row in read] == list(range(2, 4002, 4))


def test_reads_a_split_written_by_hand(write):
    rows = [
        {"Post": "你好吗朋友", "Response": 666, "response_emotion": "开心"},
        {"post": "a", "response": "b", "post_emotion": ["Anger", "neutral"], "context": ["c"]},
    ]
    text = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    path = write("train.jsonl", text.encode("gbk"))
    assert list(read_pairs(path)) == [
        Pair("你好吗朋友", "666", (), ("happy",)),
        Pair("a", "b", ("angry",), (), ("c",)),
    ]
    assert read_description(path.parent) == {}


def test_a_broken_folder_is_named(write):
    with pytest.raises(UserError, match="train.jsonl, line 2: the row has no 'response'"):
        list(read_pairs(write("train.jsonl", '\n{"post": "a"}')))
    with pytest.raises(UserError, match="format version 2"):
        read_description(write("corpus.json", {"version": 2}).parent)


def test_reads_sentences(write):
    expected = [Sentence("NA", ("happy", "like"))]
    assert list(read_sentences(write("a.csv", "Label;Text\njoy, like;NA\n"))) == expected
    row = '{"text": "NA", "emotion": ["happy", "like"]}'
    assert list(read_sentences(write("a.jsonl", row))) == expected


def test_emotion_lexicons(write):
    dutir = (
        "词语, 词性种类, 词义数, 词义序号, 情感分类, 强度\n"
        "甲, adj, 1, 1, NA, 5\n乙,丙, idiom, 1, 1, PH, 5\n丁, adj, 1, 1, NC, 5\n"
    )
    assert read_emotion_lexicon(write("d.csv", dutir)) == {"甲": "angry", "乙，丙": "like"}
    for text in ("Null\tSadness\n", "My words\n\nWord;Emotion\nnull;悲伤\n"):
        assert read_emotion_lexicon(write("w.txt", text)) == {"null": "sad"}


def test_vad_is_clipped_centred_and_looked_up_by_lemma(write):
    header = ",Word,V.Mean.Sum,A.Mean.Sum,D.Mean.Sum\n"
    english = read_vad_lexicon(write("en.csv", f"{header}1,love,8,5.5,2\n2,null,4,2,5\n"))
    np.testing.assert_allclose(
        english.vectors(["Loved", "null", "the", ""]), [[2, 2.5, -2], [-1, 0, 0], [0] * 3, [0] * 3]
    )
    chinese = read_vad_lexicon(write("zh.csv", "Word;Valence_Mean;Arousal_Mean\n甲;2,5;6,5\n"))
    np.testing.assert_allclose(chinese.vectors(["甲", "乙"]), [[-2, 1.5, 0], [0, 0, 0]])
    with pytest.raises(UserError, match="line 2: valence must be a number from 1 to 9"):
        read_vad_lexicon(write("bad.csv", f"{header}1,love,0.9,5,5\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Word\tValence\tArousal\tDominance\nwarm\t0.75\t0.5\t0\n",
        "warm\t0.75\t0.5\t0\n",
        "term\tvalence\tarousal\tdominance\nwarm\t0.5\t0\t-1\n",
    ],
)
def test_nrc_ratings_are_rescaled(write, text):
    lexicon = read_vad_lexicon(write("nrc.txt", text))
    assert (lexicon.ratings, lexicon.neutral) == ({"warm": (7, 5, 1)}, (5, 5, 5))


def test_nrc_emotions(write):
    flags = (
        "gift anticipation 1,gift joy 1,gift positive 1,tax anger 0,tax negative 1,woe sadness 1"
    )
    path = write("a.txt", flags.replace(" ", "\t").replace(",", "\n"))
    assert read_emotion_lexicon(path) == {"gift": "happy", "woe": "sad"}
    strengths = "word\temotion\tscore\nwoe\tanger\t0.2\nwoe\tsadness\t0.8\n"
    assert read_emotion_lexicon(write("b.txt", strengths)) == {"woe": "sad"}
