"""The sheet in which a user corrects a classifier's least certain labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from keras_tgeacm.corpus.emotions import parse_emotions
from keras_tgeacm.corpus.label_rules import LabelRules
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.cleaning import tidy
from keras_tgeacm.text.files import error_at
from keras_tgeacm.text.tables import read_table

REVIEW_FILE = "review.xlsx"

_WIDTHS = {"text": 80, "emotion": 18, "certainty": 10}


class Doubt(NamedTuple):
    certainty: float
    text: str
    emotion: tuple[str, ...]


def write_review(path: Path, doubts: Sequence[Doubt]) -> None:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Labels", "A2"
    sheet.append(list(_WIDTHS))
    for letter, width in zip("ABC", _WIDTHS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    for number, (certainty, text, emotion) in enumerate(doubts, 2):
        sheet.append([_storable(text), ", ".join(emotion), round(certainty, 2)])
        for cell in (sheet.cell(number, 1), sheet.cell(number, 2)):
            cell.data_type, cell.quotePrefix = "s", True  # Never a formula, even once edited.
    book.save(path)


class Corrections:
    """Labels from a sheet of `text` and `emotion`, which replace any that those texts have."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.changed: set[str] = set()
        self._rows: dict[str, tuple[int, tuple[str, ...]]] = {}
        self._used: set[str] = set()
        for line, cells in read_table(path, {"text": (), "emotion": ()}):
            if labels := parse_emotions(cells["emotion"]):
                first, known = self._rows.setdefault(_storable(tidy(cells["text"])), (line, labels))
                if known != labels:
                    raise error_at(path, line, f"line {first} gives this text another emotion.")

    def check(self, rules: LabelRules) -> None:
        """Refuses a label that is not among the corpus's emotions."""
        for text, (line, labels) in self._rows.items():
            self._rows[text] = line, rules.resolve(labels, self.path, line)

    def corrected(self, text: str, emotion: Sequence[str]) -> Sequence[str]:
        if (row := self._rows.get(key := _storable(text))) is None:
            return emotion
        self._used.add(key)
        if row[1] != tuple(emotion):
            self.changed.add(key)
        return row[1]

    def note(self) -> str:
        """Says what the sheet changed. Refuses one that was made for another corpus."""
        if not self._used:
            raise UserError(f"none of the texts in {self.path} is in this corpus.")
        note = f"Labels changed by {self.path.name}: {len(self.changed):,}."
        if unused := [line for text, (line, _) in self._rows.items() if text not in self._used]:
            note += f" Rows that match no text: {len(unused):,}, from line {unused[0]}."
        return note


def _storable(text: str) -> str:
    """Returns `text` without the two characters that survive cleaning and that XML forbids."""
    return text.replace("\ufffe", "").replace("\uffff", "")
