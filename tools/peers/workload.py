"""The work that every contender is given. Peers import this too, so it needs only NumPy."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

EMBEDDING_UNITS, UNITS, LAYERS = 200, 256, 2
REPLY_TOKENS = 12


class Pairs(NamedTuple):
    """A batch of ids, padded with zeros. A reply has its end token."""

    post: np.ndarray
    reply: np.ndarray


class Post(NamedTuple):
    text: str
    ids: list[int]


@dataclass(frozen=True)
class Workload:
    corpus: str
    special_ids: dict[str, int]
    """Of `pad`, `unknown`, `start` and `end`, which come before the words."""
    words: list[str]
    train: list[Pairs]
    """The batches of our own trainer, in its order. They are sorted to pad little."""
    valid: list[Pairs]
    posts: list[Post]

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(vars(self), default=np.ndarray.tolist))

    @classmethod
    def load(cls, file: Path) -> Self:
        fields = json.loads(file.read_text())
        for split in ("train", "valid"):
            fields[split] = [Pairs(*map(np.array, batch)) for batch in fields[split]]
        return cls(**fields | {"posts": [Post(*post) for post in fields["posts"]]})

    def with_first_batches(self, count: int) -> Self:
        return replace(self, train=self.train[:count])

    def renumbering(self, first_word: int, **special_ids: int) -> np.ndarray:
        """A table from our ids to those of a vocabulary with other special ids."""
        ours = sorted(self.special_ids, key=self.special_ids.__getitem__)
        words = first_word + np.arange(len(self.words))
        return np.concatenate([[special_ids[name] for name in ours], words])


def padded(posts: list[Post]) -> np.ndarray:
    width = max(len(post.ids) for post in posts)
    return np.array([post.ids + [0] * (width - len(post.ids)) for post in posts])


def after_start(reply: np.ndarray, start: int) -> np.ndarray:
    return np.pad(reply, [(0, 0), (1, 0)], constant_values=start)
