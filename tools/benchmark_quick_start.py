"""Times the README's three commands on a corpus's first pairs, without their labels.

Usage: python -m tools.benchmark_quick_start DATA/train.jsonl OUT [--pairs 3000]
"""

import argparse
import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import requests

from keras_tgeacm.atomic import require_unused
from keras_tgeacm.corpus.storage import read_pairs
from tools.markdown import print_table
from tools.serve_load import serving

TGEACM = [sys.executable, "-m", "keras_tgeacm"]


def run(command: str, folder: Path) -> list[str]:
    """Returns the command, its seconds and its peak gigabytes."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*TGEACM, *command.split()], cwd=folder).pid, 0)
    if status:
        sys.exit(f"tgeacm {command} failed")
    return [command, f"{time.perf_counter() - start:.0f}", f"{usage.ru_maxrss * 1024 / 1e9:.1f}"]


def first_answer(folder: Path) -> list[str]:
    start = time.perf_counter()
    with serving(str(folder / "bot")) as (_, port):
        url = f"http://127.0.0.1:{port}/v1/chat/completions"
        body = {"messages": [{"role": "user", "content": "I finally got the job!"}]}
        answer = requests.post(url, json=body, timeout=600).json()
        print(answer["choices"][0]["message"]["content"])
        return ["serve, to its first answer", f"{time.perf_counter() - start:.0f}", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pairs", type=int, default=3000)
    given = parser.parse_args()
    require_unused(given.out)
    given.out.mkdir(parents=True, exist_ok=True)
    book = openpyxl.Workbook()
    pairs = itertools.islice(read_pairs(given.file), given.pairs)
    for row in [("Question", "Answer"), *(pair[:2] for pair in pairs)]:
        book.active.append(row)
    for cell in itertools.chain.from_iterable(book.active.rows):
        cell.data_type = "s"  # A text that starts with = is no formula.
    book.save(given.out / "chats.xlsx")
    commands = ["prepare chats.xlsx --out data --label auto", "train auto --data data --out bot"]
    rows = [*(run(command, given.out) for command in commands), first_answer(given.out)]
    print_table(["tgeacm", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    main()
