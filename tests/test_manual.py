"""Follows the manual as a new user would, from a spreadsheet to an export, with small budgets."""

import gzip
import itertools
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import openpyxl
import pytest
import typer
from typer.testing import CliRunner

from keras_tgeacm import load_model
from keras_tgeacm.cli.main import app
from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.corpus.storage import read_pairs

ROOT = Path(__file__).parents[1]
SMALLER = {
    r"--(minutes|steps) \d+": "",
    r"epochs=2\)": "epochs=1, steps_per_epoch=2)",
    r"--seeds 3": "--seeds 1",
    r"compare seq2seq ecm eacm": "compare seq2seq",
    r'\["eacm", "tgeacm"\](.*)"comparison", \{"training.steps": 3000\}': (
        r'["tgeacm"]\1"second", {"training.steps": 2, "model.units": 8}, decodings=["greedy"]'
    ),
    r"tgeacm (train|compare) (.*)": r"tgeacm \1 \2 --steps 2 --set model.units=8",
}
# These need a download, outside data, a server or a person. Other tests cover them with stand-ins.
ONLY_PARSED = re.compile(
    r"cped|dailydialog|nlpcc|bert|--web|/shared/|rate score|localhost|tensorboard "
    r"|tgeacm serve|tgeacm-lm|train auto|predict auto|--label auto"
)

pytestmark = pytest.mark.xdist_group("manual")


def blocks(page):
    return re.findall(
        r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M
    )


def shrunk(text):
    for pattern, replacement in SMALLER.items():
        text = re.sub(pattern, replacement, text)
    return text


def run_command(line):
    feeder, _, command = line.rpartition(" | ")
    arguments = shlex.split(shrunk(command.partition(" # ")[0]))[1:]
    if ONLY_PARSED.search(command):
        parser = typer.main.get_command(app)
        while hasattr(parser, "commands"):
            parser = parser.commands[arguments.pop(0)]
        parser.make_context("tgeacm", arguments)
        return
    typed = subprocess.run(["sh", "-c", feeder], capture_output=True, check=True).stdout
    result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, (line, result.output)


def follow(page):
    """Runs the examples of a page in the current folder. Returns how many there were."""
    count = 0
    for language, text in blocks(page):
        if language == "python" and not ONLY_PARSED.search(text):
            exec(shrunk(text), {"__name__": "example"})
            count += 1
        for line in re.findall(r"^(?:.* \| )?tgeacm .*", text.replace("\\\n", ""), re.M):
            run_command(line)
            count += 1
    return count


def write_spreadsheet(file, labelled):
    book = openpyxl.Workbook()
    book.active.append(["Question", "Answer", *["Emotion"] * labelled])
    for pair in itertools.islice(read_pairs(STARTER_CORPUS / "train.jsonl"), 0, None, 12):
        emotion = pair.response_emotion[0]
        tag = "" if labelled else {"happy": "😄", "sad": "😭", "angry": "😡"}.get(emotion, "")
        book.active.append([pair.post, pair.response + tag, *[emotion] * labelled])
    book.save(file)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """What a user has after the README, and the other files that later pages speak of."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_spreadsheet("chats.xlsx", labelled=True)
        # The README's own commands need a download. tests/cli/test_quick_start.py runs them.
        run_command("tgeacm prepare chats.xlsx --out data")
        follow("README.md")
        run_command("tgeacm train tgeacm --data data --out runs/bot")
        run_command("tgeacm export runs/bot --out serving")
        run_command("tgeacm classifier train bilstm --data data --out classifier")
        write_spreadsheet("chats.xlsx", labelled=False)
        load_model("runs/bot").save("bot.keras")
    (folder / "posts.txt").write_text("你好\n我的猫生病了\n", encoding="utf-8")
    (folder / "theirs.txt").write_text("ok\n" * len(list(read_pairs(folder / "data/test.jsonl"))))
    (folder / "tencent.txt.gz").write_bytes(gzip.compress("1 2\n开心 0.5 1\n".encode()))
    return folder


def test_a_spreadsheet_leads_to_an_export(home):
    [reply] = load_model(home / "serving").reply("今天终于放假了", "happy")
    assert reply.text == load_model(home / "runs/bot").reply("今天终于放假了", "happy")[0].text


BOT = dict.fromkeys(["runs/bot", "runs/eacm", "runs/tgeacm", "MODEL"], "runs/bot")
PAGES = {
    "data": ({"chats.xlsx"}, "data/train.jsonl"),
    "classifiers": ({"sentences"}, "judge/classifier.json"),
    "training": ({"data", "tencent.txt.gz"}, "runs/warm/model.keras"),
    "decoding": ({"runs/bot", "bot.keras", "posts.txt", "MODEL"}, None),
    "evaluation": ({"runs/tgeacm", "data", "classifier", "theirs.txt"}, None),
    "comparing": (
        {"data", "classifier", "runs/eacm", "runs/tgeacm", "theirs.txt"},
        "comparison/report.html",
    ),
    "serving": ({"MODEL"}, "serving/1/saved_model.pb"),
    "retrieval": ({"data"}, "picker.keras"),
    "api": (set(), None),
    "extending": ({"data"}, "runs/primed/model.keras"),
}


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_of_a_page_run(page, home, tmp_path, monkeypatch):
    needed, made = PAGES[page]
    (tmp_path / "runs").mkdir()
    for name in needed:
        (tmp_path / name).symlink_to(home / (BOT | {"sentences": "data"}).get(name, name))
    monkeypatch.chdir(tmp_path)
    assert follow(f"docs/{page}.md")
    assert made is None or (tmp_path / made).exists()


def test_the_command_finds_a_model_in_another_package(toy_data, tmp_path):
    examples = dict(blocks("docs/extending.md"))
    [(group, entries)] = tomllib.loads(examples["toml"])["project"]["entry-points"].items()
    files = {
        "your_package/primed.py": examples["python"].partition("tg.register_model")[0],
        "your_package-1.dist-info/METADATA": "Name: your_package\nVersion: 1\n",
        "your_package-1.dist-info/entry_points.txt": f"[{group}]\nprimed = {entries['primed']}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    def tgeacm(line):
        command = [sys.executable, "-m", "keras_tgeacm", *line.split()]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        options = {"cwd": tmp_path, "env": environment, "text": True, "check": True}
        return subprocess.run(command, input="cat", stdout=subprocess.PIPE, **options).stdout

    settings = "--set model.name=primed --set model.units=32 --set training.learning_rate=0.02"
    tgeacm(f"train seq2seq --data {toy_data} --out run --steps 80 {settings}")
    assert tgeacm("generate run --emotion sad --search greedy").startswith("Awful")
