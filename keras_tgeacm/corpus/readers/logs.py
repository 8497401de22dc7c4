"""Cuts a log of messages into conversations."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from keras_tgeacm.corpus.readers.records import Record, Turn
from keras_tgeacm.corpus.readers.timestamps import parse_times

LONGEST_SILENCE = 6 * 60 * 60

# Instructions and tool calls, which a transcript lists among the turns.
NOT_SPEAKERS = frozenset(
    ["system", "developer", "tool", "function", "observation", "ipython"]
    + [f"{tool}_{step}" for tool in ("tool", "function") for step in ("call", "response", "result")]
)

_TURNS_IN_A_STRETCH = 50


class Message(NamedTuple):
    turn: Turn
    time: str = ""
    chat: str = ""
    """Tells apart the chats or dialogues that one log interleaves."""
    position: str = ""
    split: str | None = None


def conversations(messages: Iterable[Message], *, whole: bool = False) -> Iterator[Record]:
    """Gathers each chat's messages in order, and ends a conversation at a long silence.

    Args:
        whole: each chat is one dialogue. Otherwise a conversation that is over a tenth of the
            log is cut into stretches, so that some of it can be held out.
    """
    kept = [message for message in messages if message.turn.speaker.lower() not in NOT_SPEAKERS]
    times = parse_times([message.time for message in kept])
    for dialogue in _dialogues(kept):
        split = kept[dialogue[0]].split
        for part in _between_silences(_in_order(dialogue, kept, times), times):
            turns = [kept[index].turn for index in part]
            parts = [turns] if whole or 10 * len(turns) <= len(kept) else _stretches(turns)
            yield from (Record(part, split=split) for part in parts)


def _dialogues(messages: list[Message]) -> list[list[int]]:
    """Groups by chat. Where the numbering of turns starts again, an id has been used twice."""
    dialogues: list[list[int]] = []
    current: dict[tuple[str | None, str], list[int]] = {}
    for index, (_, _, chat, position, split) in enumerate(messages):
        dialogue = current.get((split, chat))
        if not dialogue or (
            position
            and position == messages[dialogue[0]].position != messages[dialogue[-1]].position
        ):
            dialogues.append(dialogue := [])
            current[split, chat] = dialogue
        dialogue.append(index)
    return dialogues


def _in_order(dialogue: list[int], messages: list[Message], times: list[float | None]) -> list[int]:
    positions = {messages[index].position for index in dialogue}
    if len(positions) == len(dialogue) and all(map(str.isdecimal, positions)):
        return sorted(dialogue, key=lambda index: messages[index].position.zfill(20))
    known = {index: time for index in dialogue if (time := times[index]) is not None}
    if len(known) < len(dialogue):
        return dialogue
    steps = [later - earlier for earlier, later in pairwise(known.values())]
    newest_first = sum(step < 0 for step in steps) > sum(step > 0 for step in steps)
    return sorted(dialogue[::-1] if newest_first else dialogue, key=known.__getitem__)


def _between_silences(dialogue: list[int], times: list[float | None]) -> Iterator[list[int]]:
    start, last = 0, None
    for place, index in enumerate(dialogue):
        if (time := times[index]) is not None:
            if last is not None and abs(time - last) > LONGEST_SILENCE:
                yield dialogue[start:place]
                start = place
            last = time
    yield dialogue[start:]


def _stretches(turns: list[Turn]) -> Iterator[list[Turn]]:
    """Each starts with the last speaker's turn of the one before, so that no pair is lost."""
    start = last_change = 0
    for index in range(1, len(turns)):
        if turns[index].speaker != turns[index - 1].speaker:
            if last_change - start >= _TURNS_IN_A_STRETCH:
                yield turns[start:index]
                start = last_change
            last_change = index
    yield turns[start:]
