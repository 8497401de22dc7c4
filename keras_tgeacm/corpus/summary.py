"""What `prepare` did: the counts, the heat map, and the text that reports them."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from shlex import quote
from typing import Any

import numpy as np

from keras_tgeacm.corpus.emotions import order_emotions
from keras_tgeacm.corpus.interaction import draw_heat_map
from keras_tgeacm.corpus.readers.parquet import is_parquet
from keras_tgeacm.corpus.readers.records import Source
from keras_tgeacm.corpus.review import REVIEW_FILE
from keras_tgeacm.corpus.storage import SPLITS
from keras_tgeacm.text.files import file_encoding
from keras_tgeacm.text.workbooks import is_workbook

HEAT_MAP_FILE = "interaction.png"

_SAMPLES = 3
_SAMPLE_CHARACTERS = 80

_HOW_TO_LABEL = """\
Emotional models need labels. Prepare again, into another folder, with one of:
  --label auto         by a pretrained model, for Chinese and English; needs the `lm` extra
  --label emoticons    by emoji and tags such as [哈哈] in the text; needs nothing else
  --label reply-emoji  by the reply's own emoji, in MojiTalk's 64 classes
  --lexicon FILE       by a word list: DUTIR, or two columns of word and emotion
  --classifier DIR     by a model from `tgeacm classifier train`
If your file does hold labels, name their column with --response-emotion-column or
--emotion-column."""


class Tally:
    """Counts rows as they are read, kept and dropped."""

    def __init__(self) -> None:
        self.read = 0
        self.kept: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self._dropped_from: Counter[str | None] = Counter()
        self._samples: list[list[str]] = []
        self._labels: Counter[tuple[tuple[str, ...], ...]] = Counter()

    def drop(self, split: str | None, reason: str) -> None:
        self.dropped[reason] += 1
        self._dropped_from[split] += 1

    def keep(self, split: str, texts: Sequence[str], emotions: Sequence[Sequence[str]]) -> None:
        if len(self._samples) < _SAMPLES:
            self._samples.append([_shortened(text) for text in texts])
        self.kept[split] += 1
        self._labels[tuple(map(tuple, emotions))] += 1

    def emotions(self) -> list[str]:
        return order_emotions(name for row in self._labels for names in row for name in names)

    def as_json(self) -> dict[str, Any]:
        """Labels are counted by primary emotion, over all splits."""
        emotions = self.emotions()
        width = len(next(iter(self._labels)))
        # The last index of each axis stands for "no label".
        counts = np.zeros([len(emotions) + 1] * width, int)
        for row, count in self._labels.items():
            counts[tuple(emotions.index(names[0]) if names else -1 for names in row)] += count
        totals = (
            {"text": counts} if width == 1 else {"post": counts.sum(1), "response": counts.sum(0)}
        )
        return {
            "read": self.read,
            "kept": {split: self.kept[split] for split in SPLITS},
            "dropped": dict(self.dropped.most_common()),
            "dropped_from": {split: self._dropped_from[split] for split in SPLITS[1:]},
            "samples": self._samples,
            "labels": {
                side: dict(zip(emotions, total[:-1].tolist(), strict=True))
                for side, total in totals.items()
            },
            "unlabelled": {side: int(total[-1]) for side, total in totals.items()},
            "interaction": counts[:-1, :-1].tolist() if width == 2 else [],
        }


def _shortened(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARACTERS else text[: _SAMPLE_CHARACTERS - 1] + "…"


def describe_source(source: Source) -> dict[str, Any]:
    """Returns how a source was read, for corpus.json."""
    is_text = not (is_workbook(source.path) or is_parquet(source.path))
    return {
        "files": [path.name for path in (source.path, source.companion) if path],
        "format": source.format,
        "encoding": file_encoding(source.path).replace("_", "-") if is_text else None,
        "columns": dict(source.columns),
        "notes": source.notes,
    }


def save_heat_map(folder: Path, description: dict[str, Any]) -> None:
    """Draws the interaction pattern, if any pair has a label on both sides."""
    counts = np.array(description["summary"]["interaction"])
    if counts.any():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw_heat_map(counts, description["emotions"]).savefig(folder / HEAT_MAP_FILE, dpi=120)


def format_summary(description: dict[str, Any], folder: Path) -> str:
    return "\n".join(_summary_lines(description, folder))


def _summary_lines(description: dict[str, Any], folder: Path) -> Iterator[str]:
    summary, kind = description["summary"], description["kind"]
    yield from _source_lines(description["sources"])
    if description["skipped_files"]:
        yield f"Skipped {', '.join(description['skipped_files'])}."
    yield ""
    yield from ("  " + "  →  ".join(texts) for texts in summary["samples"])
    yield ""
    yield f"{summary['read']:>11,} {kind} read"
    for reason, count in summary["dropped"].items():
        yield f"{count:>11,} dropped: {reason}"
    yield f"{sum(summary['kept'].values()):>11,} kept"
    for split, count in summary["kept"].items():
        origin = ""
        if split in description["published_splits"]:
            lost = summary["dropped_from"][split]
            origin = f": the published split, less {lost:,}" if lost else ", as published"
        yield f"{count:>11,}   in {split}{origin}"
    yield ""
    if description["emotions"]:
        yield f"Labelled by: {'; '.join(description['labelled_by'])}."
        yield from _label_table(summary)
        yield ""
    if np.any(summary["interaction"]):
        yield f"Which emotion answers which: {folder / HEAT_MAP_FILE}"
    if summary["dropped"]:
        yield f"Dropped rows: {folder / 'dropped.jsonl'}"
    if empty := [split for split, count in summary["kept"].items() if not count]:
        yield f"Nothing was held out for {' or '.join(empty)}."
    if (review := folder / REVIEW_FILE).exists():
        yield f"Least certain labels: {review}. To apply your corrections to it:"
        yield f"  tgeacm prepare {quote(str(folder))} --corrections {quote(str(review))} --out NEW"
    yield from description["notes"]
    yield f"Wrote {folder}."
    if missing := summary["unlabelled"].get("response", summary["unlabelled"].get("text")):
        yield f"\n{missing:,} {kind} have no emotion label. {_HOW_TO_LABEL}"


def _source_lines(sources: list[dict[str, Any]]) -> Iterator[str]:
    for source in sources:
        guessed = source["encoding"] not in (None, "utf-8", "utf-16")
        encoding = f", in {source['encoding']} (--encoding changes that)" if guessed else ""
        yield f"Read {' and '.join(source['files'])} as {source['format']}{encoding}."
        if columns := source["columns"].items():
            yield "  Columns: " + ", ".join(f"{field} = {name!r}" for field, name in columns)
        yield from (f"  {note}" for note in source["notes"])


def _label_table(summary: dict[str, Any]) -> Iterator[str]:
    sides = {side: counts for side, counts in summary["labels"].items() if any(counts.values())}
    yield "".join(f"{side:>11}" for side in sides)
    for name in next(iter(sides.values())):
        yield "".join(f"{counts[name]:>11,}" for counts in sides.values()) + f" {name}"
    if any(missing := [summary["unlabelled"][side] for side in sides]):
        yield "".join(f"{count:>11,}" for count in missing) + " (no label)"
