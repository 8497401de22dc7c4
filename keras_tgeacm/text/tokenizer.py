"""Splits text into words inside the graph: jieba's words for Chinese, plain words elsewhere."""

import functools
import importlib.util
import itertools
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.normalization import Normalizer, rewriting_model, sentencepiece_tokenizer
from keras_tgeacm.text.traditional import FIRST_HAN, LAST_HAN, simplified_characters

TOKENIZER_VERSION = 2
"""The version that new models get. A stored model keeps the one it was trained with."""

UNKNOWN_MARKER = "<unk>"
"""The word for a corpus's own `<unk>`, `[UNK]` or `_UNK`. No vocabulary may hold it."""

HAN = f"[{FIRST_HAN}-{LAST_HAN}]"
UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
LETTER = rf"[^\PL\p{{Lm}}{UNSPACED_SCRIPTS}]"
"""A letter of any script that puts spaces between words."""
TITLES = ("mr.", "mrs.", "ms.", "dr.", "prof.", "st.", "jr.", "sr.", "mt.")

_PICTURE = r"[\x{1F000}-\x{1FAFF}\x{2300}-\x{23FF}\x{2600}-\x{27BF}\x{2B00}-\x{2BFF}]"
_MODIFIERS = r"[\x{FE0F}\x{1F3FB}-\x{1F3FF}\x{E0020}-\x{E007F}]*"
EMOTICON = "|".join(
    [
        rf"\[(?:{HAN}|[a-z0-9]){{1,10}}\]",  # A Weibo tag.
        r"[\x{1F1E6}-\x{1F1FF}]{2}",  # A flag.
        r"[0-9#*]\x{FE0F}?\x{20E3}",  # A keycap.
        rf"{_PICTURE}{_MODIFIERS}(?:\x{{200D}}\p{{So}}{_MODIFIERS})*",
    ]
)
_DECIMAL = r"[0-9]+(?:[.,:][0-9]+)+"
_RUN = rf"(?:{LETTER}\pM*|[0-9])+"
_KOREAN_LETTERS = "".join(map(chr, range(0x3131, 0x318F)))  # NFKC would make ㅋㅠ a syllable.


class _Rules(NamedTuple):
    words: tuple[str, ...]
    """Patterns for what is neither Chinese nor an emoticon. The first that matches wins."""
    rewrites: tuple[tuple[str, str], ...] = ()
    not_normalized: str = ""
    reads_traditional: bool = False


_RULES = {
    1: _Rules((_DECIMAL, r"[\p{Latin}\p{Cyrillic}\p{Greek}0-9]+(?:['-][a-z]+)*")),
    2: _Rules(
        words=(
            UNKNOWN_MARKER,
            r"(?:[0-9]+(?::[0-9]+)?)?(?:ph|[a-z])(?:\.[a-z]\b)+\.?",  # u.s., 5p.m., ph.d.
            *(word.replace(".", r"\.") for word in (*TITLES, "etc.", "vs.", "inc.", "ltd.")),
            r"[a-z]{1,2}&[a-z]\b",  # r&d
            r"(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|cn)\b",
            rf"{_DECIMAL}{LETTER}*",
            rf"{_RUN}(?:['-]{_RUN})*",
            r"\p{Katakana}[\p{Katakana}ー]*",
        ),
        rewrites=(
            (f"({LETTER})’({LETTER})", r"\1'\2"),
            (r"< ?unk ?>|\[unk\]|\b_unk_?\b", UNKNOWN_MARKER),
        ),
        not_normalized=_KOREAN_LETTERS,
        reads_traditional=True,
    ),
}


class Tokenizer:
    """Cuts Chinese as `jieba.cut(HMM=False)` does, and keeps emoji and Weibo tags whole.

    jieba picks the likeliest path through its dictionary. A SentencePiece unigram model does
    the same, so jieba's dictionary in that form segments Chinese with no Python in the graph.

    Args:
        version: 1 knows simplified Chinese and English. 2 adds traditional Chinese,
            abbreviations, elisions, and the words of Korean and other spaced scripts.
        dictionary: the `dictionary` of a stored model. By default it is made from jieba's.
    """

    def __init__(self, version: int = TOKENIZER_VERSION, dictionary: bytes | None = None) -> None:
        if version not in _RULES:
            raise UserError(f"tokenizer version {version} needs a newer keras-tgeacm")
        self.version = version
        self._rules = _RULES[version]
        self.dictionary = dictionary or jieba_dictionary(self._rules.reads_traditional)
        self.segmenter = sentencepiece_tokenizer(self.dictionary)
        self._normalizer = Normalizer(self._rules.not_normalized)

    @property
    def resources(self) -> list[Any]:
        """What an export must track."""
        return [self.segmenter, *self._normalizer.resources]

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        """`[batch]` raw texts to `[batch, (words)]`."""
        texts = self._normalizer(texts)
        for pattern, rewrite in self._rules.rewrites:
            texts = tf.strings.regex_replace(texts, pattern, rewrite)
        unit = "|".join([EMOTICON, f"{HAN}+", *self._rules.words, r"\.\.\.|[^ ]\x{FE0F}?"])
        units = tf.strings.split(tf.strings.regex_replace(texts, unit, r" \0 "))
        is_chinese = tf.strings.regex_full_match(units.values, f"{HAN}+")
        chinese = self._chinese_words(tf.where(is_chinese, units.values, ""))
        lengths = tf.where(is_chinese, chinese.row_lengths(), tf.ones([], tf.int64))
        words = tf.repeat(units.values, lengths)
        places = tf.where(tf.repeat(is_chinese, lengths))
        words = tf.tensor_scatter_nd_update(words, places, chinese.values)
        ends = tf.concat([tf.zeros([1], tf.int64), tf.cumsum(lengths)], axis=0)
        splits = tf.gather(ends, units.row_splits)
        return tf.RaggedTensor.from_row_splits(words, splits, validate=False)

    def _chinese_words(self, runs: tf.Tensor) -> tf.RaggedTensor:
        """Segments runs of Chinese characters, and keeps the script that they were written in."""
        pieces = self.segmenter.tokenize(runs)
        if not self._rules.reads_traditional:
            return pieces
        # The pieces are simplified, and exactly as long as the words that they stand for.
        sizes = tf.strings.length(pieces.values)
        written = tf.strings.reduce_join(runs, keepdims=True)
        words = tf.strings.substr(written, tf.cumsum(sizes, exclusive=True), sizes)
        return pieces.with_values(words)


def segment(texts: Iterable[str], version: int = TOKENIZER_VERSION) -> Iterator[list[str]]:
    """Yields the words of each text, for use outside a graph."""
    tokenizer = Tokenizer(version)
    for chunk in itertools.batched(texts, 8192, strict=False):
        words = tokenizer(as_tensor(chunk))
        flat = [word.decode() for word in words.values.numpy()]
        for start, end in itertools.pairwise(words.row_splits.numpy().tolist()):
            yield flat[start:end]


def as_tensor(texts: Iterable[str | bytes]) -> tf.Tensor:
    """Returns texts as a string tensor. Half a surrogate pair, which JSON allows, is dropped."""
    encoded = [text.encode(errors="ignore") if isinstance(text, str) else text for text in texts]
    return tf.constant(encoded, tf.string)


@functools.cache
def jieba_dictionary(reads_traditional: bool) -> bytes:
    """Returns jieba's dictionary as a serialized SentencePiece model, scored by log frequency.

    With `reads_traditional` the model simplifies what it reads, so it needs no second set of words.
    """
    # Found without importing jieba, which is slow and warns about its own dependencies.
    package = importlib.util.find_spec("jieba")
    assert package is not None and package.origin is not None
    fields = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8").split()
    words = fields[0::3]
    counts = dict(zip(words, map(int, fields[1::3]), strict=True))
    log_total = math.log(sum(counts.values()))
    # With no rule at all SentencePiece prints a notice. NFKC changes nothing here.
    model = rewriting_model(simplified_characters() if reads_traditional else None)
    if reads_traditional:
        _simplify_entries(counts)
    # Every character is a piece, or a run of unknown ones would stay in one lump.
    characters = map(chr, range(ord(FIRST_HAN), ord(LAST_HAN) + 1))
    for word, count in (dict.fromkeys(characters, 1) | counts).items():
        model.pieces.add(piece=word, score=math.log(count) - log_total)
    return model.SerializeToString()


def _simplify_entries(counts: dict[str, int]) -> None:
    """Respells entries such as 乾隆 and 著名 as the segmenter will see them."""
    simplified = simplified_characters()
    traditional, table = set(simplified), str.maketrans(simplified)
    for word in list(itertools.filterfalse(traditional.isdisjoint, counts)):
        count, simple = counts.pop(word), word.translate(table)
        counts[simple] = counts.get(simple, 0) + count
