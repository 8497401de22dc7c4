"""CSV, TSV and xlsx tables, with the header found by the names of its columns."""

import csv
import importlib.util
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import MAX_ROW_CHARACTERS, FilePath, error_at, read_lines, row_too_long
from keras_tgeacm.text.workbooks import Cells, is_workbook, read_sheet, sheet_tops

HEADER_SEARCH_ROWS = 50
DELIMITERS = "\t|,;"

Columns = Mapping[str, Sequence[str]]
"""For each field, the headers that may name it, best first."""

type _Top = list[tuple[int, list[str]]]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def header_key(header: str) -> str:
    """Returns a header without case, spaces or punctuation, by which headers are compared."""
    return re.sub(r"[\W_]+", "", header.casefold())


def match_columns(headers: Iterable[str], columns: Columns) -> dict[str, int]:
    """Returns the position of each field among `headers`. A field's own name is tried last."""
    positions: dict[str, int] = {}
    for position, header in enumerate(headers):
        positions.setdefault(header_key(header), position)
    found: dict[str, int] = {}
    for field, names in columns.items():
        for key in map(header_key, [*names, field]):
            if key in positions and positions[key] not in found.values():
                found.setdefault(field, positions[key])
    return found


def has_columns(path: FilePath, columns: Columns) -> bool:
    """Whether the table has a header with every one of `columns`."""
    return bool(find_header(path, columns, list(columns)))


def find_header(path: FilePath, columns: Columns, required: Sequence[str]) -> list[str]:
    """Returns the header's cells; none if no row near the top has the `required` fields."""
    for top, _ in _readings(path):
        if header := _header_in(top, columns, required):
            return header[1]
    return []


def unread_sheets(path: FilePath, columns: Columns, required: Sequence[str]) -> dict[str, str]:
    """Returns why `read_table` leaves out each sheet of a workbook that holds anything."""
    sheets = sheet_tops(path, HEADER_SEARCH_ROWS) if is_workbook(path) else []
    return {
        sheet.name: "it is hidden" if sheet.hidden else "it has no header"
        for sheet in sheets
        if any(any(cells) for _, cells in sheet.top)
        and (sheet.hidden or not _header_in(sheet.top, columns, required))
    }


def read_table(
    path: FilePath,
    columns: Columns,
    required: Sequence[str] | None = None,
    *,
    quoted: bool = True,
) -> Iterator[Row]:
    """Streams the rows below the header, skipping empty ones. Every cell is stripped text.

    Args:
        columns: the fields to read. One that the header lacks is left out of each row.
        required: the fields that the header must have; by default, all.
        quoted: false for a format whose quotation marks are ordinary text, and whose rows may
            be longer than its header.
    """
    required = list(columns) if required is None else required
    found = False
    for top, read_all in _readings(path, quoted):
        if header := _header_in(top, columns, required):
            found = True
            yield from _rows_below(path, read_all(), *header, columns, check_width=quoted)
            if not is_workbook(path):
                break
    if not found:
        wanted = " and ".join(map(repr, required))
        raise UserError(f"{path}: none of the first rows is a header with {wanted}.")


def read_cells(path: FilePath, delimiters: str = DELIMITERS) -> Cells:
    """Streams (line, cells) of a table that may have no header, skipping empty rows."""

    def rows_with_columns(top: _Top) -> int:
        return sum(sum(map(bool, cells)) > 1 for _, cells in top)

    readings = _readings(path, delimiters=delimiters)
    _, read_all = max(readings, key=lambda reading: rows_with_columns(reading[0]))
    return ((line, cells) for line, cells in read_all() if any(cells))


def _readings(
    path: FilePath, quoted: bool = True, delimiters: str = DELIMITERS
) -> Iterator[tuple[_Top, Callable[[], Cells]]]:
    """Yields each visible sheet, or a text file under each delimiter: its top, and all of it."""
    if is_workbook(path):
        for sheet in sheet_tops(path, HEADER_SEARCH_ROWS):
            if not sheet.hidden:
                yield sheet.top, partial(read_sheet, path, sheet.name)
        return
    lines = list(islice(_lines(path), HEADER_SEARCH_ROWS))
    for delimiter in delimiters:
        # Line by line, so that a stray quotation mark in a title cannot hide the header.
        top = [(number, _split(line, delimiter)) for number, line in enumerate(lines, 1)]

        def read_all(delimiter: str = delimiter) -> Cells:
            return _delimited(path, delimiter, quoted and _uses_quotes(path, delimiter))

        yield top, read_all


def _header_in(
    top: _Top, columns: Columns, required: Sequence[str]
) -> tuple[int, list[str]] | None:
    """Returns the first of the rows that name the most fields."""
    matches = [(match_columns(cells, columns), line, cells) for line, cells in top]
    headers = [match for match in matches if match[0].keys() >= set(required)]
    return max(headers, key=lambda match: len(match[0]))[1:] if headers else None


def _rows_below(
    path: FilePath,
    rows: Cells,
    header_line: int,
    header: list[str],
    columns: Columns,
    check_width: bool,
) -> Iterator[Row]:
    positions = match_columns(header, columns).items()
    check_width = check_width and not is_workbook(path)
    for line, cells in rows:
        if line <= header_line or not any(cells) or cells == header:
            continue
        if check_width and any(cells[len(header) :]):
            cause = f"{len(cells)} cells under a header of {len(header)}."
            raise error_at(path, line, f"{cause} Put quotes around text that holds the separator.")
        cells += [""] * (len(header) - len(cells))
        yield Row(line, {field: cells[position] for field, position in positions})


@cache
def _own_csv() -> Any:
    """Returns a second instance of `csv`'s parser, as the cell limit of the first is the user's."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_ROW_CHARACTERS)
    return module


def _lines(path: FilePath) -> Iterator[str]:
    return (line.replace("\r", " ") + "\n" for line in read_lines(path))


def _split(line: str, delimiter: str) -> list[str]:
    [cells] = _own_csv().reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells]


def _uses_quotes(path: FilePath, delimiter: str) -> bool:
    """Whether quotation marks enclose cells. Excel writes them so, and most scripts do not."""
    if delimiter in ",;":
        return True
    try:
        # Two stray marks look like one cell that holds the rows between them.
        rows = _delimited(path, delimiter, quoted=True)
        return not any("\n" in cell and delimiter in cell for _, cells in rows for cell in cells)
    except UserError:
        return False


def _delimited(path: FilePath, delimiter: str, quoted: bool) -> Cells:
    reader = _own_csv().reader(
        _lines(path),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except _own_csv().Error as error:
        if "limit" in str(error):
            raise row_too_long(path, line) from None
        raise error_at(path, line, f"a quotation mark is not closed properly ({error}).") from None
