"""Turns corpus text back into what a person would type, without anyone's contact details."""

import html
import re
from collections.abc import Iterable

from keras_tgeacm.text.personal_details import Detail, find_detail, label_start
from keras_tgeacm.text.references import (
    may_hold_reference,
    reference_kind,
    without_outer_references,
)

# Windows punctuation that was decoded as Latin-1, such as \x92 for an apostrophe.
_REPAIRS = {code: bytes([code]).decode("cp1252", errors="ignore") for code in range(0x80, 0xA0)}
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\ufeff\ud800-\udfff]"
)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,6});")

_HAN = "\u3400-\u9fff"
_WIDE = f"{_HAN}\u3000-\u30ff\uff00-\uffef“”‘…—·"
_HAN_RUN = re.compile(f"[{_HAN}]+")
_SPACE_AFTER_HAN = re.compile(f"[{_HAN}] (?=[{_WIDE}])")
_SPACE_IN_CHINESE = re.compile(r" (?:(?<![A-Za-z0-9,.!?] )|(?![A-Za-z0-9]))")
_WIDE_CHARACTER = re.compile(f"[{_HAN}\u3000-\u30ff\uff00-\uffef]")

_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|code|mark|del|ins|strike"
_BLOCK_TAGS = "br|hr|img|p|div|li|ul|ol|h[1-6]|blockquote|pre|table|tr|td|th|html|body"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?"""
_TAG = re.compile(rf"</?(?:{_INLINE_TAGS}|(?P<block>{_BLOCK_TAGS})){_ATTRIBUTES}>", re.IGNORECASE)
# A lone <b> is more likely the subject of the sentence.
_MARKUP = re.compile(r"</\w+>|<(?:br|hr|img)\b|=[^<>]*>", re.IGNORECASE)

_CLAUSE_START = re.compile(
    r"(?:^|(?<=[，,；;。！？!?])|(?<=\. )) ?(?:我们?的?|我們的?|(?:my|our) (?:\w+ )?)?$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r" ?(?:[，,；;。！!]+|\.(?= |$)|$) ?")
_DEPENDENT = re.compile(r"(?:and|but|or|so|which|not|if)\b|[但可或而也不还]", re.IGNORECASE)
_MAX_STATEMENTS = 3

# These patterns start with a punctuation mark and then look behind it, which is much the faster.
_SPLIT_CLITIC = re.compile(
    r"(?: ['’] ?(?<![^A-Za-z0-9] ['’])(?<![^A-Za-z0-9] ['’] )|['’] (?<=[A-Za-z]['’] ))"
    r"((?i:s|t|m|d|ll|ve|re|clock|am|all|mon))\b(?!')"
)
_SPACE_BEFORE_MARK = re.compile(r" (?=n't\b|[,.!?;:%]+(?: |$))")
_MISPLACED_SPACE = re.compile(
    r"""[$£¥,.?!](?:
        (?<=[$£¥])\ (?=\d)                              # $ 200
      | (?<=\d,)\ (?=000\b)                             # 5, 000
      | (?<=\b[A-Za-z]\.)\ (?=[A-Za-z]\.)               # U. S.
      | (?<=[a-z]{2}[.?!])(?=[A-Z][a-z]|[IA]\b)         # it.Thanks
    )""",
    re.VERBOSE,
)
_SPACED_MARK = re.compile(r"""["'(“‘’] """)
_SPACED_PAIR = re.compile(r"""(?<!\S)(?:(["']) (.+?) (\1)|([(“‘]) (.+?) ([)”’]))(?!\w)""")
_SPACED_POSSESSIVE = re.compile(r"(?<=s) ['’](?= )")
_CURLY_APOSTROPHE = re.compile(r"’(?<=[A-Za-z]’)(?=[A-Za-z])")


def screen(text: str, segmented: bool = False) -> tuple[str, str | None]:
    """Returns the cleaned text and `None`, or an empty text and the reason to drop it.

    Cleaning undoes markup and segmentation. It takes out a link, a mention or a personal detail
    only where the rest is still whole, because a model would learn the holes.

    Args:
        segmented: the text comes from a file of Chinese with spaces between words. Without it,
            only a text that is plainly so by itself loses its spaces.
    """
    if "<" in text and _MARKUP.search(text):
        text = _TAG.sub(lambda tag: " " if tag["block"] else "", text)
    text = tidy(text)
    has_spaces, has_references = " " in text, may_hold_reference(text)
    segmented = segmented or (has_spaces and _is_plainly_segmented(text))
    if has_references:
        text = without_outer_references(text, segmented)
    if has_spaces:
        text = _joined(text, segmented)
    statements = 0
    while detail := find_detail(text):
        text, statements = _without_statement(text, detail), statements + 1
        if not text or statements > _MAX_STATEMENTS:
            return "", detail.kind
    reason = reference_kind(text) if has_references else None
    return ("", reason) if reason else (text, None)


def unsegment(text: str, segmented: bool = False) -> str:
    """Returns a text without the spaces that a Chinese segmenter or an English tokenizer added."""
    text = tidy(text)
    return _joined(text, segmented or _is_plainly_segmented(text))


def tidy(text: str) -> str:
    """Returns one line of printable text, with single spaces."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if not text.isprintable():
        text = _INVISIBLE.sub("", text.translate(_REPAIRS))
    if "’" in text:
        text = _CURLY_APOSTROPHE.sub("'", text)
    return " ".join(text.split())


def looks_segmented(texts: Iterable[str]) -> bool:
    """Whether Chinese comes in word-sized pieces, most of them followed by a space."""
    text = "\n".join(texts)
    runs = _HAN_RUN.findall(text)
    if sum(map(len, runs)) >= 3 * len(runs):
        return False
    return 2 * len(_SPACE_AFTER_HAN.findall(text)) >= len(runs)


def _is_plainly_segmented(text: str) -> bool:
    return not text.isascii() and text.count(" ") > 2 and looks_segmented([text])


def _without_statement(text: str, detail: Detail) -> str:
    """Returns the text without a clause such as `My number is …,`, or nothing if it has none."""
    label = label_start(text, detail)
    start = None if label is None else _CLAUSE_START.search(text, 0, label)
    end = _CLAUSE_END.match(text, detail.end)
    if not (start and end):
        return ""
    before, after = text[: start.start()].rstrip(), text[end.end() :]
    if _DEPENDENT.match(after) or (not after and before.endswith(tuple("，,；;"))):
        return ""
    rest = f"{before} {after}".strip() if before[-1:].isascii() else before + after
    # Digits that are left may be more of the same detail.
    return rest if any(map(str.isalpha, rest)) and not after[:1].isdigit() else ""


def _joined(text: str, segmented: bool) -> str:
    if " " not in text:
        return text
    chinese = not text.isascii() and _WIDE_CHARACTER.search(text) is not None
    if chinese and segmented:
        return _SPACE_IN_CHINESE.sub("", text)
    return text if chinese and _HAN_RUN.search(text) else _join_english(text)


def _join_english(text: str) -> str:
    if " '" in text or "' " in text or "’" in text:
        text = _SPLIT_CLITIC.sub(lambda match: f"'{match[1].lower()}", text)
    text, spaces = _SPACE_BEFORE_MARK.subn("", text)
    if spaces:  # A person puts no space there, so the text was tokenized.
        text = _MISPLACED_SPACE.sub(_toggle_space, text)
        if _SPACED_MARK.search(text):
            text = _SPACED_PAIR.sub(lambda match: "".join(filter(None, match.groups())), text)
            text = _SPACED_POSSESSIVE.sub("'", text)
    return text


def _toggle_space(match: re.Match[str]) -> str:
    return match[0][0] if match[0].endswith(" ") else f"{match[0]} "
