"""Emotion sets: their order, their polarity and their place among the six."""

import re
from collections.abc import Iterable
from functools import lru_cache

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.emotion_names import canonical_emotion

NEUTRAL = "other"
SIX = ("other", "like", "sad", "disgust", "angry", "happy")
"""The classes of ESTC and NLPCC 2017, in the order of their ids."""

# The nearest of the six for the classes of CPED, EmpatheticDialogues, GoEmotions and MojiTalk.
_NEAREST_OF_SIX = {
    "like": "love grateful caring trusting faithful impressed admiration approval gratitude "
    "❤ ♥ 😍 😘 💕 💖 💙 💜 👍 👌 👏 🙏 💯 💪 ✨",
    "sad": "depress disappointed devastated lonely guilty ashamed disappointment grief remorse "
    "😭 😢 😔 😞 😩 😫 😣 😖 💔 😕 😪 😓",
    "disgust": "jealous contempt disapproval 😒 😑 😐 😷 🙅 👎",
    "angry": "furious annoyed annoyance 😡 😠 😤",
    "happy": "relaxed excited content proud hopeful confident amusement excitement optimism pride "
    "relief 😂 😊 ☺ 😁 😄 😌 😉 😋 😜 😎 🙌 ✌ 🎉",
}
_UNPLACED_POLARITY = {
    1: "positive positive-other anticipating prepared anticipation trust desire peaceful powerful",
    -1: "negative negative-other fear worried terrified anxious apprehensive embarrassed "
    "embarrassment nervousness",
    0: "surprise astonished non-neutral nostalgic sentimental confusion curiosity realization",
}

_SIX_OF = {word: name for name, words in _NEAREST_OF_SIX.items() for word in [name, *words.split()]}
_SIX_OF[NEUTRAL] = NEUTRAL
_POLARITY = {word: sign for sign, words in _UNPLACED_POLARITY.items() for word in words.split()}
_POLARITY |= {
    word: 0 if name == NEUTRAL else 1 if name in ("like", "happy") else -1
    for word, name in _SIX_OF.items()
}

_LIST_SEPARATOR = re.compile(r"[,;|/、，；]")


def parse_emotions(value: object) -> tuple[str, ...]:
    """Returns the emotions in a name, a list, `like, happy` or nothing, primary first."""
    if isinstance(value, str):
        return _parse_text(value)
    if isinstance(value, list | tuple):
        return combine_emotions(name for item in value for name in parse_emotions(item))
    if value is None:
        return ()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return (f"{value:g}",)
    raise UserError(f"an emotion is a name or a list of names, not {str(value)[:40]}.")


@lru_cache(maxsize=4096)
def _parse_text(text: str) -> tuple[str, ...]:
    if text.strip().lower() in ("n/a", "#n/a", "nan"):  # How spreadsheets and pandas write a gap.
        return ()
    parts = (part.strip(" []'\"") for part in _LIST_SEPARATOR.split(text))
    return combine_emotions(canonical_emotion(part) for part in parts)


def combine_emotions(names: Iterable[str]) -> tuple[str, ...]:
    """Drops blanks and repeats, and `other` in second place, where it means "nothing more"."""
    distinct = [name for name in dict.fromkeys(names) if name]
    return tuple(name for rank, name in enumerate(distinct) if rank == 0 or name != NEUTRAL)


def order_emotions(names: Iterable[str]) -> list[str]:
    """Returns the distinct names: those of the six in their order, then the rest alphabetically."""
    present = set(names)
    return [name for name in SIX if name in present] + sorted(present.difference(SIX))


def polarity(name: str) -> int:
    """Returns 1 for a pleasant emotion, -1 for an unpleasant one, and 0 for neither or unknown."""
    return _POLARITY.get(canonical_emotion(name), 0)


def nearest_of_six(name: str) -> str | None:
    """Returns the class among the six that holds `name`; none holds fear or surprise."""
    return _SIX_OF.get(name)


def is_known_emotion(name: str) -> bool:
    return name in _POLARITY
