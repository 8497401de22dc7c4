"""Checks a corpus folder that may have been written or edited by hand."""

import warnings
from array import array
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from keras_tgeacm.corpus.cache import Cache
from keras_tgeacm.corpus.emotions import NEUTRAL, order_emotions
from keras_tgeacm.corpus.label_rules import LabelRules
from keras_tgeacm.corpus.splitting import comparable
from keras_tgeacm.corpus.storage import (
    DESCRIPTION_FILE,
    SPLITS,
    read_description,
    read_numbered_pairs,
)
from keras_tgeacm.errors import UserError

_ADVICE = (
    "Give each emotion its name. If this is a class of your own, list it in "
    f'{DESCRIPTION_FILE}: {{"version": 1, "emotions": [...]}}.'
)


class CorpusWarning(UserWarning):
    """A corpus can be trained on, but has rows that will mislead."""


def check_corpus(folder: Path, cache: Cache | None = None) -> list[str]:
    """Returns the corpus's emotions. Rewrites nothing.

    Refuses a bad row or label, and an empty train or valid. Warns of rows with an empty side, and
    of posts in two splits.
    """
    listed = read_description(folder).get("emotions", ())
    key = ("check", str(folder), *listed)
    found = (cache or Cache()).get(key, lambda: _findings(folder, listed))
    for message in found["warnings"]:
        warnings.warn(message, CorpusWarning, skip_file_prefixes=(str(Path(__file__).parents[1]),))
    return found["emotions"]


def _findings(folder: Path, listed: Sequence[str]) -> dict[str, list[str]]:
    """Reads each split once."""
    rules = LabelRules(trusted=listed, advice=_ADVICE)
    names, messages = set(listed), []
    posts: list[np.ndarray] = []
    for split in SPLITS if (folder / "test.jsonl").exists() else SPLITS[:2]:
        path = folder / f"{split}.jsonl"
        hashes, empty_lines = array("q"), array("q")
        for line, pair in read_numbered_pairs(path):
            for labels in (pair.post_emotion, pair.response_emotion):
                if labels:
                    rules.resolve(labels, path, line)
                    names.update(labels)
            if pair.post.strip() and pair.response.strip():
                hashes.append(hash(comparable(pair.post)))
            else:
                empty_lines.append(line)
        if not hashes and split != "test":
            raise UserError(f"{path} holds no pairs")
        if empty_lines:
            messages.append(
                f"{path}: {len(empty_lines):,} rows have an empty post or response, the first on "
                f"line {empty_lines[0]}."
            )
        posts.append(np.unique(np.asarray(hashes)))
    rules.refuse_strays()
    if shared := "; ".join(_shared_posts(zip(SPLITS, posts, strict=False))):
        messages.append(f"{folder}: {shared}. Scores on them will be too good.")
    return {"emotions": order_emotions(names) or [NEUTRAL], "warnings": messages}


def _shared_posts(posts: Iterable[tuple[str, np.ndarray]]) -> list[str]:
    return [
        f"{count:,} posts are in both {first} and {second}"
        for (first, ours), (second, theirs) in combinations(posts, 2)
        if (count := len(np.intersect1d(ours, theirs, assume_unique=True)))
    ]
