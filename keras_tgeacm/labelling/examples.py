"""The texts that classifiers and word vectors learn from: sentences, or a corpus of pairs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from keras_tgeacm.corpus.sentences import Sentence, read_sentences
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import FilePath, read_lines
from keras_tgeacm.text.json_rows import read_json_lines
from keras_tgeacm.text.tables import header_key

_SPLIT_NAMES = {"valid": ("valid", "validation", "dev", "val")}


class Examples(NamedTuple):
    texts: list[str]
    labels: list[tuple[str, ...]]


def find_split(folder: FilePath, split: str) -> Path | None:
    """Returns the file of `folder` named after `split`, such as `train.jsonl` or `Dev.csv`."""
    if not Path(folder).is_dir():
        raise UserError(f"{folder} is not a folder. Give one with train, valid and test files.")
    names = _SPLIT_NAMES.get(split, (split,))
    files = sorted(
        file for file in Path(folder).iterdir() if file.name.lower().split(".")[0] in names
    )
    if len(files) > 1:
        listed = ", ".join(file.name for file in files)
        raise UserError(f"{folder} has more than one {split} file ({listed}). Keep one.")
    return files[0] if files else None


def split_file(path: FilePath, split: str) -> Path:
    """Returns `path` itself or, if it is a folder, its file for `split`."""
    file = find_split(path, split) if Path(path).is_dir() else Path(path)
    if file is None:
        raise UserError(f"{path} has no {split} file, such as {split}.jsonl or {split}.csv.")
    return file


def read_examples(path: FilePath) -> Examples:
    """Returns the labelled sentences of a file, or the labelled replies of a file of pairs."""
    labelled = [row for row in _read(path, posts=False) if row.emotion and row.text.strip()]
    if not labelled:
        raise UserError(f"{path} has no labelled text. Each row needs a text and an emotion.")
    return Examples([row.text for row in labelled], [row.emotion for row in labelled])


def read_split(folder: FilePath, split: str) -> Examples | None:
    file = find_split(folder, split)
    return read_examples(file) if file else None


def read_distinct(path: FilePath) -> Iterator[Sentence]:
    """Yields each distinct text of a file or of a folder's train file, posts included."""
    seen: set[int] = set()
    for row in _read(split_file(path, "train"), posts=True):
        if row.text.strip() and (key := hash(row.text)) not in seen:
            seen.add(key)
            yield row


def _read(path: FilePath, posts: bool) -> Iterator[Sentence]:
    suffixes = Path(path).name.lower().removesuffix(".gz")
    if suffixes.endswith(".jsonl") and _holds_pairs(path):
        for pair in read_pairs(path):
            if posts:
                yield Sentence(pair.post, pair.post_emotion)
            yield Sentence(pair.response, pair.response_emotion)
    elif posts and suffixes.endswith(".txt"):
        yield from map(Sentence, read_lines(path))
    else:
        yield from read_sentences(path)


def _holds_pairs(path: FilePath) -> bool:
    _, row = next(read_json_lines(path), (0, None))
    return isinstance(row, dict) and {"post", "response"} <= set(map(header_key, row))
