"""CSV, TSV and xlsx corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from keras_tgeacm.corpus.readers.fields import LOG, PAIRS, SENTENCES, TURNS, Layout, Rows
from keras_tgeacm.corpus.readers.layout_choice import (
    candidate_layouts,
    options_for,
    source_of_table,
)
from keras_tgeacm.corpus.readers.records import ReadOptions, Record, Source, UnknownFormatError
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.tables import Columns, find_header, read_cells, read_table, unread_sheets


@dataclass(frozen=True)
class _Sheets:
    path: Path

    def header(self, columns: Columns, required: Sequence[str]) -> list[str]:
        return find_header(self.path, columns, required)

    def rows(self, columns: Columns, required: Sequence[str], quoted: bool) -> Rows:
        return read_table(self.path, columns, required, quoted=quoted)

    def notes(self, columns: Columns, required: Sequence[str]) -> list[str]:
        unread = unread_sheets(self.path, columns, required)
        return [f"Skipped the sheet {name!r}: {why}." for name, why in unread.items()]


def table_source(path: Path, options: ReadOptions) -> Source:
    if options.columns and all(map(str.isdecimal, options.columns.values())):
        for layout in candidate_layouts(options):
            asked = options_for(layout, options)
            if layout in (PAIRS, TURNS, LOG, SENTENCES) and {*layout.required} <= {*asked.columns}:
                return _numbered_source(path, layout, asked)
    if source := source_of_table(_Sheets(path), options):
        return source
    wanted = ", ".join(map(repr, options.columns.values())) or "'post' and 'response', or 'text'"
    raise UnknownFormatError(
        f"{path}: none of the first rows is a header with {wanted}. Name the columns with "
        "--post-column and --response-column (or number them from 1, if there is no header), "
        "give posts and replies as two aligned files, or choose a --format, such as `lines`."
    )


def _numbered_source(path: Path, layout: Layout, options: ReadOptions) -> Source:
    positions = {field: int(number) - 1 for field, number in options.columns.items()}
    if min(positions.values()) < 0:
        raise UserError("columns are numbered from 1.")
    notes: list[str] = []

    def rows() -> Rows:
        unread = 0
        for line, cells in read_cells(path):
            unread += sum(map(bool, cells[max(positions.values()) + 1 :]))
            yield line, {field: cells[at] for field, at in positions.items() if at < len(cells)}
        if unread:
            notes.append(
                f"{unread:,} cells after column {max(positions.values()) + 1} were not read. If "
                "they are later turns, give --format lines in place of column numbers."
            )

    def read() -> Iterator[Record]:
        return layout.read(path, rows())

    return Source(path, layout.name, read, columns=options.columns, notes=notes, **layout.traits)
