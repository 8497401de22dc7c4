"""The corpus folder: train.jsonl, valid.jsonl and test.jsonl, described by corpus.json."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from keras_tgeacm.corpus.emotions import parse_emotions
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.errors import UserError
from keras_tgeacm.formats import Format
from keras_tgeacm.text.files import FilePath, error_at, read_lines
from keras_tgeacm.text.json_rows import read_json_lines, text_value
from keras_tgeacm.text.tables import header_key

SPLITS = ("train", "valid", "test")
DESCRIPTION_FILE = "corpus.json"
FORMAT = Format()

_FIELD_OF_KEY = {header_key(field): field for field in Pair._fields}
_FIELDS = frozenset(Pair._fields)


def read_pairs(path: FilePath) -> Iterator[Pair]:
    """Streams the pairs of one split, whether `prepare` or a user wrote it."""
    return (pair for _, pair in read_numbered_pairs(path))


def read_numbered_pairs(path: FilePath) -> Iterator[tuple[int, Pair]]:
    """Streams (line, pair)."""
    for line, row in read_json_lines(path):
        try:
            yield line, pair_of_row(row)
        except UserError as error:
            raise error_at(path, line, str(error)) from None


def read_description(folder: FilePath) -> dict[str, Any]:
    """Returns what `prepare` recorded about a corpus; empty for a folder written by hand."""
    path = Path(folder) / DESCRIPTION_FILE
    if not path.exists():
        return {}
    try:
        description = orjson.loads("\n".join(read_lines(path)))
    except orjson.JSONDecodeError as error:
        raise error_at(path, error.lineno, f"broken JSON ({error.msg}).") from None
    version = description.get("version") if isinstance(description, dict) else None
    return FORMAT.upgraded(description, version, path)


def pair_of_row(row: Any) -> Pair:
    """Reads one row of a corpus, as a dict."""
    if not isinstance(row, dict):
        raise UserError("a row must be a JSON object. Convert this file with `tgeacm prepare`.")
    if not row.keys() <= _FIELDS:
        row = {_FIELD_OF_KEY.get(header_key(key), key): value for key, value in row.items()}
    for field in ("post", "response"):
        if row.get(field) is None:
            raise UserError(f"the row has no {field!r}. Convert this file with `tgeacm prepare`.")
    context = row.get("context") or ()
    return Pair(
        text_value(row["post"]),
        text_value(row["response"]),
        parse_emotions(row.get("post_emotion")),
        parse_emotions(row.get("response_emotion")),
        tuple(map(text_value, context if isinstance(context, list | tuple) else [context])),
    )
