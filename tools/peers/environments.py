"""Installs each peer into a Python 3.11 environment of its own, and starts contenders."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

_PEERS_PYTHON = os.environ.get("PEERS_PYTHON", "python3.11")
# OpenNMT-py pins a PyTorch that is no longer served, so its requirements are listed here.
_INSTALLS = {
    "opennmt_tf": ["OpenNMT-tf[tensorflow]==2.32.0"],
    "opennmt_py": [
        "torch==2.13.0 numpy configargparse ctranslate2 tensorboard flask waitress pyonmttok "
        "pyyaml sacrebleu rapidfuzz pyahocorasick fasttext-wheel spacy six",
        "--no-deps OpenNMT-py==3.5.1",
    ],
}


class Entry(NamedTuple):
    module: str
    setting: str
    variables: Mapping[str, str] = {}

    def __str__(self) -> str:
        return " ".join([self.module, self.setting, *map("=".join, self.variables.items())])


class Worker:
    """A contender's process. It waits between orders, so only one uses the cores at a time."""

    def __init__(self, entry: Entry, workload: Path) -> None:
        self.entry, self.log = entry, workload.with_name(f"{entry.module}.log")
        python = _python(entry.module, workload.parent)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [python, "-m", "tools.peers.contender", entry.module, workload, entry.setting],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | dict(entry.variables),
            )

    def ask(self, method: str, *arguments: Any) -> Any:
        """The result of a method of `Contender`."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps([method, *arguments]), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            sys.exit(f"{self.entry} failed. See {self.log}.")
        print(f"{self.entry}: {method}{arguments} = {answer}", end="", file=sys.stderr)
        return json.loads(answer)

    def close(self) -> None:
        self.process.communicate()


def _python(module: str, folder: Path) -> str:
    if module not in _INSTALLS:
        return sys.executable
    environment = folder / module.replace("_", "-")
    python, done = str(environment / "bin" / "python"), environment / "installed"
    if not done.exists():
        subprocess.run([_PEERS_PYTHON, "-m", "venv", environment], check=True)
        for arguments in _INSTALLS[module]:
            subprocess.run([python, "-m", "pip", "install", "-q", *arguments.split()], check=True)
        done.touch()
    return python
