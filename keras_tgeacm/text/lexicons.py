"""Word lists: emotion classes (DUTIR, NRC) and valence, arousal and dominance ratings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

import numpy as np

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.files import FilePath, error_at
from keras_tgeacm.text.tables import has_columns, match_columns, read_cells, read_table

_DUTIR_GROUPS = {
    "happy": "PA PE",
    "like": "PD PH PG PB PK",
    "angry": "NA",
    "sad": "NB NJ NH PF",
    "disgust": "NE ND NN NK NL",
    "": "NI NC NG PC",  # Fear and surprise, which the six leave out.
}
_DUTIR_EMOTION = {code: name for name, codes in _DUTIR_GROUPS.items() for code in codes.split()}

_WORD = ("word", "English word", "词语", "词", "詞語", "term", "lemma", "phrase")
_EMOTION_COLUMNS = {"word": _WORD, "emotion": ("label", "情感分类", "情感", "情绪", "category")}
_DUTIR_COLUMNS = {"word": _WORD, "part": ("词性种类",), "emotion": ("情感分类",)}
# NRC gives most words several classes. The broad ones count only where a word has no other.
_NRC_BROAD = ("trust", "anticipation")
_NRC_POLARITIES = ("positive", "negative")
_VAD_COLUMNS = {
    "word": _WORD,
    "valence": ("V.Mean.Sum", "Valence_Mean", "V", "效价"),
    "arousal": ("A.Mean.Sum", "Arousal_Mean", "A", "唤醒度"),
    "dominance": ("D.Mean.Sum", "Dominance_Mean", "D", "优势度"),
}
_RATINGS = ("valence", "arousal", "dominance")
# Warriner's and CVAW's, then those of NRC's first and second versions.
_SCALES = ((1, 9), (0, 1), (-1, 1))
_CLIPPED_SCALE = (3, 7)


def read_emotion_lexicon(path: FilePath) -> dict[str, str]:
    """Maps each word to an emotion, from DUTIR, NRC or two columns. A word's first row counts."""
    lexicon: dict[str, str] = {}
    if has_columns(path, _DUTIR_COLUMNS):
        entries = _dutir_entries
    else:
        entries = _nrc_entries if _is_nrc(path) else _two_column_entries
    for word, emotion in entries(path):
        if word and emotion:
            lexicon.setdefault(normalize("NFC", word).lower(), emotion)
    if not lexicon:
        raise UserError(f"{path} holds no words. A lexicon has two columns: word and emotion.")
    return lexicon


def _dutir_entries(path: FilePath) -> Iterator[tuple[str, str]]:
    rows = read_cells(path)
    columns = next(
        found for _, cells in rows if len(found := match_columns(cells, _DUTIR_COLUMNS)) == 3
    )
    for line, cells in rows:
        # A few proverbs hold an unquoted comma, which pushes the class to the right.
        codes = [cell.upper() for cell in cells[columns["emotion"] :][:3]]
        shift = next((n for n, code in enumerate(codes) if code in _DUTIR_EMOTION), None)
        if shift is None:
            raise error_at(path, line, "the row has none of DUTIR's 21 classes, such as PA or NN.")
        yield "，".join(cells[columns["word"] :][: shift + 1]), _DUTIR_EMOTION[codes[shift]]


def _is_nrc(path: FilePath) -> bool:
    """Whether rows are a word, a class and a number: 0 or 1, or an intensity between them."""
    top = [cells for _, cells in islice(read_cells(path), 10)]
    scored = sum(_has_three(cells) and 0 <= _number(cells[2]) <= 1 for cells in top)
    return scored > 0 and 2 * scored >= len(top)


def _has_three(cells: list[str]) -> bool:
    return len(cells) >= 3 and not any(cells[3:])


def _nrc_entries(path: FilePath) -> Iterator[tuple[str, str]]:
    """Yields each word's strongest emotion first."""
    scored: list[tuple[str, str, float]] = []
    for line, cells in read_cells(path):
        if _has_three(cells) and 0 <= (score := _number(cells[2])) <= 1:
            scored.append((cells[0], canonical_emotion(cells[1]), score))
        elif scored:  # Rows above the first entry are a title or a header.
            raise error_at(path, line, "expected a word, an emotion and a number from 0 to 1.")
    scored.sort(key=lambda entry: (entry[1] in _NRC_BROAD, -entry[2]))
    return ((word, name) for word, name, score in scored if score and name not in _NRC_POLARITIES)


def _two_column_entries(path: FilePath) -> Iterator[tuple[str, str]]:
    rows: Iterator[tuple[int, list[str]]]
    if has_columns(path, _EMOTION_COLUMNS):
        table = read_table(path, _EMOTION_COLUMNS)
        rows = ((line, [cells["word"], cells["emotion"]]) for line, cells in table)
    else:
        rows = read_cells(path)
    for line, cells in rows:
        if len(cells) < 2 or not cells[1] or any(cells[2:]):
            raise error_at(path, line, "expected two columns: a word and its emotion.")
        yield cells[0], _DUTIR_EMOTION.get(cells[1], canonical_emotion(cells[1]))


@dataclass(frozen=True)
class VadLexicon:
    """Valence, arousal and dominance of words, on a scale of 1 to 9."""

    ratings: Mapping[str, tuple[float, float, float]]
    neutral: tuple[float, float, float]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """Returns `[len(words), 3]`, clipped to [3, 7] and centred on neutral; zero if unknown."""
        rated = [self._rating(word) or self.neutral for word in words]
        clipped = np.clip(np.reshape(rated, (-1, 3)), *_CLIPPED_SCALE)
        return (clipped - self.neutral).astype(np.float32)

    def coverage(self, words: Sequence[str]) -> float:
        """Returns the share of `words` that have a rating."""
        return sum(self._rating(word) is not None for word in words) / max(len(words), 1)

    def _rating(self, word: str) -> tuple[float, float, float] | None:
        import simplemma

        word = word.lower()
        if word not in self.ratings and word.isascii() and word.isalpha():
            word = simplemma.lemmatize(word, lang="en").lower()
        return self.ratings.get(word)


def read_vad_lexicon(path: FilePath) -> VadLexicon:
    """Reads Warriner's norms, CVAW, NRC VAD, or a table of word, valence, arousal and dominance."""
    rows = list(_vad_rows(path))
    if not rows:
        raise UserError(f"{path} holds no words.")
    numbers = [_number(cells[name]) for _, cells in rows for name in _RATINGS if name in cells]
    # The scale that most ratings fit, so that one slip is reported and does not change it.
    low, high = max(_SCALES, key=lambda scale: sum(scale[0] <= n <= scale[1] for n in numbers))

    def rating(line: int, cells: dict[str, str], name: str) -> float:
        number = _number(cells[name]) if name in cells else (low + high) / 2
        if not low <= number <= high:
            cause = f"{name} must be a number from {low} to {high}, not {cells[name]!r}."
            raise error_at(path, line, cause)
        return number if low == 1 else 1 + 8 * (number - low) / (high - low)

    ratings: dict[str, tuple[float, float, float]] = {}
    for line, cells in rows:
        if not cells["word"]:
            raise error_at(path, line, "the row has ratings and no word.")
        valence, arousal, dominance = (rating(line, cells, name) for name in _RATINGS)
        ratings.setdefault(normalize("NFC", cells["word"]).lower(), (valence, arousal, dominance))
    # Warriner's raters put a calm word at arousal 3. CVAW and NRC put it at the scale's middle.
    english = 2 * sum(word.isascii() for word in ratings) > len(ratings)
    return VadLexicon(ratings, neutral=(5, 3 if english and low == 1 else 5, 5))


def _vad_rows(path: FilePath) -> Iterator[tuple[int, dict[str, str]]]:
    _, first = next(read_cells(path), (0, []))
    if len(first) != 4 or np.isnan([_number(cell) for cell in first[1:]]).any():
        return read_table(path, _VAD_COLUMNS, required=("word", "valence", "arousal"))
    # NRC VAD comes without a header too.
    rows = read_cells(path)
    return ((line, dict(zip(_VAD_COLUMNS, [*row, "", "", ""], strict=False))) for line, row in rows)


def _number(text: str) -> float:
    try:
        return float(normalize("NFKC", text).replace(",", ".").replace("−", "-"))
    except ValueError:
        return float("nan")
