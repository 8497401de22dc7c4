"""ChatterBot's YAML: under `conversations`, a list of lists of turns."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from keras_tgeacm.corpus.readers.records import Record, Turn
from keras_tgeacm.text.files import error_at, open_text
from keras_tgeacm.text.json_rows import MAX_NESTING, too_deep

_DIALOGUE_DEPTH = 3


def read_chatterbot(path: Path) -> Iterator[Record]:
    """Reads the parser's events, which have line numbers, and in which `No` is still text."""
    depth, key = 0, ""
    turns: list[Turn] = []
    parts: list[str] = []
    for line, event in _events(path):
        if isinstance(event, yaml.ScalarEvent):
            if depth == 1:
                key = event.value
            elif key == "conversations":
                parts.append(event.value)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise too_deep(path, line)
        if parts and depth <= _DIALOGUE_DEPTH:  # YAML takes a turn with a colon for a mapping.
            turns.append(Turn(line, ": ".join(parts)))
            parts = []
        if turns and depth < _DIALOGUE_DEPTH:
            yield Record(turns)
            turns = []


def _events(path: Path) -> Iterator[tuple[int, yaml.Event]]:
    line = 1
    with open_text(path) as stream:
        try:
            for event in yaml.parse(stream, yaml.BaseLoader):
                line = event.start_mark.line + 1 if event.start_mark else line
                yield line, event
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            line = mark.line + 1 if mark else line
            raise error_at(path, line, f"the YAML is broken ({cause}).") from None
