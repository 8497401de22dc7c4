"""What every reader produces, whatever the layout of its file."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from keras_tgeacm.errors import UserError

_SPLIT_OF_WORD = {
    word: split
    for split, words in {
        "train": "train training 训练 训练集",
        "valid": "valid validation val dev development 验证 验证集",
        "test": "test testing 测试 测试集",
    }.items()
    for word in words.split()
}


class Turn(NamedTuple):
    line: int
    text: str
    emotion: tuple[str, ...] = ()
    speaker: str = ""


class Record(NamedTuple):
    """Turns that belong in one split: a pair, a dialogue, or the sentences of one message."""

    turns: Sequence[Turn]
    context: Sequence[str] = ()
    split: str | None = None
    defect: str | None = None
    """Why the record's labels cannot be used, for a known flaw of a published corpus."""


@dataclass(frozen=True)
class Source:
    """A recognised file, or two that belong together."""

    path: Path
    format: str
    read: Callable[[], Iterator[Record]]
    holds_sentences: bool = False
    companion: Path | None = None
    labels: str = "labels in the file"
    numbered_labels: Sequence[str] = ()
    """What the format's label numbers mean, unless the user says otherwise."""
    replier: str | None = None
    """The one speaker whose turns are replies, if not everyone's are."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The header or key that each field is read from."""
    notes: list[str] = field(default_factory=list)
    """What is left unread. A reader may add to them as it reads."""


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's own header, key or column number for a field."""
    encoding: str | None = None


LABELS_DO_NOT_FIT = "labels do not match turns"


class UnknownFormatError(UserError):
    """No reader recognises the file."""


def split_named(name: str) -> str | None:
    """Returns the split that a name like `stc_train_post` or `dev.csv` mentions, if just one."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[\u4e00-\u9fff]+", name)
    splits = {_SPLIT_OF_WORD.get(word.lower()) for word in words} - {None}
    return splits.pop() if len(splits) == 1 else None


def split_of_file(path: Path) -> str | None:
    return split_named(path.name) or _SPLIT_OF_WORD.get(path.parent.name.lower())


def emotion_of_id(label: object, names: Sequence[str]) -> str:
    """Looks up a format's own numbered label."""
    ids = [str(number) for number in range(len(names))]
    written = str(label).removesuffix(".0")  # As pandas writes a column with gaps.
    if written not in ids:
        known = ", ".join(f"{number} {name}" for number, name in enumerate(names))
        raise UserError(f"unknown label {label!r}. The numbers are {known}.")
    return names[ids.index(written)]
