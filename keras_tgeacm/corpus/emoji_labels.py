"""MojiTalk's labelling: a reply's class is its own emoji, one of 64."""

import re
from collections import Counter
from collections.abc import Sequence

import emoji

from keras_tgeacm.corpus.emotions import canonical_emotion

MOJITALK_EMOJI = frozenset(
    "😂😭😊😉👍😩😘😁😍😅👀💕❤☺👌🙏😏😜😎😒😔😢💀💜💖😳😄🙌😤😬🙈😕"
    "😌💯😋💙👏😐😫😞😪💪😑😡😈💁✌✨😓👊😴😣🙊♥😖😷😠🙅✋💔🔫💟🎧🎶"
)

_GENDER = re.compile("\u200d[♀♂]$")


def emoji_class(sequence: str) -> str:
    """Returns an emoji without skin tone or gender. Other joined sequences stay whole."""
    return _GENDER.sub("", canonical_emotion(sequence))


class ReplyEmoji:
    """Labels in two steps, because a tie goes to the emoji that is rarest in the whole corpus."""

    description = "the reply's own emoji, one of MojiTalk's 64"

    def __init__(self) -> None:
        self._frequency: Counter[str] = Counter()

    def observe(self, text: str) -> tuple[str, ...]:
        """Counts the emoji of a text, and returns those that it uses most."""
        if text.isascii():
            return ()
        classes = (emoji_class(found["emoji"]) for found in emoji.emoji_list(text))
        counts = Counter(name for name in classes if name in MOJITALK_EMOJI)
        self._frequency.update(counts)
        most = max(counts.values(), default=0)
        return tuple(name for name, count in counts.items() if count == most)

    def choose(self, candidates: Sequence[str]) -> str:
        return min(candidates, key=lambda name: (self._frequency[name], name))


def without_emoji(text: str) -> str:
    return " ".join(emoji.replace_emoji(text, " ").split())
