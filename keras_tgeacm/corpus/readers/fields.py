"""Rows with named fields, from a table or from JSON objects: pairs, turns or sentences."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from keras_tgeacm.corpus.emotions import parse_emotions
from keras_tgeacm.corpus.readers.columns import HEADERS
from keras_tgeacm.corpus.readers.logs import NOT_SPEAKERS, Message, conversations
from keras_tgeacm.corpus.readers.records import ReadOptions, Record, Turn, split_named
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import error_at
from keras_tgeacm.text.json_rows import text_value

type Fields = Mapping[str, Any]
type Rows = Iterable[tuple[int, Fields]]

# A list of texts in one cell, as pandas writes it.
_LIST_IN_A_CELL = re.compile(r"""\[\s*(?:[\[{]*["'].*)?\]""", re.DOTALL)


@dataclass(frozen=True)
class Layout:
    """The fields that a kind of table has, and how its rows become records."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    read: Callable[[Path, Rows], Iterator[Record]]
    headers: Mapping[str, list[str]] = field(default_factory=dict)
    """A format's own headers, in place of the usual ones."""
    traits: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Source` that the format sets."""
    quoted: bool = True

    def columns(self, options: ReadOptions) -> dict[str, list[str]]:
        """Returns the headers of each field. The user's come first, so that no guess takes one."""
        named = {name: [header] for name, header in options.columns.items()}
        fields = [name for name in self.required + self.optional if name not in named]
        return named | {name: self.headers.get(name) or HEADERS[name] for name in fields}

    def needed(self, options: ReadOptions) -> list[str]:
        return list(dict.fromkeys([*self.required, *options.columns]))


def located[T](path: Path, rows: Rows, convert: Callable[[int, Fields], T]) -> Iterator[T]:
    """Converts each row, and adds its file and line to any error."""
    for line, fields in rows:
        try:
            yield convert(line, fields)
        except UserError as error:
            raise error_at(path, line, str(error)) from None


def turn_from(line: int, fields: Fields) -> Turn:
    text, speaker = text_value(fields.get("text")), text_value(fields.get("speaker"))
    return Turn(line, text, parse_emotions(fields.get("emotion")), speaker)


def pair_from(line: int, fields: Fields) -> Record:
    get = fields.get
    context = _flatten(fields["context"]) if get("context") else []
    if isinstance(text := get("post"), list):  # The post is the last of several turns.
        *context, text = [*context, *_flatten(text)] or [""]
    post = Turn(line, text_value(text), parse_emotions(get("post_emotion")))
    reply = Turn(line, text_value(get("response")), parse_emotions(get("response_emotion")))
    return Record((post, reply), context, _split(fields))


def read_log(path: Path, rows: Rows, whole: bool = False) -> Iterator[Record]:
    """Reads one message a row."""
    chat = dict.fromkeys(("dialogue", "season", "episode"), "")

    def message(line: int, fields: Fields) -> Message:
        for name, above in chat.items():
            chat[name] = text_value(fields.get(name)) or above  # Blank below a merged cell.
        time = text_value(fields.get("time"))
        if ":" not in time and not time.isdecimal():  # The day has a column of its own.
            time = f"{time} {text_value(fields.get('clock'))}".strip()
        position = text_value(fields.get("position"))
        return Message(turn_from(line, fields), time, repr(chat), position, _split(fields))

    return conversations(located(path, rows, message), whole=whole)


def _split(fields: Fields) -> str | None:
    return split_named(str(fields["split"])) if "split" in fields else None


def _flatten(history: Any) -> list[str]:
    """Returns earlier turns, which come as a text, or a list of texts, messages or exchanges."""
    if type(history) is list and set(map(type, history)) <= {str}:
        return history
    if isinstance(history, str):
        return _flatten(_parsed(history)) if _LIST_IN_A_CELL.fullmatch(history) else [history]
    if isinstance(history, dict):
        if str(history.get("role", history.get("from"))).lower() in NOT_SPEAKERS:
            return []
        texts = [history[key] for key in ("content", "text", "value") if key in history]
        history = texts[:1] or list(history.values())
    if not isinstance(history, list):
        return [text_value(history)]
    return [text for item in history for text in _flatten(item)]


def _parsed(cell: str) -> Any:
    try:
        return ast.literal_eval(cell)
    except ValueError, SyntaxError, TypeError, MemoryError, RecursionError:
        return [cell]


def _sentence(line: int, fields: Fields) -> Record:
    return Record((turn_from(line, fields),), split=_split(fields))


_PAIR_EXTRAS = ("post_emotion", "response_emotion", "split")
_LOG_EXTRAS = ("emotion", "position", "season", "episode", "time", "clock", "split")
_read_pairs = partial(located, convert=pair_from)

PAIRS = Layout("pairs", ("post", "response"), (*_PAIR_EXTRAS, "context"), _read_pairs)
CONTEXT_PAIRS = Layout(
    "pairs", ("post", "response"), _PAIR_EXTRAS, _read_pairs, {"post": ["context"]}
)
TURNS = Layout(
    "turns", ("text", "dialogue"), ("speaker", *_LOG_EXTRAS), partial(read_log, whole=True)
)
LOG = Layout("turns", ("text", "speaker"), _LOG_EXTRAS, read_log)
SENTENCES = Layout(
    "sentences",
    ("text",),
    ("emotion", "split"),
    partial(located, convert=_sentence),
    traits={"holds_sentences": True},
)
