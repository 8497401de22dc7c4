"""Checks what callers ask for, and spells it as the graphs read it."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, NamedTuple

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.text.emotion_names import canonical_emotion

type Emotion = str | Mapping[str, float] | None
"""A name, a mix as `"sad=0.7,like=0.3"` or `{"sad": 0.7, "like": 0.3}`, or None to choose."""

type Emotions = Emotion | Iterable[Emotion]
"""One emotion for all posts, or one for each."""

type Contexts = Iterable[Sequence[str] | None] | None
"""For each post, the turns before it, oldest first."""

type Listener = Callable[[str], None]
"""Called after each token, in the graph's thread, with the start of a reply."""

_SEPARATORS = str.maketrans("+，:：", ",,==")
_NAME_IN_MIX = re.compile(r"(?:^|(?<=,))[^,=]*")


class Request(NamedTuple):
    post: str
    context: Sequence[str] = ()
    emotion: Emotion = None
    options: DecodingOptions | None = None
    """None takes the model's defaults."""
    listener: Listener | None = None
    """Hears the reply grow, if the model is live and the search follows one hypothesis."""


def texts(values: str | Iterable[str], kind: str) -> list[str]:
    """Returns `values` as a list by position, whatever index a pandas column has."""
    listed = [values] if isinstance(values, str) else _listed(values, f"{kind}s")
    for place, value in enumerate(listed):
        if not isinstance(value, str | bytes):
            raise UserError(f"the {kind} at position {place} is {value!r:.40}, which is not text")
    return listed


def one_each(values: Iterable[Any] | None, count: int, kind: str) -> list[Any]:
    """Returns one value for each of `count` posts, with None for those that are missing."""
    listed = [None] * count if values is None else _listed(values, kind)
    if len(listed) != count:
        raise UserError(f"{count} posts came with {len(listed)} {kind}")
    return [None if _is_missing(value) else value for value in listed]


def spelled_context(turns: Sequence[str] | None) -> str:
    """Returns the turns, one a line."""
    lines = (" ".join(turn.split()) for turn in texts(() if turns is None else turns, "turn"))
    return "\n".join(filter(None, lines))


def spelled_emotion(emotion: Emotion, emotions: Sequence[str]) -> str:
    """Returns a request with the model's own names in it. The graph reads its weights."""

    def own_name(name: str) -> str:
        for spelling in (name, canonical_emotion(name)):
            if spelling in emotions:
                return spelling
        raise UserError(unknown_name("emotion", name.strip()[:64], emotions))

    if not emotion or emotion == "auto":
        return ""
    if isinstance(emotion, Mapping):
        return ",".join(f"{own_name(str(n))}={_weight(w)}" for n, w in emotion.items())
    if not isinstance(emotion, str):
        raise UserError(f"an emotion is a name or a mix of names, not {emotion!r:.40}")
    if emotion in emotions:
        return emotion
    return _NAME_IN_MIX.sub(lambda name: own_name(name[0]), emotion.translate(_SEPARATORS))


def _weight(value: Any) -> str:
    return f"{value:.9f}" if isinstance(value, int | float) else str(value).replace(",", ";")


def _listed(values: Any, kind: str) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise UserError(f"{kind} must be a list, not {values!r:.40}")
    return list(values)


def _is_missing(value: Any) -> bool:
    """pandas writes NaN or its own NA for an empty cell."""
    is_nan = not isinstance(value, Sized) and str(value) in (str(math.nan), "<NA>")
    return value is None or is_nan
