"""Joins words into text, spaced and punctuated as its language is."""

import collections
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tensorflow as tf

from keras_tgeacm.text.tokenizer import LETTER, TITLES, UNSPACED_SCRIPTS

_WIDE_PUNCTUATION = dict(zip(",!?:;()", "，！？：；（）", strict=True)) | {"...": "…"}
# A space stays only between two words of a spaced script.
_UNSPACED = ((rf" *([^\pL\pM0-9 ]|[\p{{Lm}}{UNSPACED_SCRIPTS}]) *", r"\1"),)
_SPACED = (
    (r'" ([^"]*) "', r'"\1"'),
    (r"(^| )' ([^']*) '( |$)", r"\1'\2'\3"),
    (r" ([,.!?;:%)\]}”’/~،؟।])", r"\1"),
    (r"([(\[{$£€#@“‘/¿¡]) ", r"\1"),
    (r"\^ \^", "^^"),
)
_ALWAYS_CAPITALIZED = ("i", "i'm", "i'd", "i'll", "i've", *TITLES)
_MID_SENTENCE_WORD = re.compile(
    r" (?:(?<=[a-zß-ÿа-яё,0-9] )|(?<=[MD][rs]\. )|(?<=Mrs\. ))"
    r"((?:Ph|[A-Za-z])(?:\.[A-Za-z]\b)+\.?|[^\W\d_]+(?:['&-]\w+)*)"
)


class Writer:
    """Writes Chinese and Japanese without spaces, and other languages with spaces and capitals.

    Args:
        spellings: words that keep their capitals, from `learn_spellings`.
        mostly_chinese: whether a reply with no words, such as `？？`, is written as Chinese.
    """

    def __init__(self, spellings: Mapping[str, str], mostly_chinese: bool) -> None:
        self.mostly_chinese = mostly_chinese
        capitalized = {word: word.capitalize() for word in _ALWAYS_CAPITALIZED}
        self.spellings = _table({**spellings, **capitalized})
        self.punctuation = _table(_WIDE_PUNCTUATION)

    @property
    def resources(self) -> list[Any]:
        """What an export must track."""
        return [self.spellings, self.punctuation]

    def __call__(self, spaced: tf.Tensor) -> tf.Tensor:
        """`[batch]` texts of lower-case words between spaces, to finished texts."""
        spaced = _whole_characters(spaced)
        words = _replaced(tf.sparse.to_dense(tf.compat.v1.string_split(spaced)), self.spellings)
        without_spaces = _joined(_replaced(words, self.punctuation), _UNSPACED)
        with_spaces = _joined(_with_sentence_capitals(words), _SPACED)
        return tf.where(self._is_unspaced(spaced), without_spaces, with_spaces)

    def settled(
        self, spaced: tf.Tensor, may_be_unspaced: tf.Tensor | bool, last_word_is_whole: bool = True
    ) -> tf.Tensor:
        """The start of each finished text that no further word can change.

        A quotation waits for the reply's end, and a reply for its script to be certain.
        `may_be_unspaced` says whether a word of an unspaced script can still come.
        """
        open_end = """ ["'^].*""" + ("" if last_word_is_whole else "| [^ ]*$")
        spaced = tf.strings.regex_replace(_whole_characters(spaced), open_end, "")
        if self.mostly_chinese:
            is_certain = has_unspaced_script(_untagged(spaced))
        else:
            is_certain = tf.logical_not(may_be_unspaced)
        return tf.where(is_certain, self(spaced), "")

    def _is_unspaced(self, spaced: tf.Tensor) -> tf.Tensor:
        untagged = _untagged(spaced)
        is_unspaced = has_unspaced_script(untagged)
        if self.mostly_chinese:
            return is_unspaced | ~tf.strings.regex_full_match(
                untagged, f".*(?:[a-z가-힣]|{LETTER}{{2}}).*"
            )
        # Korean quotes Chinese characters now and then.
        return is_unspaced & ~tf.strings.regex_full_match(untagged, ".*[가-힣]{2}.*")


def learn_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Returns the words that keep their capitals inside a sentence: names and abbreviations."""
    forms = collections.Counter(word for text in texts for word in _MID_SENTENCE_WORD.findall(text))
    usual: dict[str, str] = {}
    for form, _ in forms.most_common():
        usual.setdefault(form.lower(), form)
    return {word: form for word, form in usual.items() if word != form}


def _whole_characters(texts: tf.Tensor) -> tf.Tensor:
    """Byte pieces can spell half a character."""
    return tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="ignore")


def _untagged(spaced: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_replace(spaced, r"\[[^ ]+\]", "")


def has_unspaced_script(texts: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_full_match(texts, f".*[{UNSPACED_SCRIPTS}].*")


def _with_sentence_capitals(words: tf.Tensor) -> tf.Tensor:
    before = tf.concat([tf.fill([tf.shape(words)[0], 1], "."), words], axis=1)[:, :-1]
    starts_sentence = tf.strings.regex_full_match(before, "[.!?¿¡]")
    initials = tf.strings.upper(tf.strings.substr(words, 0, 1, unit="UTF8_CHAR"), "utf-8")
    capitalized = initials + tf.strings.regex_replace(words, "^.", "", replace_global=False)
    return tf.where(starts_sentence, capitalized, words)


def _joined(words: tf.Tensor, spacing: Iterable[tuple[str, str]]) -> tf.Tensor:
    text = tf.strings.strip(tf.strings.reduce_join(words, axis=1, separator=" "))
    for pattern, rewrite in spacing:
        text = tf.strings.regex_replace(text, pattern, rewrite)
    return text


def _replaced(words: tf.Tensor, table: tf.lookup.StaticHashTable) -> tf.Tensor:
    replacements = table.lookup(words)
    return tf.where(tf.equal(replacements, ""), words, replacements)


def _table(entries: Mapping[str, str]) -> tf.lookup.StaticHashTable:
    contents = tf.lookup.KeyValueTensorInitializer(list(entries), list(entries.values()))
    return tf.lookup.StaticHashTable(contents, default_value="")
