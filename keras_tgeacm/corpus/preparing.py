"""Reads, cleans, splits and labels a corpus.

The first pass cleans rows into a temporary file and keeps only their hashes in memory. The
second, which knows every row's split, labels and writes them.
"""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import IO, Any

import orjson

from keras_tgeacm.atomic import atomic_path, require_unused, write_json
from keras_tgeacm.corpus.emoji_labels import ReplyEmoji
from keras_tgeacm.corpus.emotions import NEUTRAL, SIX, order_emotions
from keras_tgeacm.corpus.gap_filling import GapFiller
from keras_tgeacm.corpus.label_rules import LabelRules, to_six
from keras_tgeacm.corpus.readers.discovery import find_sources
from keras_tgeacm.corpus.readers.records import ReadOptions, Source, split_of_file
from keras_tgeacm.corpus.review import REVIEW_FILE, Corrections, write_review
from keras_tgeacm.corpus.rows import RowMaker
from keras_tgeacm.corpus.splitting import DROP_REASONS, Splitter
from keras_tgeacm.corpus.storage import DESCRIPTION_FILE, FORMAT, SPLITS, read_description
from keras_tgeacm.corpus.summary import Tally, describe_source, save_heat_map
from keras_tgeacm.corpus.weak_labels import Labeller
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import FilePath, files_encoded_as

DEFAULT_MAX_LENGTH = 1000
GREATEST_MAX_LENGTH = 10_000

_BATCH_ROWS = 4096
_DROPPED_EXCERPT = 200
_NOT_AMONG_SIX = "emotion outside the six"
_DETAILS_KEPT = (
    "--official-splits kept texts with personal details or links, which a bot may recite."
)


@dataclass(frozen=True)
class PrepareOptions:
    """The options of `tgeacm prepare`, which docs/data.md describes."""

    read: ReadOptions = field(default_factory=ReadOptions)
    labeller: Labeller | None = None
    reply_emoji: bool = False
    relabel: bool = False
    emotions: Sequence[str] = ()
    six: bool = False
    clean: bool = True
    max_length: int | None = None
    context_turns: int = 40
    held_out: float | None = None
    seed: int = 0
    official_splits: bool = False
    review: int = 200
    corrections: Path | None = None


def prepare_corpus(
    paths: Sequence[FilePath],
    out: FilePath,
    options: PrepareOptions | None = None,
    progress: Callable[[str, int], None] = lambda stage, rows: None,
) -> dict[str, Any]:
    """Writes the corpus folder `out`, whole or not at all, and returns its description."""
    options = options or PrepareOptions()
    require_unused(out)
    corrections = Corrections(options.corrections) if options.corrections else None
    with files_encoded_as(options.read.encoding), ExitStack() as stack:
        sources, skipped = find_sources([Path(path) for path in paths], options.read)
        if options.reply_emoji and sources[0].holds_sentences:
            raise UserError(f"{sources[0].path} holds single sentences, and no replies to label.")
        folder = stack.enter_context(atomic_path(out))
        folder.mkdir()
        spool = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        files = {
            name: stack.enter_context((folder / f"{name}.jsonl").open("wb"))
            for name in (*SPLITS, "dropped")
        }
        job = _Job(sources, options, corrections, files, progress)
        job.read_into(spool)
        job.check_labels()
        spool.seek(0)
        job.write_from(spool)
        description = job.describe(skipped)
        write_json(folder / DESCRIPTION_FILE, description)
        save_heat_map(folder, description)
        if job.filler and job.filler.doubts:
            write_review(folder / REVIEW_FILE, job.filler.doubts)
    return description


class _Job:
    def __init__(
        self,
        sources: list[Source],
        options: PrepareOptions,
        corrections: Corrections | None,
        files: Mapping[str, IO[bytes]],
        progress: Callable[[str, int], None],
    ) -> None:
        self._sources = sources
        self._options = options
        self._corrections = corrections
        self._files = files
        self._progress = progress
        self._tally = Tally()
        self._splitter = Splitter()
        self._published: list[str] = []
        self._sentences = sources[0].holds_sentences
        self._text_keys = ("text",) if self._sentences else ("post", "response")
        labeller, official = options.labeller, options.official_splits
        self.filler = GapFiller(labeller, options.emotions, options.review) if labeller else None
        listed = [name for source in sources for name in _earlier(source).get("emotions", ())]
        self._maker = RowMaker(
            None
            if options.relabel or options.reply_emoji
            else LabelRules(options.emotions, listed),
            ReplyEmoji() if options.reply_emoji else None,
            options.clean,
            official,
            options.max_length or (GREATEST_MAX_LENGTH if official else DEFAULT_MAX_LENGTH),
            options.context_turns,
        )

    def read_into(self, spool: IO[bytes]) -> None:
        for number, source in enumerate(self._sources):
            file_split = split_of_file(source.path)
            for record, conversation, rows in self._maker.rows(source):
                split = record.split or file_split
                for line, texts, emotions, context, problem in rows:
                    self._tally.read += 1
                    if self._tally.read % _BATCH_ROWS == 0:
                        self._progress("reading", self._tally.read)
                    if problem:
                        self._drop(split, number, line, texts, problem)
                        continue
                    self._splitter.add(conversation, texts, context, split)
                    spool.write(_json_line((number, line, texts, emotions, context)))

    def check_labels(self) -> None:
        """Refuses slips in labels and options before any time is spent on labelling."""
        in_files: list[str] = []
        if rules := self._maker.rules:
            rules.refuse_strays()
            in_files = rules.found
        if self.filler:
            self.filler.check_allowed(files_have_labels=bool(in_files))
        if self._corrections:
            given = self.filler.labeller.emotions if self.filler else ()
            known = self._options.emotions or order_emotions([*SIX, *in_files, *given])
            self._corrections.check(LabelRules(known))

    def write_from(self, spool: IO[bytes]) -> None:
        options = self._options
        fates, self._published = self._splitter.assign(
            options.held_out, options.seed, options.official_splits
        )
        # A classifier wants large batches. Without one, they only burden the garbage collector.
        size = _BATCH_ROWS // (2 if self.filler else 64)
        for batch in batched(self._kept_rows(spool, fates.tobytes()), size, strict=False):
            self._label([row for _, row in batch])
            for split, row in batch:
                self._write(split, *row)
            self._progress("labelling" if self.filler else "writing", self._tally.kept.total())
        if not self._tally.kept["train"]:
            reasons = ", ".join(f"{count:,} {why}" for why, count in self._tally.dropped.items())
            raise UserError(
                f"{self._sources[0].path}: no row is left for training. "
                f"Read {self._tally.read:,}; dropped {reasons or 'none'}."
            )
        if self.filler and self.filler.labelled and self._tally.emotions() == [NEUTRAL]:
            raise UserError(
                f"found no emotion in {self.filler.labelled:,} texts, by "
                f"{self.filler.labeller.description}. Label them another way, or not at all."
            )

    def describe(self, skipped: list[Path]) -> dict[str, Any]:
        notes = [self._corrections.note()] if self._corrections else []
        return {
            "version": FORMAT.version,
            "kind": "sentences" if self._sentences else "pairs",
            "emotions": self._tally.emotions(),
            "labelled_by": self._labelled_by(),
            "sources": list(map(describe_source, self._sources)),
            "skipped_files": [path.name for path in skipped],
            "published_splits": self._published,
            "notes": notes + [_DETAILS_KEPT] * self._maker.kept_details,
            "summary": {"texts_read": self._maker.texts_read, **self._tally.as_json()},
        }

    def _kept_rows(self, spool: IO[bytes], fates: bytes) -> Iterator[tuple[str, list[Any]]]:
        rows = map(orjson.loads, spool)
        for fate, origin, row in zip(fates, self._splitter.origins, rows, strict=True):
            if fate in DROP_REASONS:
                self._drop(SPLITS[origin], row[0], row[1], row[2], DROP_REASONS[fate])
            else:
                yield SPLITS[fate], row

    def _label(self, rows: list[list[Any]]) -> None:
        """Fills in the emotions that are missing, then applies the user's corrections."""
        if reply_emoji := self._maker.reply_emoji:
            for _, _, _, emotions, _ in rows:
                emotions[1] = [reply_emoji.choose(emotions[1])]
        if not (self.filler or self._corrections):
            return
        sides = [
            (text, emotions, side)
            for _, _, texts, emotions, _ in rows
            for side, text in enumerate(texts)
        ]
        gaps = [text for text, emotions, side in sides if not emotions[side]]
        labels = self.filler.label(gaps) if self.filler and gaps else {}
        for text, emotions, side in sides:
            emotions[side] = emotions[side] or labels.get(text, ())
            if self._corrections:
                emotions[side] = self._corrections.corrected(text, emotions[side])

    def _write(
        self,
        split: str,
        source: int,
        line: int,
        texts: list[str],
        emotions: list[Any],
        context: list[str],
    ) -> None:
        if self._options.six:
            emotions = [to_six(names) for names in emotions]
            if None in emotions:
                self._drop(split, source, line, texts, _NOT_AMONG_SIX)
                return
        if self._sentences:
            row = {"text": texts[0], "emotion": emotions[0]}
        else:
            row = {
                "post": texts[0],
                "response": texts[1],
                "post_emotion": emotions[0],
                "response_emotion": emotions[1],
            }
            if context:
                row["context"] = context
        self._files[split].write(_json_line(row))
        self._tally.keep(split, texts, emotions)

    def _drop(
        self, split: str | None, source: int, line: int, texts: Sequence[str], reason: str
    ) -> None:
        self._tally.drop(split, reason)
        row = {"reason": reason, "file": self._sources[source].path.name, "line": line}
        row.update(zip(self._text_keys, (text[:_DROPPED_EXCERPT] for text in texts), strict=True))
        self._files["dropped"].write(_json_line(row))

    def _labelled_by(self) -> list[str]:
        ways = []
        if self._maker.reply_emoji:
            ways.append(self._maker.reply_emoji.description)
        elif self._maker.rules and self._maker.rules.found:
            for source in self._sources:
                ways += _earlier(source).get("labelled_by") or [source.labels]
        if self.filler and self.filler.labelled:
            ways.append(self.filler.description)
        if self._corrections and self._corrections.changed:
            ways.append(f"{len(self._corrections.changed):,} corrected in a sheet")
        if ways and self._options.six:
            ways.append("mapped to the six")
        return list(dict.fromkeys(ways))


def _earlier(source: Source) -> dict[str, Any]:
    """Returns the description of a corpus that is prepared again, which says who labelled it."""
    if source.path.name in (f"{split}.jsonl" for split in SPLITS):
        with suppress(UserError):
            return read_description(source.path.parent)
    return {}


def _json_line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
