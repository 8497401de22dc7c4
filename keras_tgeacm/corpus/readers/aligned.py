"""Two text files that go line by line together: STC, MojiTalk and DailyDialog."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import emoji

from keras_tgeacm.corpus.emoji_labels import emoji_class
from keras_tgeacm.corpus.readers.records import LABELS_DO_NOT_FIT, Record, Turn, emotion_of_id
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import error_at, read_lines

_DAILYDIALOG_EMOTIONS = ("other", "angry", "disgust", "fear", "happy", "sad", "surprise")
_END_OF_TURN = "__eou__"

# MojiTalk has replaced every number by <dgt>. Any digit reads better in a reply.
_MOJITALK_NUMBER = ("<dgt>", "2")


def read_aligned(posts: Path, replies: Path) -> Iterator[Record]:
    for line, post, reply in _line_pairs(posts, replies):
        yield Record((Turn(line, post), Turn(line, reply)))


def read_mojitalk(posts: Path, replies: Path) -> Iterator[Record]:
    """Each `.ori` line starts with the emoji of its reply. Posts have no label."""
    for line, labelled_post, reply in _line_pairs(posts, replies):
        label, post = [*labelled_post.split(maxsplit=1), "", ""][:2]
        if not emoji.is_emoji(emoji_class(label)):
            cause = f"the line must start with the reply's emoji, not with {label[:20]!r}."
            raise error_at(posts, line, cause)
        post, reply = (text.replace(*_MOJITALK_NUMBER) for text in (post, reply))
        yield Record((Turn(line, post), Turn(line, reply, (emoji_class(label),))))


def read_dailydialog(dialogues: Path, labels: Path) -> Iterator[Record]:
    for line, dialogue, ids in _line_pairs(dialogues, labels):
        texts = dialogue.strip().removesuffix(_END_OF_TURN).split(_END_OF_TURN)
        try:
            names = [emotion_of_id(label, _DAILYDIALOG_EMOTIONS) for label in ids.split()]
        except UserError as error:
            raise error_at(labels, line, str(error)) from None
        if len(names) == len(texts):
            yield Record([Turn(line, text, (names[n],)) for n, text in enumerate(texts)])
        else:
            yield Record([Turn(line, text) for text in texts], defect=LABELS_DO_NOT_FIT)


def _line_pairs(first: Path, second: Path) -> Iterator[tuple[int, str, str]]:
    """Skips lines that are blank in both files, and blank lines at the end of either."""
    lines = enumerate(zip_longest(read_lines(first), read_lines(second)), 1)
    for line, (left, right) in lines:
        if not (left or "").strip() and not (right or "").strip():
            continue
        if left is None or right is None:
            longer, shorter = (second, first) if left is None else (first, second)
            lengths = [sum(1 for _ in read_lines(path)) for path in (longer, shorter)]
            raise error_at(
                longer,
                line,
                f"this line has no partner. The file has {lengths[0]:,} lines and {shorter} has "
                f"{lengths[1]:,}, but aligned files must be of equal length.",
            )
        yield line, left, right
