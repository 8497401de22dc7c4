"""Rows of a JSON file, streamed with their line numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import ijson
import orjson

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import (
    MAX_ROW_CHARACTERS,
    FilePath,
    error_at,
    open_text,
    read_lines,
    row_too_long,
)

MAX_NESTING = 32

_PIECE_CHARACTERS = 1 << 14
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
# The first half of an emoji that was cut in two, which ijson would turn into a question mark.
_HALF_EMOJI = re.compile(r"\\ud[89ab]\w\w(?<!\\\\ud\w\w\w)(?=[^\\]|\\[^u]|\\u[^d])", re.IGNORECASE)


class JsonRow(NamedTuple):
    line: int
    value: Any
    key: str = ""
    """The name of the list that holds the row, in a file like `{"train": [...], ...}`."""
    list_number: int = 0
    """Tells apart lists of the same name."""


def read_json_lines(path: FilePath) -> Iterator[tuple[int, Any]]:
    """Streams (line, value) for each line that is not blank."""
    for line, text in enumerate(read_lines(path), 1):
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            if not text.strip():
                continue
            _check_nesting(path, line, text)
            raise _broken(path, line, error.msg) from None
        _check_nesting(path, line, text)
        yield line, value


def read_json_document(path: FilePath, under: str | None = None) -> Iterator[JsonRow]:
    """Streams the items of a JSON array, or of each array in an object, in constant memory.

    Args:
        under: read instead the arrays of this name, however deep they lie.
    """
    around: list[str] = []  # The containers that are open outside any row.
    row: list[Any] = []  # Those that are open inside the current row.
    key, list_key, lists, in_list = "", "", 0, False
    start = size = 0
    for line, characters, events in _events(path):
        if size > MAX_ROW_CHARACTERS:
            raise row_too_long(path, start if row else line)
        size += characters
        for event, value in events:
            if event == "map_key":
                key = value
            elif row and event in ("end_map", "end_array"):
                value = row.pop()
                if not row:
                    size = 0
                    yield JsonRow(start, value, list_key, lists)
            elif row or (in_list and event != "end_array"):
                opens = event in ("start_map", "start_array")
                if opens:
                    value = {} if event == "start_map" else []
                elif type(value) is Decimal:
                    value = float(value)
                if not row:
                    start = line
                elif type(row[-1]) is dict:
                    row[-1][key] = value
                else:
                    row[-1].append(value)
                if opens:
                    row.append(value)
                    if len(row) > MAX_NESTING:
                        raise too_deep(path, start)
                elif not row:
                    size = 0
                    yield JsonRow(line, value, list_key, lists)
            else:
                size, in_list = 0, False
                if event == "start_array":
                    in_list = key == under if under else len(around) <= 1
                    list_key, lists = key, lists + 1
                if event.startswith("start"):
                    around.append(event)
                elif event.startswith("end"):
                    around.pop()
                key = ""
                if len(around) > MAX_NESTING:
                    raise too_deep(path, line)


def _events(path: FilePath) -> Iterator[tuple[int, int, list[tuple[str, Any]]]]:
    """Streams (line, characters, events). ijson tells no lines, so it is fed one at a time."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    line, line_ended = 0, True
    with open_text(path) as stream:
        try:
            while piece := stream.readline(_PIECE_CHARACTERS):
                line, line_ended = line + line_ended, piece.endswith("\n")
                parser.send((_HALF_EMOJI.sub("", piece) if "\\u" in piece else piece).encode())
                yield line, len(piece), events
                events.clear()
            parser.close()
        except ijson.JSONError as error:
            raise _broken(path, line, str(error).splitlines()[0].rstrip(".")) from None
        except SystemError:  # How ijson's C code fails on a number of thousands of digits.
            raise _broken(path, line, "a number is too long") from None


def _broken(path: FilePath, line: int, cause: str) -> UserError:
    return error_at(path, line, f"the JSON is broken or cut short ({cause}).")


def text_value(value: object) -> str:
    """Returns a JSON value as the text that was typed. A reply of 666 is often saved as 666.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        raise UserError(f"expected text, and found {str(value)[:40]}.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _check_nesting(path: FilePath, line: int, text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return
    depth = 0
    for bracket in re.findall(r"[][{}]", _STRING.sub("", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            raise too_deep(path, line)


def too_deep(path: FilePath, line: int) -> UserError:
    return error_at(path, line, f"a row may be nested at most {MAX_NESTING} deep.")
