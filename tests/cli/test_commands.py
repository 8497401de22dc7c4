"""The command as a user runs it: in a process of its own."""

import json
import subprocess
import sys

import pytest

from tests.support import toy_pairs, write_corpus


def tgeacm(*arguments, stdin=b"", python=()):
    command = [sys.executable, *python, "-m", "keras_tgeacm", *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True)
    return result.returncode, result.stdout.decode(), result.stderr.decode()


def test_help_imports_nothing_heavy():
    code, out, imports = tgeacm("--help", python=["-X", "importtime"])
    assert code == 0 and "generate" in out
    assert not {"tensorflow", "keras", "numpy", "pydantic"} & set(imports.split())


def test_a_log_level_of_the_users_does_not_slow_the_start(toy_run, monkeypatch):
    monkeypatch.setenv("TF_CPP_MIN_LOG_LEVEL", "2")
    code, out, imports = tgeacm("generate", toy_run, stdin=b"cat", python=["-X", "importtime"])
    assert code == 0 and out.strip()
    assert "keras.src" in imports.split() and "pandas.core" not in imports.split()


def test_generate_gives_pythons_replies_one_line_each_and_no_noise(toy_run, toy_model):
    lines = [
        b"awful cat",
        b"",
        b"  ",
        b"\xff\xfe dog",
        "😀\u2028".encode(),
        b"cat " * 99,
        b"fine bee",
    ]
    code, out, err = tgeacm("generate", toy_run, "--json", stdin=b"\r\n".join(lines))
    assert (code, err) == (0, "line 6: the post was cut to the model's length limit.\n")
    rows = [json.loads(line) for line in out.splitlines()]
    replies = toy_model.reply([line.decode(errors="ignore") for line in lines])
    assert [row["response"] for row in rows] == [reply.text for reply in replies]
    assert rows[0]["post_emotion"] == pytest.approx(replies[0].post_emotion, abs=1e-5)


def test_a_broken_row_is_named_before_any_training(tmp_path):
    data = write_corpus(tmp_path / "data", train=toy_pairs(3, 0), valid=[{"post": "alone"}])
    code, out, err = tgeacm("train", "tgeacm", "--data", data, "--out", tmp_path / "run")
    assert (code, out) == (2, "")
    assert err.startswith(f"error: {data / 'valid.jsonl'}, line 1:") and err.count("\n") == 1
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "tgaecm", "--data", "data"], "Did you mean 'tgeacm'?"),
        (["train", "missing.yaml", "--data", "data"], "missing.yaml: no such file"),
        (["generate", "model", "missing.txt"], "missing.txt"),
        (["generate", "model", "--search", "baem"], "Did you mean 'beam'?"),
        (["generate", "model", "--set", "top_k=0"], "top_k cannot be 0"),
    ],
)
def test_a_mistake_exits_2_with_one_message(arguments, message):
    code, out, err = tgeacm(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
