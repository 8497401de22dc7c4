"""The pairs that systems are tested on, grouped by conversation."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import SPLITS, read_pairs
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.evaluation.statistic import Items
from keras_tgeacm.text.files import FilePath

BALANCED_PAIRS = 200
"""For each emotion, as in the article."""


class Conversation(NamedTuple):
    """What a system replies to: a post, and the turns before it."""

    post: str
    context: tuple[str, ...] = ()

    @classmethod
    def of(cls, pair: Pair) -> Conversation:
        return cls(pair.post, tuple(pair.context))


Request = tuple[Conversation, str | None]
"""A conversation, and the emotion asked for. None leaves the choice to the system."""


class HasSplits(Protocol):
    def pairs(self, split: str) -> Iterable[Pair]: ...


Data = FilePath | HasSplits | Iterable[Pair]
"""A file of pairs, a corpus or its folder, or the pairs themselves."""


class Cases:
    """Test pairs. Those with the same post and context are one case with several references."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self.pairs = list(pairs)
        self.references: dict[Conversation, list[str]] = {}
        for pair in self.pairs:
            self.references.setdefault(Conversation.of(pair), []).append(pair.response)
        self.conversations = list(self.references)
        self._row_of = {each: row for row, each in enumerate(self.conversations)}

    def items(self, conversations: Iterable[Conversation]) -> Items:
        """Returns one item to measure for each of `conversations`, which may repeat."""
        return Items([self._row_of[each] for each in conversations], len(self.conversations))

    def reference_requests(
        self, emotions: Sequence[str] | None = None
    ) -> list[tuple[Conversation, str]]:
        """Pairs each conversation with its references' emotions, or those among `emotions`."""
        labelled = (pair for pair in self.pairs if pair.response_emotion)
        requests = dict.fromkeys((Conversation.of(p), p.response_emotion[0]) for p in labelled)
        return [request for request in requests if emotions is None or request[1] in emotions]

    def balanced(self) -> Cases:
        """Keeps 200 pairs of each reply emotion but neutral, or as many as the rarest has."""
        places = defaultdict(list)
        for place, pair in enumerate(self.pairs):
            if pair.response_emotion and pair.response_emotion[0] != NEUTRAL:
                places[pair.response_emotion[0]].append(place)
        size = min([BALANCED_PAIRS, *map(len, places.values())])
        chosen = sorted(place for group in places.values() for place in group[:size])
        return Cases(self.pairs[place] for place in chosen)


def load_cases(
    data: Data, split: str = "test", limit: int | None = None, balanced: bool = False
) -> Cases:
    """Reads the first `limit` pairs of a file or a corpus's `split`, or their balanced slice."""
    if split not in SPLITS:
        raise UserError(unknown_name("split", split, SPLITS))
    if limit is not None and limit < 1:
        raise UserError(f"limit must be 1 or more, not {limit}.")
    source: object = "the data"
    if isinstance(data, str | os.PathLike):
        source = path = Path(data) / f"{split}.jsonl" if Path(data).is_dir() else Path(data)
        pairs: Iterable[Pair] = read_pairs(path)
    else:
        pairs = data.pairs(split) if hasattr(data, "pairs") else data
    cases = Cases(islice(pairs, limit))
    if not cases.pairs:
        raise UserError(f"{source} holds no pairs to test on.")
    if balanced:
        cases = cases.balanced()
        if not cases.pairs:
            raise UserError(f"{source} has no balanced slice: no reply has an emotion.")
    return cases
