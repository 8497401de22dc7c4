import random
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import combinations

import pytest
import typer
from typer.testing import CliRunner

from keras_tgeacm.cli.prepare import prepare
from keras_tgeacm.corpus.storage import read_description, read_pairs
from keras_tgeacm.errors import UserError


def run(*arguments):
    app = typer.Typer()
    app.command()(prepare)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def pairs_csv(pairs):
    return "post,reply\n" + "".join(f"{post},{reply}\n" for post, reply in pairs)


@pytest.mark.parametrize("seed", range(5))
def test_no_post_dialogue_or_pair_is_in_two_splits(write, prepared, seed):
    draw = random.Random(seed)
    dialogues = [
        [f"opening {n}", *(f"w{draw.randrange(150)}" for _ in range(draw.randrange(1, 6)))]
        for n in range(150)
    ]
    corpus = prepared(write("a.json", dialogues + dialogues[:9]), seed=seed)
    splits = (corpus.train, corpus.valid, corpus.test)
    assert all(splits)
    for key in (lambda row: row["post"], lambda row: row.get("context", [row["post"]])[0]):
        for first, second in combinations(splits, 2):
            assert set(map(key, first)).isdisjoint(map(key, second))
    assert len(set(map(str, corpus.rows))) == len(corpus.rows)


def test_held_out_size_and_seed(write, prepared):
    pairs = [(f"p{n}", "r") for n in range(200)]
    path = write("a.csv", pairs_csv(pairs))
    assert prepared(path).summary["kept"] == {"train": 180, "valid": 10, "test": 10}
    assert len(prepared(path, held_out=0.1).test) == len(prepared(path, held_out=20).test) == 20
    assert prepared(path, seed=1).test != prepared(path).test
    assert prepared(write("b.csv", pairs_csv(pairs[::-1]))).test[::-1] == prepared(path).test


def test_published_splits_stand_and_leaks_leave_train(write, prepared):
    write("train.csv", pairs_csv([("a", "1"), ("B", "2"), ("a", "1"), ("c", "3"), ("d", "")]))
    write("dev/part.csv", pairs_csv([("b", "4")]))
    write("README.md", "About")
    corpus = prepared(write("my_test.csv", pairs_csv([("c", "3")])).parent)
    assert [
        [row["post"] for row in rows] for rows in (corpus.train, corpus.valid, corpus.test)
    ] == [
        ["a"],
        ["b"],
        ["c"],
    ]
    assert sorted((row["file"], row["line"], row["reason"]) for row in corpus.dropped) == [
        ("train.csv", 3, "also in valid or test"),
        ("train.csv", 4, "duplicate"),
        ("train.csv", 5, "also in valid or test"),
        ("train.csv", 6, "empty"),
    ]


def test_a_lone_dev_file_is_split_anew(write, prepared):
    corpus = prepared(write("dev.csv", pairs_csv((f"p{n}", "r") for n in range(20))))
    assert corpus.summary["kept"] == {"train": 18, "valid": 1, "test": 1}


def test_new_rows_move_only_the_edge_of_a_split(write, prepared):
    pairs = [(f"post {n}", "r") for n in range(410)]
    before = prepared(write("a.csv", pairs_csv(pairs[:400])), held_out=40)
    after = prepared(write("b.csv", pairs_csv(pairs)), held_out=40)
    assert not [row for row in before.train if row in after.valid + after.test]
    assert len([row for row in before.test if row in after.test]) >= 30


def test_a_stock_greeting_neither_joins_conversations_nor_leaves_train(write, prepared):
    dialogues = [["Hello", "Can I help?", f"ask {n}", f"answer {n}"] for n in range(40)]
    rows = [
        {"context": turns[:n], "post": turns[n], "response": turns[n + 1]}
        for turns in dialogues
        for n in range(3)
    ]
    for path in (write("dialogues.json", dialogues), write("pairs.json", rows)):
        corpus = prepared(path, held_out=4)
        assert corpus.valid and corpus.test
        assert "Hello" in [row["post"] for row in corpus.train]
        assert all(row["post"].startswith("ask") for row in corpus.valid + corpus.test)


def test_a_thread_stays_together_and_context_tells_pairs_apart(write, prepared):
    rows = [
        {"context": [f"thread {thread}"], "post": post, "response": "Yes"}
        for thread in range(30)
        for post in (f"first of {thread}", f"second of {thread}")
    ]
    corpus = prepared(write("a.json", rows), held_out=6)
    for split in (corpus.train, corpus.valid, corpus.test):
        assert len(split) == 2 * len({row["context"][0] for row in split}) > 0
    path = write("b.json", [{"context": [c], "post": "Why?", "response": "So"} for c in "aab"])
    assert len(prepared(path, held_out=0).rows) == 2
    assert len(prepared(path, held_out=0, context_turns=0).rows) == 1


def test_official_splits_lose_nothing_and_others_say_what_they_lost(write, tmp_path):
    write("train.csv", pairs_csv(["ab", "ab", "cd", "ef"]))
    write("valid.csv", pairs_csv(["cd", "gh"]))
    folder = write("test.csv", pairs_csv(["cd", ("mail a@example.com now", "x" * 2000)])).parent
    printed = run(folder, "--out", tmp_path / "usual")
    assert "1   in valid: the published split, less 1" in printed and "as published" not in printed
    printed = run(folder, "--out", tmp_path / "official", "--official-splits")
    assert "4   in train" in printed and "kept texts with personal details" in printed
    assert "2   in valid, as published" in printed and "2   in test, as published" in printed
    with pytest.raises(UserError, match="--official-splits needs"):
        run(folder / "train.csv", "--out", tmp_path / "none", "--official-splits")


def test_personal_details_reach_no_file_and_cut_the_context(write, prepared):
    turns = ["hi", "mail a@example.com if you can", "ok", "fine", "bye", "x" * 1001]
    typed = "speaker,text\nA,it is 4111\nA,1111\nA,1111\nA,1111 thanks\nB,got it\n"
    corpus = prepared(write("a.json", [turns]), write("b.csv", typed), held_out=0)
    assert corpus.summary["dropped"] == {"e-mail address": 2, "too long": 1, "card number": 1}
    assert [(row.get("context"), row["post"]) for row in corpus.rows] == [
        (None, "ok"),
        (["ok"], "fine"),
    ]
    written = "".join(path.read_text() for path in corpus.folder.iterdir())
    assert "1111" not in written and "example" not in written


def test_command_prints_the_encoding_the_columns_and_three_pairs(write, tmp_path):
    text = "Query,Answer\n" + "".join(f"привет {n},да\n" for n in range(5))
    path = write("a.csv", text.encode("koi8_r"))
    printed = run(path, "--out", tmp_path / "out", "--encoding", "koi8-r")
    assert "in koi8-r" in printed and "post = 'Query', response = 'Answer'" in printed
    assert "привет 2  →  да" in printed and "привет 3" not in printed


def test_an_interrupted_run_leaves_nothing(write, prepared, tmp_path):
    class Interrupted:
        def label(self, texts):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepared(write("a.csv", pairs_csv(["ab"])), labeller=Interrupted())
    assert [path.name for path in tmp_path.iterdir()] == ["input"]


def test_command_tells_how_to_label_and_never_overwrites(write, tmp_path):
    path, out = write("a.csv", pairs_csv([("I won", "so glad")])), tmp_path / "out"
    assert "--lexicon FILE" in run(path, "--out", tmp_path / "bare")
    assert "lexicon of 1 words" in run(path, "--out", out, "--lexicon", write("w.csv", "glad,joy"))
    assert next(read_pairs(out / "train.jsonl"))[2:4] == (("other",), ("happy",))
    assert (out / "interaction.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UserError, match="already holds"):
        run(path, "--out", out)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "input")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_downloads_cped(write, tmp_path, mirror):
    out = tmp_path / "out"
    header = "TV_ID,Dialogue_ID,Utterance_ID,Speaker,Sentiment,Emotion,DA,Utterance\n"
    for split in ("train", "valid", "test"):
        with pytest.raises(UserError, match=f"could not download .*{split}_split.csv"):
            run("cped", "--out", out, "--cped-url", mirror)
        assert not out.exists()
        rows = f"1,1,0,甲,negative,worried,q,{split}\n1,1,1,乙,positive,relaxed,a,没事\n"
        write(f"{split}_split.csv", header + rows)
    assert "as cped" in run("cped", "--out", out, "--cped-url", mirror)
    assert read_description(out)["emotions"] == ["relaxed", "worried"]
    assert [pair.post for pair in read_pairs(out / "valid.jsonl")] == ["valid"]


def test_preparing_needs_no_tensorflow():
    code = (
        "import sys, keras_tgeacm.corpus.preparing, keras_tgeacm.text.lexicons;"
        "sys.exit('tensorflow' in sys.modules or 'keras' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
