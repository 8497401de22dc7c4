"""JSON and JSONL corpora, recognised by the shape of their first row."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from keras_tgeacm.corpus.emotions import SIX, combine_emotions, parse_emotions
from keras_tgeacm.corpus.readers.columns import HEADERS
from keras_tgeacm.corpus.readers.fields import Fields, Rows, turn_from
from keras_tgeacm.corpus.readers.layout_choice import require_column, source_of_table
from keras_tgeacm.corpus.readers.logs import NOT_SPEAKERS
from keras_tgeacm.corpus.readers.records import (
    LABELS_DO_NOT_FIT,
    ReadOptions,
    Record,
    Source,
    Turn,
    UnknownFormatError,
    emotion_of_id,
    split_named,
)
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import MAX_ROW_CHARACTERS, error_at, read_start
from keras_tgeacm.text.json_rows import read_json_document, read_json_lines, text_value
from keras_tgeacm.text.tables import Columns, match_columns

type JsonRows = Callable[[], Iterator[tuple[int, Any, str, int]]]
"""Opens a stream of rows, each with the fields of a `JsonRow`."""
type _Converter = Callable[[int, Any], list[Record]]

_SAMPLE_ROWS = 200
_TURN_LISTS = (
    "messages",
    "conversations",
    "conversation",
    "dialogue",
    "dialog",
    "turns",
    "utterances",
)
_TURN_FIELDS = ("text", "speaker", "emotion")
_SHAPES = {
    "dialogues": "a list of turns",
    "emotionlines": "a list of turns",
    "messages": '{"messages": [{"role": ..., "content": ...}, ...]}',
    "ecm": "[[post, label, tag], [[reply, label, tag], ...]]",
    "eacm": "[[post, label, label], [reply, label, label]]",
    "nlpcc2017": "[[post, label], [reply, label]]",
}
SHAPED_FORMATS = tuple(_SHAPES)


def json_source(path: Path, options: ReadOptions) -> Source:
    read = _line_rows if _has_a_row_per_line(path, options) else read_json_document
    return source_of_rows(path, partial(read, path), options)


def source_of_rows(path: Path, rows: JsonRows, options: ReadOptions) -> Source:
    """Recognises rows that are lists or objects."""
    line, first, *_ = next(rows(), (1, None, "", 0))
    name = options.format if options.format in _SHAPES else _shape_of(first)
    if isinstance(first, dict) and options.format not in _SHAPES:
        objects = _Objects(path, rows)
        # Beside a post and a reply, a list of turns is their history.
        has_pair = options.columns.keys() & {"post", "response"}
        if not name or has_pair:
            if source := source_of_table(objects, options):
                return source
            for column in options.columns.values():
                require_column(path, column, objects.keys)
            cause = f"no post and response, and no text, among the keys {', '.join(first)[:200]}."
            cause += " Name them with --post-column and --response-column."
            raise UnknownFormatError(str(error_at(path, line, cause)))
    if name:
        return _shaped_source(path, rows, name, options)
    if first is None:
        return Source(path, "no rows", lambda: iter(()))
    cause = f"{str(first)[:60]} is not a row of any known format."
    raise UnknownFormatError(str(error_at(path, line, cause)))


def _line_rows(path: Path) -> Iterator[tuple[int, Any, str, int]]:
    return ((line, value, "", 0) for line, value in read_json_lines(path))


def _has_a_row_per_line(path: Path, options: ReadOptions) -> bool:
    if options.format in ("json", "jsonl"):
        return options.format == "jsonl"
    first, _, rest = read_start(path, MAX_ROW_CHARACTERS).strip().partition("\n")
    try:
        value = orjson.loads(first)
    except orjson.JSONDecodeError:
        return not first or (".jsonl" in path.name.lower() and len(first.strip()) > 1)
    if isinstance(value, dict) and not rest:
        holds_rows = any(item and _is_list_of(item, list | dict) for item in value.values())
        texts = [key for key, item in value.items() if isinstance(item, str)]
        is_pair = bool(match_columns(texts, {"response": HEADERS["response"]}))
        return not holds_rows or is_pair or _turn_list(value) is not None
    return bool(rest) or (bool(value) and _is_list_of(value, str))


@dataclass(frozen=True)
class _Objects:
    path: Path
    read: JsonRows

    @cached_property
    def keys(self) -> list[str]:
        top = (row for _, row, _, _ in islice(self.read(), _SAMPLE_ROWS))
        return list(dict.fromkeys(key for row in top if isinstance(row, dict) for key in row))

    def header(self, columns: Columns, required: Sequence[str]) -> list[str]:
        return self.keys if match_columns(self.keys, columns).keys() >= {*required} else []

    def rows(self, columns: Columns, required: Sequence[str], quoted: bool) -> Rows:
        rename = _renamer(columns)
        for line, row, key, _ in self.read():
            if not isinstance(row, dict):
                cause = "the first row is a JSON object, and this one is not."
                raise error_at(self.path, line, cause)
            yield line, {"split": key, **rename(row)} if key else rename(row)

    def notes(self, columns: Columns, required: Sequence[str]) -> list[str]:
        return []


def _renamer(columns: Columns) -> Callable[[dict[str, Any]], Fields]:
    @lru_cache(maxsize=256)
    def fields_of(keys: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(field, keys[at]) for field, at in match_columns(keys, columns).items()]

    return lambda row: {field: row[key] for field, key in fields_of(tuple(row))}


def _shaped_source(path: Path, rows: JsonRows, name: str, options: ReadOptions) -> Source:
    keys = list(dict.fromkeys(k for row in islice(rows(), _SAMPLE_ROWS) for k in _keys(row[1])))
    for field, column in options.columns.items():
        require_column(path, column, keys)
        if field not in _TURN_FIELDS:
            option = f"--{field.replace('_', '-')}-column"
            raise UserError(f"{path} holds lists of turns, to which {option} does not apply.")
    columns = {field: [column] for field, column in options.columns.items()}
    columns |= {field: HEADERS[field] for field in _TURN_FIELDS if field not in columns}
    converters: dict[str, _Converter] = {
        "ecm": _ecm_thread,
        "eacm": partial(_estc_pair, labels=2),
        "nlpcc2017": partial(_estc_pair, labels=1),
    }
    convert = converters.get(name, partial(_dialogue, rename=_renamer(columns)))

    def read() -> Iterator[Record]:
        for line, row, key, _ in rows():
            try:
                records = convert(line, row)
            except UserError as error:
                raise error_at(path, line, str(error)) from None
            except TypeError, ValueError:
                cause = f"a row of the {name} format is {_SHAPES[name]}."
                raise error_at(path, line, cause) from None
            split = split_named(str(row.get("split", key)) if isinstance(row, dict) else key)
            yield from (record._replace(split=split) if split else record for record in records)

    taken = {field: keys[at] for field, at in match_columns(keys, columns).items()}
    return Source(path, name, read, columns=taken)


def _keys(row: Any) -> list[str]:
    """Returns the keys of a dialogue's turns, and those of its own that hold lists."""
    own = [key for key in row if isinstance(row[key], list)] if isinstance(row, dict) else []
    turns = _turn_list(row) if isinstance(row, dict) else row
    objects = [turn for turn in turns if isinstance(turn, dict)] if isinstance(turns, list) else []
    return [key for turn in objects for key in turn] + own


def _shape_of(row: Any) -> str | None:
    if isinstance(row, dict):
        return None if _turn_list(row) is None else "messages"
    if _is_list_of(row, str | int | float):
        return "dialogues"
    if _is_list_of(row, dict):
        return "emotionlines" if "annotation" in row[0] else "dialogues"
    if _is_list_of(row, list) and len(row) == 2:
        if _is_list_of(row[1], list):
            return "ecm"
        return "eacm" if len(row[0]) == 3 else "nlpcc2017"
    return None


def _is_list_of(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _turn_list(row: dict[str, Any]) -> list[Any] | None:
    lists = (value for key, value in row.items() if key.lower() in _TURN_LISTS)
    return next((value for value in lists if isinstance(value, list)), None)


def _dialogue(line: int, row: Any, rename: Callable[[dict[str, Any]], Fields]) -> list[Record]:
    items = _turn_list(row) if isinstance(row, dict) else row
    if not isinstance(items, list):
        raise TypeError
    fields = [rename(item) if isinstance(item, dict) else {"text": item} for item in items]
    defect = None
    # Emotions and speakers may come as lists of their own, beside the list of turns.
    for name, values in rename(row).items() if isinstance(row, dict) else ():
        if name != "text" and isinstance(values, list):
            if len(values) == len(fields):
                fields = [{name: value, **turn} for turn, value in zip(fields, values, strict=True)]
            elif name == "emotion" and values:
                defect = LABELS_DO_NOT_FIT
    turns = [turn for both in zip(items, fields, strict=True) for turn in _turns(line, *both)]
    spoken = [turn for turn in turns if turn.speaker.lower() not in NOT_SPEAKERS]
    return [Record(spoken or [Turn(line, "")], defect=defect)]


_exchange_fields = _renamer({side: HEADERS[side] for side in ("post", "response")})


def _turns(line: int, item: Any, fields: Fields) -> list[Turn]:
    """Returns the turns in one item of a dialogue: none for a tool call, two for an exchange."""
    if "text" not in fields and len(exchange := _exchange_fields(item)) == 2:
        return [Turn(line, text_value(text)) for text in exchange.values()]
    if isinstance(parts := fields.get("text"), list):  # A message of text, images and tool calls.
        texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
        fields = {**fields, "text": " ".join(map(text_value, texts)).strip() or None}
    if fields.get("text") is None and fields.get("speaker"):
        return []
    return [turn_from(line, fields)]


def _estc_turn(line: int, item: Any, labels: int) -> Turn:
    if not isinstance(item, list) or len(item) < 2:
        raise TypeError
    return Turn(line, text_value(item[0]), _estc_emotions(*item[1 : 1 + labels]))


@lru_cache(maxsize=256)
def _estc_emotions(*labels: int | str) -> tuple[str, ...]:
    def names(label: int | str) -> tuple[str, ...]:
        numbered = re.fullmatch(r"[-\d.]+", str(label))
        return (emotion_of_id(label, SIX),) if numbered else parse_emotions(label)

    return combine_emotions(name for label in labels for name in names(label))


def _estc_pair(line: int, row: Any, labels: int) -> list[Record]:
    post, reply = row
    return [Record([_estc_turn(line, post, labels), _estc_turn(line, reply, labels)])]


def _ecm_thread(line: int, row: Any) -> list[Record]:
    """The number after each label is a rule-based tag, not a secondary emotion."""
    post, replies = row
    first = _estc_turn(line, post, labels=1)
    pairs = [Record([first, _estc_turn(line, reply, labels=1)]) for reply in replies]
    return pairs or [Record([first])]
