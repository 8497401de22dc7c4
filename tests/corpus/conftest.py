import json
from pathlib import Path

import pytest

from keras_tgeacm.corpus import preparing
from keras_tgeacm.corpus.preparing import PrepareOptions, prepare_corpus
from keras_tgeacm.corpus.readers.records import ReadOptions


class Prepared:
    """A corpus folder, read back with nothing but `json`."""

    def __init__(self, folder):
        self.folder = folder
        self.description = json.loads((folder / "corpus.json").read_bytes())
        self.summary = self.description["summary"]
        self.train, self.valid, self.test, self.dropped = (
            [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
            for name in ("train", "valid", "test", "dropped")
        )
        self.rows = self.train + self.valid + self.test
        self.pairs = sorted(tuple(row.values())[:4] for row in self.rows)
        assert self.summary["read"] == len(self.rows) + len(self.dropped)
        assert sum(self.summary["dropped"].values()) == len(self.dropped)
        assert list(self.summary["kept"].values()) == [
            len(split) for split in (self.train, self.valid, self.test)
        ]


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or a JSON value to a file."""

    def write(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        path = tmp_path / "input" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """Prepares files into a new folder, without the heat map, which takes most of the time."""
    monkeypatch.setattr(preparing, "save_heat_map", lambda *_: None)

    def prepared(*paths, format=None, columns=None, encoding=None, **options):
        out = Path(tmp_path, f"out{len(list(tmp_path.iterdir()))}")
        read = ReadOptions(format, columns or {}, encoding)
        prepare_corpus(paths, out, PrepareOptions(read, **options))
        return Prepared(out)

    return prepared
