"""Dialogues in plain text: one a line, one a paragraph, `.conv` files and WeChat's text export."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, zip_longest
from pathlib import Path

from keras_tgeacm.corpus.readers.columns import has_header, not_free_text, unlike_messages
from keras_tgeacm.corpus.readers.logs import Message, conversations
from keras_tgeacm.corpus.readers.records import Record, Turn
from keras_tgeacm.text.files import error_at, read_lines
from keras_tgeacm.text.tables import DELIMITERS, read_cells
from keras_tgeacm.text.workbooks import is_workbook

_SAMPLE_ROWS = 200
_TURN_SEPARATORS = "\t|"
_SPEAKER = re.compile(r"\s*([^\W\d][\w .]{0,19})[:：](?!//)\s*(.+)")
_TIME = r"\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?"
_HEADING = re.compile(rf"(?P<time>{_TIME}) +(?P<name>.{{1,60}})|(.{{1,60}}?) +({_TIME})")
_NOT_TYPED = re.compile(
    r"\[(?:图片|语音|视频|文件|表情|动画表情|位置|链接|转账|红包)\]|.{0,30}撤回了一条消息"
)


def has_a_dialogue_per_line(path: Path) -> bool:
    """Whether lines are turns between tabs or bars, with no header and no column of other data."""
    if not _has_separators(path):
        return False
    rows = [cells for _, cells in islice(read_cells(path, _TURN_SEPARATORS), _SAMPLE_ROWS)]
    columns = [list(filter(None, column)) for column in zip_longest(*rows)]
    return (
        2 * sum(sum(map(bool, cells)) > 1 for cells in rows) > len(rows)
        and not has_header(rows)
        and not any(not_free_text(column) for column in columns if 2 * len(column) > len(rows))
        and not (len(rows) > 3 and unlike_messages(columns[0]) and not unlike_messages(columns[1]))
    )


def read_line_dialogues(path: Path) -> Iterator[Record]:
    """Asked for by name, this also reads a workbook, or turns between commas."""
    separated = not is_workbook(path) and _has_separators(path)
    for line, cells in read_cells(path, _TURN_SEPARATORS if separated else DELIMITERS):
        while not cells[-1]:
            cells.pop()
        yield Record([Turn(line, text) for text in cells])


def _has_separators(path: Path) -> bool:
    return any(mark in line for line in islice(read_lines(path), 5) for mark in _TURN_SEPARATORS)


def has_a_dialogue_per_paragraph(path: Path) -> bool:
    top = list(islice(_paragraphs(path, 10 * _SAMPLE_ROWS), _SAMPLE_ROWS))
    if _names_speakers(top):
        return True
    several = sum(len(turns) > 1 for turns in top)
    # Subtitles have paragraphs too, each under its number.
    openings = [turns[0].text for turns in top]
    return several > 1 and 2 * several > len(top) and not all(map(str.isdecimal, openings))


def read_paragraph_dialogues(path: Path) -> Iterator[Record]:
    """A blank line ends a dialogue. Where nearly every line starts with a name, that is removed."""
    if not _names_speakers(list(_paragraphs(path, _SAMPLE_ROWS))):
        return map(Record, _paragraphs(path))
    return conversations(
        Message(turn, chat=str(number))
        for number, turns in enumerate(_paragraphs(path))
        for turn in _with_speakers(turns)
    )


def _paragraphs(path: Path, most_lines: int | None = None) -> Iterator[list[Turn]]:
    lines = enumerate(islice(read_lines(path), most_lines), 1)
    turns = (Turn(line, text.strip()) for line, text in lines)
    return (list(run) for filled, run in groupby(turns, lambda turn: bool(turn.text)) if filled)


def _names_speakers(paragraphs: list[list[Turn]]) -> bool:
    lines = [_SPEAKER.match(turn.text) for turns in paragraphs for turn in turns]
    names = [match[1] for match in lines if match]
    return len(names) >= 0.8 * len(lines) and 1 < len(set(names)) <= max(2, len(names) / 2)


def _with_speakers(turns: list[Turn]) -> Iterator[Turn]:
    speaker = ""
    for turn in turns:
        speaker, text = (
            match.groups() if (match := _SPEAKER.match(turn.text)) else (speaker, turn.text)
        )
        yield Turn(turn.line, text, speaker=speaker)


def is_conv(start: str) -> bool:
    return re.match(r"\s*(?:E\s+)+M\s", start) is not None


def read_conv(path: Path) -> Iterator[Record]:
    """A line of `E` starts a dialogue, and each `M` line is a turn, perhaps cut up by slashes."""
    top = [text for text in islice(read_lines(path), _SAMPLE_ROWS) if text.startswith("M")]
    slash = " " if 2 * sum("/" in text for text in top) > len(top) else "/"
    turns: list[Turn] = []
    for line, text in enumerate(read_lines(path), 1):
        match text.split(maxsplit=1):
            case ["M", *words]:
                turns.append(Turn(line, "".join(words).replace("/", slash)))
            case ["E"] if turns:
                yield Record(turns)
                turns = []
            case ["E"] | []:
                pass
            case _:
                raise error_at(path, line, "a line of a .conv file is `E`, or `M` and a turn.")
    if turns:
        yield Record(turns)


def has_message_headings(start: str) -> bool:
    return sum(bool(_HEADING.fullmatch(line.strip())) for line in start.splitlines()[:20]) > 1


def read_headed_messages(path: Path) -> Iterator[Record]:
    """WeChat's and QQ's text: a line of time and name, in either order, above each message."""

    def messages() -> Iterator[Message]:
        time = speaker = ""
        for line, text in enumerate(map(str.strip, read_lines(path)), 1):
            if heading := _HEADING.fullmatch(text):
                time, speaker = heading["time"] or heading[4], heading["name"] or heading[3]
            elif speaker and text and not _NOT_TYPED.fullmatch(text):
                yield Message(Turn(line, text, speaker=speaker), time)

    return conversations(messages())
