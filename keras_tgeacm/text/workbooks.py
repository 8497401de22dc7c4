"""The sheets of an xlsx workbook, with each cell as the spreadsheet shows it."""

import calendar
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import FilePath, starts_with

type Cells = Iterator[tuple[int, list[str]]]

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].')
_DATE_PART = re.compile(rf"{_LITERAL.pattern}|(?i:am/pm|y+|m+|d+|h+|s+)")
_DIGITS = re.compile(r"([#0,]*[#0])(?:\.(0*)(#*))?")
# Excel's short dates, which each computer shows in its own country's order.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


class Sheet(NamedTuple):
    name: str
    hidden: bool
    top: list[tuple[int, list[str]]]


def is_workbook(path: FilePath) -> bool:
    if starts_with(path, b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{path} is an old or encrypted Excel file. Save it as .xlsx or CSV.")
    return starts_with(path, b"PK\x03\x04")


def sheet_tops(path: FilePath, rows: int) -> list[Sheet]:
    """Returns every sheet with its first rows."""
    return _sheet_tops(Path(path), rows, Path(path).stat().st_ctime_ns)


def read_sheet(path: FilePath, name: str) -> Cells:
    """Streams (row number, cells) of one sheet."""
    with _opened(path) as book:
        yield from _cells_of(book[name])


@lru_cache(maxsize=1)  # A header is sought several times, and opening reads all of the text.
def _sheet_tops(path: Path, rows: int, changed: int) -> list[Sheet]:
    with _opened(path) as book:
        return [
            Sheet(sheet.title, sheet.sheet_state != "visible", list(islice(_cells_of(sheet), rows)))
            for sheet in book.worksheets
        ]


@contextmanager
def _opened(path: FilePath) -> Iterator[Any]:
    import openpyxl  # A fifth of a second, which readers of plain text need not pay.

    try:
        # From a stream, because openpyxl refuses a path by its suffix.
        with Path(path).open("rb") as stream:
            with warnings.catch_warnings(action="ignore"):  # Of styles that it cannot keep.
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            yield book
    except zipfile.BadZipFile, KeyError, SyntaxError, ValueError, OSError:
        raise UserError(
            f"{path} is not a readable .xlsx workbook. If it is a zip archive, unpack it."
        ) from None


def _cells_of(sheet: Any) -> Cells:
    sheet.reset_dimensions()  # Some writers record a wrong size.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield line, [_shown(cell).strip() for cell in cells]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # An error such as #NAME? is nobody's text.
        return ""
    if isinstance(value, str | timedelta):
        return str(value)
    if isinstance(value, bool):
        return str(value).upper()
    code = (cell.number_format or "").split(";")[0]
    if isinstance(value, time):
        value = datetime.combine(date.min, value)
    if isinstance(value, date):
        return _shown_date(datetime.fromisoformat(value.isoformat()), _LOCAL_DATES.get(code, code))
    return _shown_number(value, _LITERAL.sub(_literal_text, code))


def _literal_text(match: re.Match[str]) -> str:
    return "".join(filter(None, match.groups()))


def _shown_number(value: float, code: str) -> str:
    digits = _DIGITS.search(code)
    if not digits or re.search(r"[?/]|E[+-]", code):  # General, a fraction or an exponent.
        return str(value) if isinstance(value, int) else f"{value:.15g}"
    whole, fixed, optional = digits[1], len(digits[2] or ""), len(digits[3] or "")
    number = abs(Decimal(str(value))) * (100 if "%" in code else 1)
    with localcontext(rounding=ROUND_HALF_UP):
        written = f"{number:{',' if ',' in whole else ''}.{fixed + optional}f}"
    left, _, right = written.partition(".")
    right = right.rstrip("0").ljust(fixed, "0")
    written = left.zfill(whole.count("0")) + (f".{right}" if right else "")
    return ("-" if value < 0 else "") + code[: digits.start()] + written + code[digits.end() :]


def _shown_date(moment: datetime, code: str) -> str:
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour
    numbers = {"y": moment.year % 100, "d": moment.day, "h": hour, "s": moment.second}
    words = {
        "yyyy": str(moment.year),
        "mmm": calendar.month_abbr[moment.month],
        "mmmm": calendar.month_name[moment.month],
        "ddd": calendar.day_abbr[moment.weekday()],
        "dddd": calendar.day_name[moment.weekday()],
        "am/pm": "AM" if moment.hour < 12 else "PM",
    }

    def shown(match: re.Match[str]) -> str:
        part = match[0].lower()
        if not part[0].isalpha():
            return _literal_text(match)
        # An m stands for minutes next to hours or seconds, and otherwise for the month.
        minutes = re.search(r"(?i)h[^ymd]*$", code[: match.start()]) or code.startswith(
            ":", match.end()
        )
        number = numbers.get(part[0], moment.minute if minutes else moment.month)
        return words.get(part, str(number).zfill(len(part)))

    return _DATE_PART.sub(shown, code)
