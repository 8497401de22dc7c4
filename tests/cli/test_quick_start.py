"""The README's three commands, from an unlabelled spreadsheet to an answer over HTTP."""

import itertools
import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.corpus.storage import read_pairs

pytest.importorskip("keras_hub")
openai = pytest.importorskip("openai")


def test_the_quick_start(tmp_path):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    prepare, train, serve = (
        [sys.executable, "-m", "keras_tgeacm", *shlex.split(line, comments=True)]
        for line in re.findall(r"^tgeacm (.*)", readme, re.M)
    )
    pairs = list(itertools.islice(read_pairs(STARTER_CORPUS / "train.jsonl"), 0, None, 40))
    book = openpyxl.Workbook()
    for row in [("Question", "Answer"), *(pair[:2] for pair in pairs)]:
        book.active.append(row)
    book.save(tmp_path / "chats.xlsx")

    subprocess.run(prepare, cwd=tmp_path, check=True)
    said = subprocess.run(train, cwd=tmp_path, check=True, capture_output=True, text=True).stderr
    assert "Chose tgeacm-retrieval, because" in said and "Sample replies" in said
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*serve, "--port", "0"], cwd=tmp_path, **options) as server:
        try:
            address = next(
                found[0]
                for line in server.stdout
                if (found := re.search(r"http://[\d.]+:\d+", line))
            )
            known = next(read_pairs(tmp_path / "data/train.jsonl"))
            with openai.OpenAI(base_url=f"{address}/v1", api_key="unused") as client:
                messages = [{"role": "user", "content": known.post}]
                answer = client.chat.completions.create(model="bot", messages=messages)
        finally:
            server.terminate()
    stored = {pair.response for pair in read_pairs(tmp_path / "data/train.jsonl")}
    assert answer.choices[0].message.content in stored
