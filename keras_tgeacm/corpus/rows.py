"""From the records of a source to cleaned rows: pairs with their context, or sentences."""

import unicodedata
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from typing import NamedTuple

from keras_tgeacm.corpus.emoji_labels import ReplyEmoji, without_emoji
from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.label_rules import LabelRules
from keras_tgeacm.corpus.readers.records import Record, Source
from keras_tgeacm.corpus.splitting import conversation_keys
from keras_tgeacm.text.cleaning import looks_segmented, screen, tidy, unsegment

_RECORDS_TO_JUDGE_SEGMENTATION = 200
_REMEMBERED_TEXTS = 4096
_TOO_LONG = "too long"


class Row(NamedTuple):
    """A pair (two texts) or a sentence (one), with the emotions of each text."""

    line: int
    texts: Sequence[str]
    emotions: Sequence[tuple[str, ...]]
    context: Sequence[str]
    problem: str | None


class _CleanTurn(NamedTuple):
    text: str
    problem: str | None
    line: int
    emotion: tuple[str, ...]
    speaker: str


@dataclass
class RowMaker:
    rules: LabelRules | None
    """`None` sets the files' own labels aside."""
    reply_emoji: ReplyEmoji | None
    cleans: bool
    keeps_all: bool
    """Keep the rows that a personal detail or unusable labels would drop."""
    max_length: int
    context_turns: int
    texts_read: int = 0
    kept_details: bool = False

    def rows(self, source: Source) -> Iterator[tuple[Record, bytes, list[Row]]]:
        """Yields each record with the keys of its conversation, and its rows."""
        records = source.read()
        sample = list(islice(records, _RECORDS_TO_JUDGE_SEGMENTATION))
        segmented = looks_segmented(turn.text for record in sample for turn in record.turns)
        # A post comes again with each of its replies, and then as their context.
        clean = lru_cache(_REMEMBERED_TEXTS)(partial(self._clean, segmented))
        rules, path, numbered = self.rules, source.path, source.numbered_labels
        for record in chain(sample, records):
            self.texts_read += len(record.turns)
            turns = [
                _CleanTurn(
                    *clean(text),
                    line,
                    rules.resolve(labels, path, line, numbered) if labels and rules else (),
                    speaker,
                )
                for line, text, labels, speaker in record.turns
            ]
            earlier = list(map(clean, record.context))
            if source.holds_sentences:
                rows = [_sentence(turn) for turn in turns]
            else:
                turns = self._join_speakers_turns(turns) if turns[0].speaker else turns
                rows = self._pairs(turns, earlier, record.defect, source.replier)
            texts = [text for text, _ in earlier] + [turn.text for turn in turns]
            texts[0] = texts[0] or (record.context or [record.turns[0].text])[0]
            yield record, conversation_keys(texts, whole=len(turns) > 2), rows

    def _clean(self, segmented: bool, text: str) -> tuple[str, str | None]:
        """Returns the text, and why no row may hold it. Of a personal detail, nothing is left."""
        if len(text) > 4 * self.max_length:  # Too long, whatever cleaning would remove.
            return "", _TOO_LONG
        text = unicodedata.normalize("NFC", text)  # A Mac may store é as e and an accent.
        cleaned, problem = screen(text, segmented) if self.cleans else (tidy(text), None)
        if self.keeps_all and not cleaned:
            self.kept_details |= problem is not None
            cleaned, problem = unsegment(text, segmented), None
        return cleaned, _TOO_LONG if len(cleaned) > self.max_length else problem

    def _pairs(
        self,
        turns: list[_CleanTurn],
        earlier: list[tuple[str, str | None]],
        defect: str | None,
        replier: str | None,
    ) -> list[Row]:
        post = turns[0]
        if len(turns) == 1:
            return [Row(post.line, (post.text, ""), ((), ()), (), "no reply")]
        if self.reply_emoji:
            self.reply_emoji.observe(post.text)
        context: deque[str] = deque((), self.context_turns)
        for text, problem in earlier:
            _extend(context, text, problem)
        rows = []
        for reply in turns[1:]:
            text, emotion = reply.text, reply.emotion
            problem = (None if self.keeps_all else defect) or post.problem or reply.problem
            if self.reply_emoji:
                text, emotion = without_emoji(text), self.reply_emoji.observe(text)
                problem = problem or (None if emotion else "no emoji of the 64")
            problem = problem or (None if post.text and text else "empty")
            if replier in (None, reply.speaker):
                emotions = (post.emotion, emotion)
                rows.append(Row(reply.line, (post.text, text), emotions, tuple(context), problem))
            _extend(context, post.text, post.problem)
            post = reply
        return rows

    def _join_speakers_turns(self, turns: list[_CleanTurn]) -> list[_CleanTurn]:
        """Makes one turn of each run of lines by one speaker, as nobody replies to themselves."""
        joined = []
        for speaker, group in groupby(turns, key=lambda turn: turn.speaker):
            lines = list(group)
            if len(lines) == 1 or not speaker:
                joined += lines
                continue
            votes = Counter(name for line in lines for name in line.emotion)
            names = [name for name, _ in votes.most_common() if name != NEUTRAL] or list(votes)
            text = " ".join(line.text for line in lines if line.text)
            problem = next((line.problem for line in lines if line.problem), None)
            if problem:
                text = ""
            elif len(text) > self.max_length:
                problem = _TOO_LONG
            elif self.cleans and not self.keeps_all:  # A number may be typed over two messages.
                problem = screen(text)[1]
                text = "" if problem else text
            joined.append(_CleanTurn(text, problem, lines[0].line, tuple(names[:2]), speaker))
        return joined


def _sentence(turn: _CleanTurn) -> Row:
    problem = turn.problem or (None if turn.text else "empty")
    return Row(turn.line, (turn.text,), (turn.emotion,), (), problem)


def _extend(context: deque[str], text: str, problem: str | None) -> None:
    """Adds a turn to the context. One that may not be kept cuts off all before it."""
    if problem:
        context.clear()
    elif text:
        context.append(text)
