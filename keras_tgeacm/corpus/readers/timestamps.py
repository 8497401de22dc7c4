"""The times of a chat's messages, however its export writes them."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from dateutil import parser

DATE = re.compile(r"\d{1,4}[-./年] ?\d{1,2}[-./月] ?\d{1,4}")
CLOCK = re.compile(r"(?<![\d.:])(\d{1,2})([:.])(\d\d)(?:\2(\d\d)(?:[.,]\d+)?)?(?![\d.])")

_AFTERNOON = re.compile(r"(?i)(?<![a-z])p\.?\s?m\b\.?|下午|中午|晚上|傍晚|午後|오후|nachm\.|abends")
_MORNING = re.compile(
    r"(?i)(?<![a-z])a\.?\s?m\b\.?|上午|凌晨|清晨|早上|半夜|午前|오전|vorm\.|morgens"
)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_ZONE = re.compile(r"(?:Z|UTC|GMT|[+-]\d\d:?\d\d)\s*$")
_EPOCH = datetime(1970, 1, 1)


def parse_times(stamps: Sequence[str]) -> list[float | None]:
    """Returns each stamp in seconds, or `None` if it names no day.

    Only the gaps between them matter. So 1/2/24 is read day, month or year first, whichever
    keeps the whole chat closest together.
    """
    parts = [_day_and_seconds(stamp) for stamp in stamps]
    days = list(dict.fromkeys(day for day, _ in parts if day))
    readings = [{day: _midnight(day, order) for day in days} for order in ("month", "day", "year")]
    midnights = {"": 0.0} | min(readings, key=lambda reading: _spread(list(reading.values())))
    return [
        None if seconds is None or (midnight := midnights[day]) is None else midnight + seconds
        for day, seconds in parts
    ]


def _day_and_seconds(stamp: str) -> tuple[str, float | None]:
    """Splits a stamp into its day and the seconds since then; no day, if it needs no guess."""
    if not stamp:
        return "", None
    if unix := _UNIX_TIME.fullmatch(stamp):
        return "", float(f"{unix[1]}.{stamp[len(unix[1]) :].replace('.', '')}0")
    try:
        moment = datetime.fromisoformat(stamp)
        return "", moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()
    except ValueError:
        pass
    date = DATE.search(stamp)
    rest = stamp.replace(date[0], " ") if date else stamp
    seconds = 0
    if clock := CLOCK.search(rest):
        hour = int(clock[1])
        if _AFTERNOON.search(rest) and not ("中午" in rest and hour == 11):
            hour = hour % 12 + 12
        elif _MORNING.search(rest):
            hour %= 12
        seconds = 3600 * hour + 60 * int(clock[3]) + int(clock[4] or 0)
    if date:
        return re.sub(r"\D+", "/", date[0]), seconds
    for pattern in (_ZONE, CLOCK, _AFTERNOON, _MORNING):  # What is left names the month in words.
        rest = pattern.sub("", rest)
    day = rest.strip(" ,")[:40]
    return day, seconds if re.search(r"[A-Za-z]{3}", day) else None


def _midnight(day: str, first: str) -> float | None:
    first = "year" if re.match(r"\d{4}", day) else first
    try:
        moment = parser.parse(
            day, dayfirst=first == "day", yearfirst=first == "year", ignoretz=True
        )
    except ValueError, OverflowError:
        return None
    return (moment - _EPOCH).total_seconds()


def _spread(midnights: list[float | None]) -> float:
    known = [midnight for midnight in midnights if midnight is not None]
    return sum(abs(later - earlier) for earlier, later in pairwise(known))
