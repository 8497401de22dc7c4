"""GoEmotions: sentences with numbered labels, or with a column of 0 and 1 for each emotion."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from keras_tgeacm.corpus.emotions import NEUTRAL, combine_emotions, is_known_emotion, parse_emotions
from keras_tgeacm.corpus.readers.fields import SENTENCES, Fields, Layout, Rows, located
from keras_tgeacm.corpus.readers.records import Record, Source, Turn
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.files import read_lines
from keras_tgeacm.text.json_rows import text_value
from keras_tgeacm.text.tables import read_cells

NUMBERED_LABELS = parse_emotions(
    "admiration,amusement,anger,annoyance,approval,caring,confusion,curiosity,desire,"
    "disappointment,disapproval,disgust,embarrassment,excitement,fear,gratitude,grief,joy,love,"
    "nervousness,optimism,pride,realization,relief,remorse,sadness,surprise"
) + (NEUTRAL,)

_COMMENT_ID = re.compile(r"[a-z][a-z0-9]{6}")
_NUMBERS = re.compile(r"\d\d?(?:\.0)?(?:, ?\d\d?)*")


def is_goemotions_tsv(path: Path) -> bool:
    """Whether rows are a text, its label numbers and a Reddit comment's id, with no header."""
    top = [[cell.strip('" ') for cell in line.split("\t")] for line in islice(read_lines(path), 20)]
    rows = [cells for cells in top if len(cells) > 2 and any(cells)]
    fit = [_NUMBERS.fullmatch(row[1]) and _COMMENT_ID.fullmatch(row[2]) for row in rows]
    return bool(fit) and all(fit)


def goemotions_tsv_source(path: Path) -> Source:
    def read() -> Iterator[Record]:
        rows = ((line, cells) for line, cells in read_cells(path, "\t") if any(cells[1:]))
        return SENTENCES.read(path, ((n, {"text": row[0], "emotion": row[1]}) for n, row in rows))

    return Source(path, "goemotions", read, holds_sentences=True, numbered_labels=NUMBERED_LABELS)


def has_goemotions_keys(sample: Mapping[str, Sequence[str]]) -> bool:
    """Whether rows are `text`, `labels` and a comment's `id`, as Hugging Face has the corpus."""
    return sample.keys() == {"text", "labels", "id"} and all(
        map(_COMMENT_ID.fullmatch, sample["id"])
    )


def layout_of_votes(headers: Sequence[str]) -> Layout | None:
    """Returns the layout of a table that has a column for each emotion, if this is one."""
    emotions = [name for name in headers if is_known_emotion(canonical_emotion(name))]
    if len(emotions) < 3:
        return None

    def votes(line: int, fields: Fields) -> tuple[int, str, list[str]]:
        chosen = [
            name for name in emotions if text_value(fields.get(name)).lower() in ("1", "true")
        ]
        return line, text_value(fields.get("text")), chosen

    def read(path: Path, rows: Rows) -> Iterator[Record]:
        """Each rater has a row. A text takes the two emotions that most of them chose."""
        tallies: dict[str, tuple[int, Counter[str]]] = {}
        for line, text, chosen in located(path, rows, votes):
            tallies.setdefault(text, (line, Counter()))[1].update(map(canonical_emotion, chosen))
        for text, (line, tally) in tallies.items():
            names = combine_emotions(name for name, _ in tally.most_common(2))
            yield Record([Turn(line, text, names[:1] if names[:1] == (NEUTRAL,) else names)])

    own = {name: [name] for name in emotions}
    return Layout("goemotions", ("text",), tuple(emotions), read, own, SENTENCES.traits)
