"""What raters are asked, under each rating protocol."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from keras_tgeacm.errors import UserError, unknown_name

type Marks = dict[str, np.ndarray]
"""By score, `[conversations, raters]`."""

_BINARY = {"0": 0, "1": 1}


class Protocol(NamedTuple):
    instructions: str
    aspects: tuple[str, ...]
    """The columns that a rater fills in."""
    scale: Mapping[str, int]
    """What a rater may enter, and its value."""
    derive: Callable[[Marks], Marks] = dict
    """Turns the marks of the aspects into the scores that are reported."""
    with_reference: bool = False
    """Whether the real reply is rated among the systems' replies."""
    paired: bool = False
    """Whether a row holds two replies to choose between."""

    @property
    def choices(self) -> str:
        *most, last = self.scale
        return f"{', '.join(most)} or {last}"


def _with_quality(marks: Marks) -> Marks:
    """Adds the TG-EACM article's Eq. 37."""
    return marks | {"quality": marks["semantic"] & marks["emotion"]}


def _with_ssa(marks: Marks) -> Marks:
    """Adds Adiwardana et al.'s average. Only a sensible reply counts as specific."""
    sensible, specific = marks["sensible"], marks["sensible"] & marks["specific"]
    return {"sensible": sensible, "specific": specific, "ssa": (sensible + specific) / 2}


PROTOCOLS = {
    "paper": Protocol(
        """\
Give every reply two scores, each 0 or 1.
semantic: 1 if it is a fitting reply to the post; 0 if it is hard to follow or beside the point.
emotion: 0 if its emotion plainly clashes with the post's, such as joy at bad news; otherwise 1.
Judge the two apart, and work alone.""",
        ("semantic", "emotion"),
        _BINARY,
        _with_quality,
    ),
    "sensible": Protocol(
        """\
Give every reply two scores, each 0 or 1. Judge it alone, not against the other replies.
sensible: 1 if it reads naturally and someone might really answer the post this way; 0 if it is \
broken, beside the point, makes no sense or goes against what was said.
specific: 1 if it is sensible and belongs to this very conversation; 0 if it could answer many \
other posts, only says the post again, or is not sensible.""",
        ("sensible", "specific"),
        _BINARY,
        _with_ssa,
        with_reference=True,
    ),
    "likert": Protocol(
        """\
Give every reply three scores, from 1 (not at all) through 3 (somewhat) to 5 (very much).
empathy: does it show that it understands how the writer of the post feels?
relevance: does it fit the conversation, and stay on its topic?
fluency: is its language correct and easy to follow?""",
        ("empathy", "relevance", "fluency"),
        {str(mark): mark for mark in range(1, 6)},
        with_reference=True,
    ),
    "ab": Protocol(
        """\
Every item has two replies to one post, in random order.
better: A or B, for the reply that you would rather get; tie if you cannot choose.""",
        ("better",),
        {"A": 1, "B": -1, "tie": 0},
        paired=True,
    ),
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise UserError(unknown_name("protocol", name, PROTOCOLS))
    return PROTOCOLS[name]
