"""WhatsApp's "Export chat", from Android and iPhone."""

import re
from collections.abc import Iterator
from pathlib import Path

from keras_tgeacm.corpus.readers.logs import Message, conversations
from keras_tgeacm.corpus.readers.records import Record, Turn
from keras_tgeacm.corpus.readers.timestamps import CLOCK, DATE
from keras_tgeacm.text.files import read_lines

_STAMPED = re.compile(r"[\u200e\u200f\ufeff]*(?:\[([^]]{8,40})\]|(\d.{7,38}?)\s[-–])\s(.*)")
# A notice such as `Ann changed the subject to "Trip: May"` has no author.
_AUTHORED = re.compile(r'([^:"“”]{1,80}): ?(.*)', re.DOTALL)
_EDITED = re.compile(r"\s*\u200e?<(?:This message was edited|这条消息已经过编辑)>$")
# An iPhone starts whatever nobody typed with a left-to-right mark, in every language.
_NOT_TYPED = re.compile(
    r"\u200e.*|<[^<>]+>|\S+\.\w{3,4} \([^()]+\)|null|(?:image|video|audio|sticker|GIF) omitted"
    r"|(?:This message was deleted|You deleted this message|Missed (?:voice|video) call)\.?"
    r"|POLL:\n.*|location: https.*|live location shared"
    r"|[此这你您].{0,6}删除.{0,5}消息。?|.{0,3}消息已删除。?",
    re.DOTALL,
)


def is_whatsapp(start: str) -> bool:
    return any(map(_stamp_and_rest, start.lstrip().splitlines()[:5]))


def read_whatsapp(path: Path) -> Iterator[Record]:
    return conversations(_messages(path))


def _stamp_and_rest(line: str) -> tuple[str, str] | None:
    if match := _STAMPED.match(line):
        stamp = " ".join((match[1] or match[2]).split())
        if DATE.search(stamp) and CLOCK.search(DATE.sub(" ", stamp, count=1)):
            return stamp, match[3]
    return None


def _messages(path: Path) -> Iterator[Message]:
    entries: list[tuple[int, str, list[str]]] = []
    for line, text in enumerate(read_lines(path), 1):
        if stamped := _stamp_and_rest(text.lstrip()):
            entries.append((line, stamped[0], [stamped[1]]))
        elif entries:  # A message goes on over several lines.
            entries[-1][2].append(text)
    for line, stamp, lines in entries:
        if authored := _AUTHORED.match("\n".join(lines).strip()):
            text = _EDITED.sub("", authored[2])
            if text and not _NOT_TYPED.fullmatch(text):
                yield Message(Turn(line, text, speaker=authored[1]), stamp)
