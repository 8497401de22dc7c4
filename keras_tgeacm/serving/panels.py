"""The HTML of the chat page's panels. Every text in it is escaped."""

from typing import Any

from keras_tgeacm.decoding.responder import Reply, Responder
from keras_tgeacm.templates import html_templates

_BARS = 7
_HUES = {"other": 255, "like": 355, "sad": 245, "disgust": 145, "angry": 28, "happy": 75}
_GOLDEN_ANGLE = 137.5  # Keeps any number of further hues apart.


class Panels:
    def __init__(self, model: Responder) -> None:
        self.emotions = model.emotions
        templates = html_templates("keras_tgeacm.serving")
        templates.filters.update(colour=self._colour, bars=_bars)
        template = templates.get_template("panels.html")
        self._macros: Any = template.make_module({"takes_emotion": model.takes_emotion})

    def header(self) -> str:
        return str(self._macros.header())

    def conversation(self, turns: list[Reply]) -> str:
        return str(self._macros.conversation(turns))

    def reading(self, reply: Reply | None) -> str:
        """The emotions perceived and chosen, and the words that attention weighed."""
        return str(self._macros.reading(reply, dict.fromkeys(self.emotions, 0.0)))

    def alternatives(self, by_emotion: dict[str, Reply], chosen: Reply | None) -> str:
        return str(self._macros.alternatives(by_emotion, chosen))

    def _colour(self, emotion: str) -> str:
        hue = _HUES.get(emotion, self.emotions.index(emotion) * _GOLDEN_ANGLE % 360)
        lightness = 0.76 if emotion == "happy" else 0.64
        return f"oklch({lightness} {0.03 if emotion == 'other' else 0.16} {hue})"


def _bars(shares: dict[str, float]) -> list[tuple[str, float]]:
    """A few emotions keep their order, so that bars stay in place. Of many, the first show."""
    if len(shares) <= _BARS:
        return list(shares.items())
    return sorted(shares.items(), key=lambda item: -item[1])[:_BARS]
