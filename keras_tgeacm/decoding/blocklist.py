"""Words that a reply must not contain, as one regular expression over its text."""

import collections
import functools
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from keras_tgeacm.config.decoding import DecodingSettings
from keras_tgeacm.text.files import read_lines
from keras_tgeacm.text.traditional import FIRST_HAN, LAST_HAN, simplified_characters

END_OF_REPLY = "\n"
"""How a search spells the end token for the pattern, since some entries must end a clause."""

_BUILTIN = Path(__file__).with_name("blocklist.txt")
_NOTHING = r"[^\x00-\x{10FFFF}]"
_LATIN = "a-z0-9ß-ö\u00f8-\u024f"
_LETTERS = f"{_LATIN}{FIRST_HAN}-{LAST_HAN}"
# What follows an oath such as 我靠, and is not the object of a verb.
_AFTER_AN_OATH = """啊 呀 哦 嘞 咧 哈 哒 太 真是 真的 居然 竟然 原来 怎么 这么 那么 这是 这也 这都
    这要 这人 不是 不会 不要 还有 还能 还真 我也 你也 完蛋 吓 你妹 尼玛 粗口 老子"""


def read_blocklist(path: str | Path) -> list[str]:
    """Returns a file's entries, without blank lines and `#` comments."""
    lines = (line.strip() for line in read_lines(path))
    return [line for line in lines if line and not line.startswith("#")]


def blocked_pattern(settings: DecodingSettings) -> str:
    """Returns an RE2 pattern that fully matches a reply, or the start of one, with a blocked entry.

    The text may have a space before each word, or be as people write it, in any case, and end in
    half a character. Only entries marked `=` need the spaces.
    """
    own = settings.blocklist
    entries = read_blocklist(own) if isinstance(own, str) else list(own)
    if settings.builtin_blocklist:
        entries += read_blocklist(_BUILTIN)
    # The tokenizer's words are in NFKC, and a language model's pieces are not.
    entries += [unicodedata.normalize("NFKC", entry) for entry in entries]
    entries = list(dict.fromkeys(entry.lower().strip() for entry in entries))
    innocent = [entry[1:] for entry in entries if entry.startswith("!")]
    by_context = collections.defaultdict(list)
    for entry in entries:
        word, before, after = _parsed(entry, innocent)
        if word and word not in innocent and not entry.startswith("!"):
            by_context[before, after].append(word)
    choices = (f"{before}{_any_of(words)}{after}" for (before, after), words in by_context.items())
    return rf"(?i)\C*(?:{'|'.join(choices) or _NOTHING})"


def are_blocked(texts: Iterable[str], settings: DecodingSettings) -> np.ndarray:
    """Returns whether each finished text contains a blocked entry."""
    # Imported here, because settings and lists are read before TensorFlow starts.
    import tensorflow as tf

    from keras_tgeacm.text.tokenizer import HAN, Tokenizer, as_tensor

    pattern, tokenizer = blocked_pattern(settings), Tokenizer()
    found = [np.zeros(0, bool)]
    for chunk in itertools.batched(texts, 8192, strict=False):
        written = as_tensor(chunk)
        words = tf.strings.reduce_join(tokenizer(written), axis=1, separator=" ")
        # In written Chinese a space ends a clause, which the words no longer show.
        clauses = tf.strings.regex_replace(written, f"({HAN}) ", r"\1,")
        matches = tf.strings.regex_full_match(tf.stack([words, clauses]) + END_OF_REPLY, pattern)
        found.append(matches.numpy().any(axis=0))
    return np.concatenate(found)


def _parsed(entry: str, innocent: Iterable[str]) -> tuple[str, str, str]:
    """Returns an entry without its marks, and patterns for the text before and after it."""
    word = entry[1:] if entry.startswith(("=", "~")) else entry
    starts_clause = ends_clause = False
    if not word.isascii():  # In Latin entries such as a$$ these signs stand for letters.
        starts_clause, ends_clause = word.startswith("^"), word.endswith("$")
        word = word.removeprefix("^").removesuffix("$")
    excuses = {phrase.removesuffix(word) for phrase in innocent if phrase.endswith(word)} - {""}

    if (
        entry.startswith("=")
        or _is_two_words(word)
        or (word.isascii() and not entry.startswith("~"))
    ):
        letters = _LATIN if word.isascii() else _LETTERS
        return word, _not_after(excuses, "", letters), rf"(?:[^{letters}]\C*)?"
    gap = "" if word.isascii() else " *"
    before = _not_after(excuses, gap) if excuses else ""
    if starts_clause:
        before = _not_after((), gap, _LETTERS)
    clause_end = f" *(?:[^ {_LETTERS}]|{_any_of(_AFTER_AN_OATH.split())})" if ends_clause else ""
    return word, before, rf"{clause_end}\C*"


def _not_after(phrases: Collection[str], gap: str, letters: str = "") -> str:
    """Matches the end of a text that ends in none of `phrases` or `letters`. RE2 cannot look back.

    Args:
        gap: a pattern for the spaces to skip between characters.
    """
    lasts = sorted({phrase[-1] for phrase in phrases})
    excluded = letters + "".join(map(_forms, lasts)) + (" " if gap else "")
    choices = ["^", f"[^{excluded}]"]
    for last in lasts:
        starts = {phrase[:-1] for phrase in phrases if phrase.endswith(last)}
        if "" not in starts:
            choices.append(f"{_not_after(starts, gap)}[{_forms(last)}]")
    return f"(?:{'|'.join(choices)}){gap}"


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(_spelled, words))})"


def _is_two_words(entry: str) -> bool:
    return "|" in entry and not entry.isascii()


def _spelled(word: str) -> str:
    if _is_two_words(word):
        return " ".join(map(_spelled, word.split("|")))
    # The tokenizer may put a boundary anywhere but inside a run of Latin letters.
    units = re.findall(r"([a-z0-9]+)|(\S)", word)
    return " ?".join(run or f"[{_forms(character)}]" for run, character in units)


def _forms(character: str) -> str:
    """Returns a character and its traditional forms, escaped for a character class."""
    return re.escape(character) + _traditional_forms().get(character, "")


@functools.cache
def _traditional_forms() -> dict[str, str]:
    forms: dict[str, str] = collections.defaultdict(str)
    for traditional, simplified in simplified_characters().items():
        forms[simplified] += traditional
    return forms
