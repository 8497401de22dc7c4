"""Decides each row's split from hashes of its text, so that millions of rows take little memory."""

import struct
from array import array
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from keras_tgeacm.corpus.storage import SPLITS
from keras_tgeacm.errors import UserError

TRAIN, VALID, TEST, DUPLICATE, ALSO_HELD_OUT, ALSO_IN_TRAIN = range(6)
DROP_REASONS = {
    DUPLICATE: "duplicate",
    ALSO_HELD_OUT: "also in valid or test",
    ALSO_IN_TRAIN: "also in train",
}

DEFAULT_HELD_OUT_SHARE = 0.05
DEFAULT_MOST_HELD_OUT = 5_000

_CODE_OF_SPLIT = {None: TRAIN} | {name: code for code, name in enumerate(SPLITS)}
_HASHES = np.dtype([("conversation", "<u4", 3), ("post", "<i8"), ("row", "<i8")])
_pack_two = struct.Struct("<qq").pack
_pack_three = struct.Struct("<III").pack


def comparable(text: str) -> str:
    """Returns `text` without case or spaces, which do not make it another text."""
    return text.lower().replace(" ", "")


def conversation_keys(turns: Sequence[str], whole: bool) -> bytes:
    """Returns hashes of three ever longer openings, of which the first usually tells it apart.

    Args:
        whole: these are all its turns. Otherwise other rows may share no more than the first.
    """
    if whole:
        turns = ["\n".join(part) for part in (turns[:3], turns[3:6], turns[6:])]
    first = crc32(comparable(turns[0]).encode(errors="ignore"))
    second = crc32("".join(turns[1:2]).encode(errors="ignore"), first)
    return _pack_three(first, second, crc32("".join(turns[2:3]).encode(errors="ignore"), second))


class Splitter:
    """Collects every row, then keeps each conversation and each post within one split."""

    def __init__(self) -> None:
        self._hashes = bytearray()
        self.origins = array("b")
        """The split that each row's file gave it; train if none."""

    def add(
        self, conversation: bytes, texts: Sequence[str], context: Sequence[str], split: str | None
    ) -> None:
        # These two are only compared within this run, so Python's own hash will do.
        post = hash(comparable(texts[0]))
        self._hashes += conversation + _pack_two(
            post, hash((post, comparable(texts[-1]), *context))
        )
        self.origins.append(_CODE_OF_SPLIT[split])

    def assign(
        self, held_out: float | None, seed: int, official: bool = False
    ) -> tuple[np.ndarray, list[str]]:
        """Returns each row's split or reason to go, and the held-out splits that the files had.

        Args:
            held_out: the size of valid and of test, where the files have none: a share of the
                rows if under 1, or else their number.
            official: remove nothing from the files' own splits.
        """
        hashes = np.frombuffer(self._hashes, _HASHES)
        fates = np.array(self.origins, np.int8)
        if not np.any(fates == TRAIN):  # A lone dev.csv is the whole corpus.
            fates[:] = TRAIN
        published = [split for split in (VALID, TEST) if np.any(fates == split)]
        if official and not published:
            raise UserError("--official-splits needs files named train, and valid or test.")
        # Training cannot do without valid.
        drawn = [
            split for split in ((VALID,) if official else (TEST, VALID)) if split not in published
        ]
        if drawn and (size := _held_out_size(held_out, len(fates))):
            conversations = _conversations(hashes["conversation"], size)
            countable = ~_crowded(hashes["post"], size)
            for split in drawn:
                free = fates == TRAIN
                chosen = _first_conversations(conversations[free & countable], size, seed)
                fates[free & np.isin(conversations, chosen)] = split
        if not official:
            _separate_posts(hashes["post"], fates, drawn)
            kept = np.flatnonzero(fates <= TEST)
            _, firsts = np.unique(hashes["row"][kept], return_index=True)
            fates[np.delete(kept, firsts)] = DUPLICATE
        return fates, [SPLITS[split] for split in published]


def _held_out_size(held_out: float | None, rows: int) -> int:
    if held_out is None:
        return max(1, min(round(DEFAULT_HELD_OUT_SHARE * rows), DEFAULT_MOST_HELD_OUT))
    return int(np.ceil(held_out * rows if held_out < 1 else held_out))


def _crowded(keys: np.ndarray, size: int) -> np.ndarray:
    """Marks rows whose key has over a quarter of all rows, as a stock greeting may."""
    names, counts = np.unique(keys, return_counts=True)
    return np.isin(keys, names[counts > max(len(keys) / 4, size, 4)])


def _conversations(keys: np.ndarray, size: int) -> np.ndarray:
    """Names each row's conversation by the shortest opening that is not a stock greeting."""
    names = keys[:, 0].copy()
    for longer in keys.T[1:]:
        np.copyto(names, longer, where=_crowded(names, size))
    return names


def _first_conversations(conversations: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Returns conversations of about `size` rows, and leaves at least half for training.

    They are the first in the order of a seeded hash, so new rows move only those at the edge.
    """
    names, lengths = np.unique(conversations, return_counts=True)
    # One post with thousands of replies must not become the whole test set.
    order = np.lexsort((_scrambled(names, seed), lengths > size))
    ends = np.cumsum(lengths[order])
    return names[order[(ends - lengths[order] < size) & (2 * ends <= lengths.sum())]]


def _scrambled(keys: np.ndarray, seed: int) -> np.ndarray:
    """Returns the SplitMix64 hash of each key under `seed`."""
    mixed = keys.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> shift)) * np.uint64(factor)
    return mixed ^ (mixed >> 31)


def _separate_posts(posts: np.ndarray, fates: np.ndarray, drawn: list[int]) -> None:
    """Leaves each post in one split: test before valid before train.

    A split that we drew gives up the posts that recur in train, or no bot would learn "hello".
    """
    for split in (TEST, VALID):
        held = fates == split
        if split in drawn:
            shared = posts[(fates == TRAIN) & np.isin(posts, posts[held])]
            names, counts = np.unique(shared, return_counts=True)
            everyday = held & np.isin(posts, names[counts > 1])
            if everyday.sum() < held.sum():
                fates[everyday] = ALSO_IN_TRAIN
        fates[(fates < split) & np.isin(posts, posts[fates == split])] = ALSO_HELD_OUT
