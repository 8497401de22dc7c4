"""The options that all commands share."""

import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

import keras_tgeacm
from keras_tgeacm.cli.main import app
from keras_tgeacm.errors import UserError


def tgeacm(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name in ("my_model", "my_layers"):
        sys.modules.pop(name, None)


def test_the_version():
    assert tgeacm("--version").stdout == f"keras-tgeacm {keras_tgeacm.__version__}\n"


def test_every_command_takes_import():
    commands = [typer.main.get_command(app)]
    for command in commands:
        assert sum("--import" in option.opts for option in command.params) == 1, command.name
        commands += getattr(command, "commands", {}).values()
    assert {"train", "serve", "write"} <= {command.name for command in commands}


@pytest.mark.parametrize(
    "line",
    [
        "--import my_model chat bot --port 1",
        "chat bot --port 1 --import my_model.py",
        "--import my_model.py chat bot --import ./my_model.py --port 1",
    ],
)
def test_a_module_runs_once_before_the_command_and_finds_its_neighbours(home, line):
    (home / "my_model.py").write_text("import my_layers\nmy_layers.runs += 1")
    (home / "my_layers.py").write_text("runs = 0")
    with pytest.raises(UserError, match="--port needs --web"):
        tgeacm(line)
    assert sys.modules["my_layers"].runs == 1


@pytest.mark.parametrize(
    ("module", "source", "message"),
    [
        ("absent.py", "", "absent.py: no such file"),
        ("absent", "", "No module named 'absent'"),
        ("my_model.py", "\nx = y", "my_model.py, line 2: NameError"),
        ("my_model", "\ndef", "SyntaxError.*line 2"),
    ],
)
def test_a_module_that_fails_gets_one_message(home, module, source, message):
    (home / "my_model.py").write_text(source)
    with pytest.raises(UserError, match=message):
        tgeacm(f"generate bot --import {module}")


def test_a_warning_takes_one_line():
    program = (
        "import warnings; from keras_tgeacm.cli import main;"
        "main.app = lambda: warnings.warn('3 rows are empty'); main.main()"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stderr == "warning: 3 rows are empty\n"
