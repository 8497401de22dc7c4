import io
import sys

import pytest

from keras_tgeacm.errors import UserError
from keras_tgeacm.serving.terminal import TerminalChat
from tests.serving.parrot import LONGEST_POST, Parrot


@pytest.fixture
def talk(monkeypatch, capsys):
    def talk(text, typed=False, model=None, encoding="utf-8"):
        stdin = io.TextIOWrapper(io.BytesIO(text.encode(encoding)), "utf-8")
        stdin.isatty = lambda: typed
        monkeypatch.setattr(sys, "stdin", stdin)
        TerminalChat(model or Parrot(context_turns=0)).run()
        printed = capsys.readouterr()
        return printed.out.splitlines(), printed.err

    return talk


def texts(lines):
    return [line.split("  (")[0] for line in lines]


def test_a_reply_shows_both_emotions(talk):
    assert talk("你好\n")[0] == ["你好/like/2  (perceived sad 90%; chosen like 100%)"]


def test_commands_hold_until_they_are_undone(talk):
    script = "/emotion Sadness\n/strength 3.5\na\n/emotion sad=3,happy=2\nb\n/emotion\n/strength\nc"
    lines, _ = talk(script + "\n/QUIT\nnever\n")
    assert texts(lines) == ["a/sad/3.5", "b/sad+happy/3.5", "c/like/2"]
    assert "chosen sad 60% + happy 40%" in lines[1]


def test_earlier_turns_are_the_context_until_they_are_cleared(talk):
    lines, _ = talk("a\nb\n/clear\nc\n", model=Parrot(context_turns=1))
    assert texts(lines) == ["a/like/2", "a/like/2>b/like/2", "c/like/2"]


def test_a_retriever_shows_the_post_that_it_matched(talk):
    assert "matched 'stored a', confidence 75%" in talk("a\n", model=Parrot(retrieves=True))[0][0]


def test_a_cut_is_reported(talk):
    short, long = talk(f"{'a' * LONGEST_POST}\n{'a' * 200}\n")[0]
    assert "cut" in long
    assert "cut" not in short


def test_reposts_and_tags_are_plain_text(talk):
    assert texts(talk("//@某人 [bold]好[/]\n")[0]) == ["//@某人 [bold]好[/]/like/2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_piped_files_as_people_save_them(talk, encoding):
    lines, _ = talk("今天终于放假了\r\n\r\n我的手机丢了\r\n", encoding=encoding)
    assert texts(lines) == ["今天终于放假了/like/2", "我的手机丢了/like/2"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("/emotion sadd", "Did you mean 'sad'"),
        ("/strength 11", "emotion_strength"),
        ("/strength much", "emotion_strength"),
        ("/emotoin sad", "Did you mean '/emotion'"),
        ("fail", "cannot answer"),
    ],
)
def test_a_mistake_stops_a_pipe_but_not_a_person(talk, mistake, message):
    lines, notices = talk(f"/emotion angry\n{mistake}\nhi\n", typed=True)
    assert message in notices
    assert "hi/angry/2" in lines[0]
    with pytest.raises(UserError, match=message):
        talk(f"{mistake}\nhi\n")


def test_a_model_without_emotions_shows_none(talk):
    lines, notices = talk("/emotion sad\nhi\n", typed=True, model=Parrot(takes_emotion=False))
    assert "takes no emotion" in notices
    assert "perceived" not in lines[0]


@pytest.mark.parametrize(
    ("mix", "named"),
    [("sad=8,like=2", 2), ("sad=9,like=1", 1), ("other,like,sad,disgust,angry,happy", 6)],
)
def test_a_mix_is_named_by_its_real_shares(talk, mix, named):
    assert talk(f"/emotion {mix}\na\n")[0][0].partition("chosen")[2].count("%") == named
