"""Chooses the layout and the columns of a file whose rows have named fields."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Protocol

from keras_tgeacm.corpus.readers import goemotions
from keras_tgeacm.corpus.readers.columns import (
    HEADERS,
    message_columns,
    takes_turns,
)
from keras_tgeacm.corpus.readers.fields import (
    CONTEXT_PAIRS,
    LOG,
    PAIRS,
    SENTENCES,
    TURNS,
    Layout,
    Rows,
)
from keras_tgeacm.corpus.readers.known_layouts import ALPACA, DISCORD, EMPATHETIC, WECHAT
from keras_tgeacm.corpus.readers.records import ReadOptions, Source
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.text.tables import Columns, header_key, match_columns

type _Sample = dict[str, list[str]]

_SAMPLE_ROWS = 1000
_LAYOUTS = [EMPATHETIC, WECHAT, DISCORD, ALPACA, PAIRS, CONTEXT_PAIRS, TURNS, LOG, SENTENCES]
# Published tables of turns, and the headers that only they have.
_SIGNATURES = {"cped": {"TV_ID", "DA"}, "meld": {"Sr No.", "Episode"}}
_READ_AS = {"cped": "turns", "meld": "turns", "goemotions": "sentences"}

LAYOUT_FORMATS = (*dict.fromkeys(layout.name for layout in _LAYOUTS), *_READ_AS)


class Table(Protocol):
    """A file of rows with named fields."""

    @property
    def path(self) -> Path: ...

    def header(self, columns: Columns, required: Sequence[str]) -> list[str]:
        """Returns the names of all columns; none, unless the `required` fields are among them."""

    def rows(self, columns: Columns, required: Sequence[str], quoted: bool) -> Rows: ...

    def notes(self, columns: Columns, required: Sequence[str]) -> list[str]:
        """Returns what `rows` leaves out."""


def candidate_layouts(options: ReadOptions) -> list[Layout]:
    """Returns the layouts that the user's options allow, in the order to try them."""
    name = _READ_AS.get(options.format or "", options.format)
    layouts = [layout for layout in _LAYOUTS if layout.name == name] or _LAYOUTS
    return [
        layout
        for layout in layouts
        if options_for(layout, options).columns.keys() <= {*layout.required, *layout.optional}
    ]


def options_for(layout: Layout, options: ReadOptions) -> ReadOptions:
    """In a table of pairs, `--emotion-column` names the reply's emotion."""
    columns = dict(options.columns)
    if "emotion" in columns and "response" in layout.required:
        columns.setdefault("response_emotion", columns.pop("emotion"))
    return replace(options, columns=columns)


def source_of_table(table: Table, options: ReadOptions) -> Source | None:
    """Returns the first layout's reading that fits the table's header and values, if any does."""
    for layout in candidate_layouts(options):
        asked = options_for(layout, options)
        columns, needed = layout.columns(asked), layout.needed(asked)
        header = [name for name in table.header(columns, needed) if header_key(name)]
        if not header:
            continue
        for name in asked.columns.values():
            require_column(table.path, name, header)
        sample = _sample(table, layout, header, columns, needed)
        if layout is PAIRS:
            if "response" not in asked.columns:
                fit, flaws = _message_columns("response", columns, sample)
                if not fit and "names" in flaws.values():  # A log, with the name of its agent.
                    continue
                columns["response"] = [*fit, *columns["response"]]
            if "post" not in asked.columns and any(sample.values()):
                columns["post"] = [_post_column(table.path, columns, sample), *columns["post"]]
        taken = {field: header[at] for field, at in match_columns(header, columns).items()}
        votes = None if "emotion" in taken else goemotions.layout_of_votes(header)
        guessed_log = layout is LOG and "speaker" not in asked.columns
        if guessed_log and (votes or not takes_turns(taken["speaker"], sample[taken["speaker"]])):
            continue
        if layout is SENTENCES and votes:
            layout, columns = votes, votes.columns(asked)
        source = _source(table, layout, columns, needed, taken)
        if options.format == "goemotions" or goemotions.has_goemotions_keys(sample):
            return replace(source, format="goemotions", numbered_labels=goemotions.NUMBERED_LABELS)
        known = (name for name, headers in _SIGNATURES.items() if headers <= {*header})
        return replace(source, format=next(known, layout.name))
    return None


def require_column(path: Path, name: str, header: Sequence[str]) -> None:
    if header_key(name) not in map(header_key, header):
        raise UserError(f"{path}: {unknown_name('column', name, header)}")


def _source(
    table: Table, layout: Layout, columns: Columns, needed: list[str], taken: dict[str, str]
) -> Source:
    return Source(
        table.path,
        layout.name,
        lambda: layout.read(table.path, table.rows(columns, needed, layout.quoted)),
        columns=taken,
        notes=table.notes(columns, needed),
        **layout.traits,
    )


def _sample(
    table: Table, layout: Layout, header: list[str], columns: Columns, needed: list[str]
) -> _Sample:
    """Returns the values that each column has in the first rows, without the blank ones."""
    fields = {header[at]: field for field, at in match_columns(header, columns).items()}
    keys = {name: fields.get(name, f"column {name}") for name in header}
    wanted = {**columns, **{key: [name] for name, key in keys.items() if name not in fields}}
    rows = [row for _, row in islice(table.rows(wanted, needed, layout.quoted), _SAMPLE_ROWS)]
    return {
        name: [text for row in rows if (text := str(row.get(key) or "").strip())]
        for name, key in keys.items()
    }


def _message_columns(
    field: str, columns: Columns, sample: _Sample
) -> tuple[list[str], dict[str, str]]:
    """Returns the headers of `field` that are above messages, and what the others are above."""
    header = list(sample)
    used = {header[at] for name, at in match_columns(header, columns).items() if name != field}
    free = {header_key(name): name for name in header if name not in used}
    candidates = [free[key] for key in map(header_key, HEADERS[field]) if key in free]
    others = header if field == "response" else list(free.values())
    return message_columns(candidates, sample, [name for name in others if name not in candidates])


def _post_column(path: Path, columns: Columns, sample: _Sample) -> str:
    fit, flaws = _message_columns("post", columns, sample)
    if not fit:
        held = "; ".join(f"{name!r} holds {flaw}" for name, flaw in flaws.items())
        raise UserError(
            f"{path}: {held}. Name the post's column with --post-column: {', '.join(sample)}."
        )
    if len(fit) > 1 and header_key(fit[0]) != "post":
        raise UserError(
            f"{path}: both {fit[0]!r} and {fit[1]!r} could be the post. Choose with --post-column."
        )
    return fit[0]
