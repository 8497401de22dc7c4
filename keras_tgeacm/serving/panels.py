"""The HTML of the chat page and its panels. Every text in it is escaped."""

from typing import Any

from keras_tgeacm.decoding.answers import Reply
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.serving.mixes import leading_emotions
from keras_tgeacm.templates import html_templates

_BARS = 7
_HUES = {"other": 255, "like": 355, "sad": 245, "disgust": 145, "angry": 28, "happy": 75}
_GOLDEN_ANGLE = 137.5  # Keeps any number of further hues apart.


class Panels:
    def __init__(self, model: Responder) -> None:
        self.emotions = model.emotions
        templates = html_templates("keras_tgeacm.serving")
        templates.filters.update(colour=self._colour, bars=_bars, leading=leading_emotions)
        self._macros: Any = templates.get_template("panels.html").make_module({"model": model})

    def page(self, server: str, emotion: str | None, strength: float) -> str:
        """The whole page, before the first message."""
        return str(self._macros.page(server, emotion, strength))

    def turn(self, reply: Reply) -> str:
        """A message and its reply."""
        return str(self._macros.turn(reply))

    def reading(self, reply: Reply) -> str:
        """The emotions perceived and chosen, and the attention weights or the matched post."""
        return str(self._macros.reading(reply))

    def alternatives(self, by_emotion: dict[str, Reply], chosen: Reply) -> str:
        """The reply under each emotion, with those of the `chosen` reply outlined."""
        return str(self._macros.alternatives(by_emotion, chosen))

    def _colour(self, emotion: str) -> str:
        hue = _HUES.get(emotion, self.emotions.index(emotion) * _GOLDEN_ANGLE % 360)
        lightness = 0.76 if emotion == "happy" else 0.64
        return f"oklch({lightness} {0.03 if emotion == 'other' else 0.16} {hue})"


def _bars(shares: dict[str, float]) -> list[tuple[str, float]]:
    """The emotions to chart: all in their own order, or the strongest if there are many."""
    if len(shares) <= _BARS:
        return list(shares.items())
    return sorted(shares.items(), key=lambda item: -item[1])[:_BARS]
