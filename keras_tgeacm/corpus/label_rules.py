"""Checks the labels that files hold, and maps them to the corpus's emotion set."""

import difflib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import emoji

from keras_tgeacm.corpus.emotions import (
    SIX,
    canonical_emotion,
    combine_emotions,
    is_known_emotion,
    nearest_of_six,
    order_emotions,
)
from keras_tgeacm.corpus.readers.records import emotion_of_id
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.text.files import error_at

MAX_EMOTIONS = 256

# A name that is no known emotion is a class of the user's own, unless it is this rare.
_FEWEST_USES_OF_A_CLASS = 5

# Words that people type for a class. Unlike its spellings, they can be declared as classes too.
_EVERYDAY_WORDS = {
    word: name
    for name, words in {
        "other": "normal 一般 普通",
        "sad": "unhappy sorrow sorrowful 不开心 难受",
        "disgust": "disgusting 恶心 反感",
        "angry": "mad rage irate 恼火 发火 气愤",
        "happy": "glad cheerful pleased delighted 愉快 幸福",
        "fear": "frightened 怕",
        "surprise": "shocked 震惊",
    }.items()
    for word in words.split()
}

_LIST_CLASSES = "If it is a class of your own, list every class with --emotions."
_NAME_NUMBERS = f"Name them in order, from 0; for ESTC's numbers, --emotions {','.join(SIX)}."


class LabelRules:
    """Tells a user's own classes from slips, and turns numbered labels into names.

    Args:
        declared: every valid name, in the order of their ids, if the user gave them.
        trusted: names that are valid, though others may be too.
        advice: how to proceed if a refused label is no slip.
    """

    def __init__(
        self, declared: Sequence[str] = (), trusted: Sequence[str] = (), advice: str = ""
    ) -> None:
        self._trusted = {canonical_emotion(name) for name in trusted}
        self._advice = advice
        self._declared = [canonical_emotion(name) for name in declared]
        self._names: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._uses: Counter[tuple[str, ...]] = Counter()
        self._first_use: dict[str, tuple[Path, int]] = {}

    @property
    def found(self) -> list[str]:
        """The emotions that were resolved so far."""
        return list(self._first_use)

    def resolve(
        self, labels: tuple[str, ...], path: Path, line: int, numbered: Sequence[str] = ()
    ) -> tuple[str, ...]:
        """Returns the emotions that a row's labels stand for. `numbered` is the format's own."""
        if labels not in self._names:
            try:
                names = (self._name(label, self._declared or numbered) for label in labels)
                self._names[labels] = combine_emotions(names)
            except UserError as error:
                raise error_at(path, line, str(error)) from None
            for name in self._names[labels]:
                self._first_use.setdefault(name, (path, line))
            if len(self._first_use) > MAX_EMOTIONS:
                cause = f"over {MAX_EMOTIONS} different labels. Is this the emotion column?"
                raise error_at(path, line, cause)
        self._uses[labels] += 1
        return self._names[labels]

    def refuse_strays(self) -> None:
        """Raises for an unfamiliar label that is rare among common ones, or a misspelling."""
        if self._declared:
            return
        uses: Counter[str] = Counter()
        for labels, count in self._uses.items():
            uses.update(dict.fromkeys(self._names[labels], count))
        strange = [name for name in uses if not _is_familiar(name) and name not in self._trusted]
        own_set = 2 * sum(uses[name] for name in strange) > uses.total()
        for name in strange:
            common = [other for other in uses if uses[other] >= 10 * uses[name]]
            rare = uses[name] < _FEWEST_USES_OF_A_CLASS and not own_set
            if rare or difflib.get_close_matches(name, common, cutoff=0.8):
                cause = unknown_name("label", name, order_emotions(set(uses) - {name}))
                raise error_at(*self._first_use[name], f"{cause} {self._advice or _LIST_CLASSES}")

    def _name(self, label: str, by_number: Sequence[str]) -> str:
        if label in self._declared or label in self._trusted:
            return label
        numbered = label.lstrip("-").replace(".", "", 1).isdecimal()
        if numbered and by_number:
            return emotion_of_id(label, by_number)
        if numbered:
            cause = f"unknown label {label}: corpora number their emotions differently."
            raise UserError(f"{cause} {self._advice or _NAME_NUMBERS}")
        name = _EVERYDAY_WORDS.get(label, label)
        if self._declared and name not in self._declared:
            raise UserError(unknown_name("label", label, self._declared))
        return name


def to_six(names: Sequence[str]) -> tuple[str, ...] | None:
    """Returns the nearest of the six for each name; `None` if the primary has no place there."""
    nearest = [nearest_of_six(name) or "" for name in names]
    return None if nearest and not nearest[0] else combine_emotions(nearest)


def _is_familiar(name: str) -> bool:
    return is_known_emotion(name) or emoji.is_emoji(name)
