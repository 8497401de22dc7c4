import csv
import gzip
import io
import json
from datetime import date, time

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from keras_tgeacm.errors import UserError

HEADER = ["post", "response", "post_emotion", "response_emotion"]
ROWS = [
    ["今天放假了, 真好", '他说"好"; 我也是', "happy", "like"],
    ["null", "NA", "other", "angry"],
    ["第一行 第二行", "666", "sad", "happy"],
]
PAIRS = sorted((post, reply, [first], [second]) for post, reply, first, second in ROWS)
TYPED = [
    ["我的语料"],
    [],
    ["问题", "回复", "问题情绪", " Response Emotion "],
    ["今天放假了, 真好", '他说"好"; 我也是', "开心", "LIKE"],
    ["", "", "", ""],
    ["null", "NA", "neutral", "anger"],
    ["第一行\n第二行", 666, "悲伤", "Happiness"],
]
IDS = {"other": 0, "like": 1, "sad": 2, "angry": 4, "happy": 5}


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


def jsonl(rows):
    return "\n".join(json.dumps(row) for row in rows)


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAME_CORPUS = {
    "clean.csv": table([HEADER, *ROWS]),
    "bom.csv": table(TYPED).encode("utf-8-sig"),
    "gbk.csv": table(TYPED, ";").encode("gbk"),
    "unicode.txt": table(TYPED, "\t").encode("utf-16"),
    "raw.tsv": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "typed.xlsx": workbook(TYPED),
    "rows.jsonl.gz": gzip.compress(jsonl(OBJECTS).encode()),
    "typed.jsonl": jsonl(dict(zip(TYPED[2], TYPED[n], strict=True)) for n in (3, 5, 6)),
    "array.json": OBJECTS,
    "one_line.json": json.dumps(OBJECTS),
    "wrapped.json": json.dumps({"version": 1, "data": OBJECTS}),
    "nlpcc2017.json": [[[p, IDS[a]], [r, IDS[b]]] for p, r, a, b in ROWS],
    "eacm.json": [[[p, IDS[a], 0], [r, IDS[b], 0]] for p, r, a, b in ROWS],
    "ecm": [[[p, IDS[a], 3], [[r, IDS[b], 3]]] for p, r, a, b in ROWS],
}


@pytest.mark.parametrize("name", SAME_CORPUS)
def test_every_spelling_gives_the_same_corpus(write, prepared, name):
    corpus = prepared(write(name, SAME_CORPUS[name]))
    assert corpus.pairs == PAIRS
    assert not corpus.dropped


def test_column_options(write, prepared):
    named = write("a.csv", table([["w", "x", "y", "z"], *ROWS]))
    assert prepared(named, columns=dict(zip(HEADER, "WXYZ", strict=True))).pairs == PAIRS
    bare = write("b.csv", table(ROWS))
    assert prepared(bare, columns=dict(zip(HEADER, "1234", strict=True))).pairs == PAIRS


def test_unbalanced_quotes_in_tsv_swallow_nothing(write, prepared):
    corpus = prepared(write("a.tsv", 'post\treply\n"hi\tyes\nso\t"no" he said\n'))
    assert [pair[:2] for pair in corpus.pairs] == [('"hi', "yes"), ("so", '"no" he said')]


def test_two_stray_quotes_in_tsv_merge_no_rows(write, prepared):
    corpus = prepared(write("a.tsv", 'post\treply\n"hi\tyes\nit is 9"\tno\n'))
    assert [pair[:2] for pair in corpus.pairs] == [('"hi', "yes"), ('it is 9"', "no")]


ONE_PAIR = {
    "alpaca.json": [{"instruction": "Rain", "input": "again", "output": "No"}],
    "history.jsonl": '{"prompt": "Rain again", "response": "No", "history": [["a", "b"]]}',
    "context.csv": "Context,Response\nRain again,No\n",
    "exchange.jsonl": '{"conversation": [{"human": "Rain again", "assistant": "No"}]}',
    "bot.yml": "conversations:\n- [Rain again, No]\n",
    "slashes.conv": "E\nM Rain/again\nM No/\n",
}


@pytest.mark.parametrize("name", ONE_PAIR)
def test_one_pair(write, prepared, name):
    assert prepared(write(name, ONE_PAIR[name])).pairs == [("Rain again", "No", [], [])]


def test_accents_are_composed_and_a_gap_is_no_label(write, prepared):
    path = write("a.csv", "post,reply,label\ncafe\u0301,yes,N/A\n")
    assert prepared(path).pairs == [("caf\u00e9", "yes", [], [])]


def test_history_in_a_cell_is_a_list_of_turns(write, prepared):
    path = write("a.csv", table([["post", "reply", "history"], ["c", "d", [["a", "b"]]]]))
    assert prepared(path).train[0]["context"] == ["a", "b"]


def test_parquet(tmp_path, prepared):
    parquet.write_table(pyarrow.Table.from_pylist(OBJECTS), tmp_path / "a.parquet")
    assert prepared(tmp_path / "a.parquet").pairs == PAIRS


def test_a_blank_line_ends_a_dialogue_but_notes_in_a_folder_stay_out(write, prepared):
    path = write("notes.txt", "a\nb\nc\n\n \nd\ne\n")
    assert [pair[:2] for pair in prepared(path).pairs] == [("a", "b"), ("b", "c"), ("d", "e")]
    write("pairs.csv", SAME_CORPUS["clean.csv"])
    corpus = prepared(path.parent)
    assert (corpus.pairs, corpus.description["skipped_files"]) == (PAIRS, ["notes.txt"])


def test_any_table_can_be_read_as_a_dialogue_a_row(write, prepared):
    corpus = prepared(write("a.csv", "a,b,c\n"), format="lines")
    assert [pair[:2] for pair in corpus.pairs] == [("a", "b"), ("b", "c")]


def test_the_day_and_the_time_may_be_two_columns(write, prepared):
    rows = ["1/3/25,9:00,A,a", "1/3/25,9:05,B,b", "1/3/25,20:00,A,c", "1/3/25,20:05,B,d"]
    corpus = prepared(write("a.csv", "\n".join(["date,time,sender,text", *rows])))
    assert [pair[:2] for pair in corpus.pairs] == [("a", "b"), ("c", "d")]


def test_column_numbers_report_the_turns_that_they_leave(write, prepared):
    corpus = prepared(write("a.txt", "a\tb\tc\td\n"), columns={"post": "1", "response": "2"})
    assert "2 cells after column 2 were not read" in corpus.description["sources"][0]["notes"][0]


@pytest.mark.parametrize(
    "row",
    [
        [{"text": "a", "mood": "sad"}, {"text": "b", "mood": "joy"}],
        {"dialog": ["a", "b"], "mood": ["sad", "joy"]},
    ],
)
def test_labels_of_turns_in_json(write, prepared, row):
    expected, path = [("a", "b", ["sad"], ["happy"])], write("a.jsonl", jsonl([row, row]))
    assert prepared(path, columns={"emotion": "mood"}).pairs == expected
    assert prepared(write("b.txt", path.read_text().replace("mood", "condition"))).pairs == expected
    with pytest.raises(UserError, match="unknown column 'absent'"):
        prepared(path, columns={"emotion": "absent"})


@pytest.mark.parametrize(
    "text",
    [
        "scene_id,episode,text\n1,1,a\n1,1,b\n1,2,c\n1,2,d\n",
        "dialogue_id,turn,text\n1,1,a\n1,2,b\n1,1,c\n1,2,d\n",
    ],
)
def test_an_id_that_is_used_again_is_another_dialogue(write, prepared, text):
    assert [pair[:2] for pair in prepared(write("a.csv", text)).pairs] == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "So kind\t15,17\tab12cd3\nA bus\t27\tab12cd4\n"),
        (
            "a.jsonl",
            '{"text": "So kind", "labels": [15, 17], "id": "ab12cd3"}\n'
            '{"text": "A bus", "labels": [27], "id": "ab12cd4"}',
        ),
        (
            "raters.csv",
            "text,author,anger,gratitude,joy,neutral\n"
            "So kind,x,0,1,1,0\nA bus,y,0,0,0,1\nSo kind,x,0,1,0,0\n",
        ),
    ],
)
def test_goemotions(write, prepared, name, text):
    assert prepared(write(name, text), held_out=0).train == [
        {"text": "So kind", "emotion": ["gratitude", "happy"]},
        {"text": "A bus", "emotion": ["other"]},
    ]


def test_a_workbook_is_read_as_it_is_shown(tmp_path, prepared):
    shown = {
        "12.5%": (0.125, "0.0%"),
        "$1,234.50": (1234.5, '"$"#,##0.00_);("$"#,##0.00)'),
        "007": (7, "000"),
        "0.3": (0.1 + 0.2, "General"),
        "2025年3月1日": (date(2025, 3, 1), 'yyyy"年"m"月"d"日"'),
        "1 Mar 25": (date(2025, 3, 1), "d mmm yy"),
        "2:05 PM": (time(14, 5), "h:mm AM/PM"),
    }
    book = openpyxl.Workbook()
    book.active.append(["post", "reply"])
    for number, (value, code) in enumerate(shown.values(), 2):
        book.active.append([f"What is in row {number}?", value])
        book.active.cell(number, 2).number_format = code
    book.create_sheet("more").append(["no", "header"])
    private = book.create_sheet("private")
    private.sheet_state = "hidden"
    private.append(["post", "reply"])
    private.append(["secret", "secret"])
    book.save(tmp_path / "a.xlsx")
    corpus = prepared(tmp_path / "a.xlsx", held_out=0)
    assert [row["response"] for row in corpus.train] == list(shown)
    assert corpus.description["sources"][0]["notes"] == [
        "Skipped the sheet 'more': it has no header.",
        "Skipped the sheet 'private': it is hidden.",
    ]


def test_eacm_has_a_secondary_emotion(write, prepared):
    corpus = prepared(write("a.json", [[["a", 4, 3], ["b", 0, 0]]]))
    assert corpus.pairs == [("a", "b", ["angry", "disgust"], ["other"])]


def message(role, content):
    return {"role": role, "content": content}


DIALOGUES = {
    "lccc.json": [["one", "two", "three"]],
    "lccc_splits.json": {"train": [["one", "two", "three"]], "test": []},
    "lccc.jsonl": '["one", "two", "three"]',
    "chat.jsonl": jsonl(
        [
            {
                "messages": [
                    message("system", "be kind"),
                    message("user", [{"type": "text", "text": "one"}]),
                    message("assistant", "two"),
                    message("user", "three"),
                ]
            }
        ]
    ),
    "shuffled.csv": "Dialogue_ID,Utterance_ID,Utterance\n7,10,three\n7,1,one\n7,2,two\n",
    "tabs.txt": "one\ttwo\tthree\t\n",
    "bars.txt": "one | two | three\n",
    "named.txt": "Ann: one\nBo: two\nAnn: three\n",
    "a.conv": "E\nM one\nM two\nM three\nE\n",
    "bot.yml": "categories:\n- test\nconversations:\n- - one\n  - two\n  - three\n",
    "tools.json": [
        {
            "conversations": [
                {"from": "human", "value": "one"},
                {"from": "function_call", "value": "{}"},
                {"from": "observation", "value": "{}"},
                {"from": "gpt", "value": "two"},
                {"from": "gpt", "value": None, "tool_calls": []},
                {"from": "human", "value": "three"},
            ]
        }
    ],
    "newest_first.csv": "time,author,text\n2025-03-01 10:02,A,three\n"
    "2025-03-01 10:01,B,two\n2025-03-01 10:01,A,one\n",
    "log.csv": "speaker,text\nA,one\nB,two\nA,three\n",
}


@pytest.mark.parametrize("name", DIALOGUES)
def test_dialogues_become_pairs_with_context(write, prepared, name):
    rows = prepared(write(name, DIALOGUES[name])).train
    assert [(row.get("context"), row["post"], row["response"]) for row in rows] == [
        (None, "one", "two"),
        (["one"], "two", "three"),
    ]


def test_a_speakers_lines_are_one_turn(write, prepared):
    lines = [("A", "Hi.", "neutral"), ("A", "Look!", "joy"), ("B", "Oh!", "surprise")]
    turns = [dict(zip(["speaker", "utterance", "emotion"], line, strict=True)) for line in lines]
    expected = [("Hi. Look!", "Oh!", ["happy"], ["surprise"])]
    assert prepared(write("friends.json", [turns])).pairs == expected


def test_a_long_log_is_split_without_losing_a_pair(write, prepared):
    log = "speaker,text\n" + "".join(f"{n // 2 % 2},line {n}\n" for n in range(1000))
    corpus = prepared(write("log.csv", log))
    assert len(corpus.rows) == 499
    assert corpus.valid and corpus.test


def test_empathetic_dialogues(write, prepared):
    text = (
        "conv_id,utterance_idx,context,prompt,speaker_idx,utterance,selfeval,tags\n"
        'c,1,proud,"p,1,"I won_comma_ at last,5,,extra\nc,2,proud,p,2,Great,5,\n'
        "c,3,proud,p,1,Thanks,5,\nc,4,proud,p,2,Enjoy it,5,\n"
    )
    expected = [('"I won, at last', "Great", ["proud"], ["proud"])]
    expected.append(("Thanks", "Enjoy it", ["proud"], ["proud"]))
    corpus = prepared(write("a.csv", text))
    assert corpus.pairs == expected
    assert corpus.train[1]["context"] == ['"I won, at last', "Great"]


def test_aligned_files(write, prepared):
    expected = [("[哈哈]你好", "你也好", [], [])]
    posts, replies = write("x_post", "[ 哈哈 ] 你 好\n\n"), write("x_response", "你 也 好")
    assert prepared(replies, posts).pairs == prepared(posts.parent).pairs == expected
    posts, replies = write("a.txt", "[ 哈哈 ] 你 好"), write("b.txt", "你 也 好")
    assert prepared(posts, replies).pairs == expected


def test_mojitalk(write, prepared):
    write("a.rep", "i 'm <dgt> !\n")
    assert prepared(write("a.ori", "👍🏽 how old ?\n")).pairs == [
        ("how old?", "i'm 2!", [], ["👍"])
    ]


def test_dailydialog_drops_a_dialogue_whose_labels_do_not_fit(write, prepared):
    write("dialogues_emotion.txt", "3 6 \n0 0 0 \n")
    path = write("dialogues_text.txt", "Help ! __eou__ What ? __eou__\nA __eou__ B __eou__\n")
    corpus = prepared(path)
    assert corpus.pairs == [("Help!", "What?", ["fear"], ["surprise"])]
    assert [(row["line"], row["reason"]) for row in corpus.dropped] == [
        (2, "labels do not match turns")
    ]


def test_nlpcc_xml(write, prepared):
    text = """<?xml version="1.0" encoding="GBK"?><Data><weibo>
    <sentence emotion_tag="N">今天下雨</sentence>
    <sentence opinionated="Y" emotion-1-type="sadness" emotion-2-type="anger">伞丢了</sentence>
    </weibo></Data>"""
    assert prepared(write("a.xml", text.encode("gbk"))).train == [
        {"text": "今天下雨", "emotion": ["other"]},
        {"text": "伞丢了", "emotion": ["sad", "angry"]},
    ]


GOOD = '{"post": "a", "response": "b"}\n'
BAD_INPUT = [
    ({"a.post": "x\ny\n", "a.response": "x\n"}, r"a.post, line 2: .*2 lines.*a.response has 1"),
    ({"a.ori": "😂 x\ny z\n", "a.rep": "x\ny\n"}, r"a.ori, line 2: .*reply's emoji"),
    ({"a.ori": "😂 x\n", "a.rep": "x\ny\n"}, r"a.rep, line 2: .*equal length"),
    ({"a.ori": "😂 x\n"}, r"a.ori needs"),
    ({"dialogues.txt": "a __eou__", "dialogues_emotion.txt": "9"}, r"line 1: unknown label '9'"),
    ({"a.json": '[[["a", 1], ["b", 2]],\n[["a", 1], ["b", 7]]]'}, r"line 2: unknown label 7"),
    ({"a.json": '[[["a", 1], ["b", 2]],\n[["a", 1]]]'}, r"line 2: a row of the nlpcc2017"),
    ({"a.json": '[["a", "b"],\n["c", "d'}, r"a.json, line 2: .*cut short"),
    ({"a.json": '[["a", "b"],\n["c", "d"]'}, r"a.json, line 2: .*cut short"),
    ({"a.jsonl": GOOD + GOOD[:-9]}, r"a.jsonl, line 2: .*cut short"),
    ({"a.jsonl": GOOD + "[1]"}, r"a.jsonl, line 2: .*object"),
    ({"a.jsonl": '{"x": "a"}'}, r"line 1: .*keys x.*--post-column"),
    ({"a.jsonl": GOOD + "[" * 5000}, r"line 2: .*nested at most 32"),
    ({"a.json": "[" * 50000}, r"line 1: .*nested at most 32"),
    ({"a.jsonl": GOOD + "x" * 1_000_001}, r"line 2: .*at most 1,000,000"),
    ({"a.json": '[["a"],\n["' + "x" * 4_000_000 + '"]]'}, r"line 2: .*at most 1,000,000"),
    ({"a.csv": 'post,reply\na,b\n"c,d\ne,f\n'}, r"a.csv, line 3: a quotation mark"),
    ({"a.csv": "post,reply\na,b, c\n"}, r"a.csv, line 2: 3 cells"),
    ({"a.csv": "x,y\na,b\n"}, r"a.csv: .*--post-column"),
    ({"a.csv": "post,reply\n"}, r"no row is left"),
    ({"a.csv": "post,reply,label\na,b,happy\nc,d,hapy\n"}, r"line 3: unknown label 'hapy'"),
    ({"a.csv": "post,reply,label\na,b,3\n"}, r"line 2: unknown label 3.*--emotions"),
    ({"a.json": "[[" + "1" * 5000 + "]]"}, r"line 1: .*number is too long"),
    ({"a.yml": "conversations:\n- - a\n  - 'b"}, r"a.yml, line 3: the YAML is broken"),
    ({"a.yml": "conversations: " + "[" * 900}, r"line 1: .*nested at most 32"),
    ({"a.conv": "E\nM a\nb\n"}, r"a.conv, line 3: "),
    ({"a.parquet": b"PAR1 cut"}, r"not a readable Parquet"),
    ({"a.txt": "a\nb\n\nc\nd", "b.txt": "e\nf\n\ng\nh"}, r"--format aligned or"),
    ({"a.xlsx": b"PK\x03\x04 cut"}, r"not a readable .xlsx"),
    ({"a.xml": "<?xml version='1.0'?>\n<a><weibo>"}, r"a.xml, line 2: .*cut short"),
    ({"a.xml": "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY b 'c'>]><a/>"}, r"entities"),
]


@pytest.mark.parametrize(("files", "cause"), BAD_INPUT, ids=range(len(BAD_INPUT)))
def test_bad_input_is_named_and_leaves_nothing(write, prepared, tmp_path, files, cause):
    with pytest.raises(UserError, match=cause):
        prepared(*(write(name, content) for name, content in files.items()))
    assert [path.name for path in tmp_path.iterdir()] == ["input"]
