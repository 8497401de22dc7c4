"""Writes the starter corpus from the topics in tools/starter/.

Usage: python -m tools.starter_corpus

A topic has `posts` with one `feeling`, and replies under the names of their emotions. `|` separates
texts, and `(a/b/)` in a post is a choice of words. `after` gives the turns that must come before.
The first emotion is the fitting one: it gets the most rows, so that a model learns to choose it.
"""

import itertools
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from keras_tgeacm.atomic import write_text

TOPICS = Path(__file__).with_name("starter")
CORPUS = Path(__file__).parents[1] / "keras_tgeacm" / "corpus" / "starter"

_CHOICE = re.compile(r"\(([^()]*)\)")
_COMMONEST, _MORE_ROWS = 3, 5  # A topic's first posts get every reply, and more rows.
_ALWAYS_TRAINED = 8
_HELD_OUT_SHARE = 0.03  # Of the other posts, for validation and again for test.
_SHORT_BYTES = 9  # Short posts are typed most often, and so get more rows.
_FILLER_SHARE = 0.15
_FILLERS = {
    "english": ["well, ", "so ", "honestly, ", "you know, ", "um, ", "actually ", "by the way, "],
    "chinese": ["那个，", "说实话，", "其实", "话说", "对了，", "你知道吗，", "跟你说，"],
}
_CONTEXT_SHARE = 0.45
_OTHER_LANGUAGE_SHARE = 0.15

type Row = dict[str, Any]


def wordings(pattern: str, chance: random.Random) -> list[str]:
    """The fewest wordings of a post in which each of its choices occurs."""
    parts = [part.split("/") for part in _CHOICE.split(pattern)]
    count = max(map(len, parts))
    columns = [chance.sample((part * count)[:count], count) for part in parts]
    return [" ".join("".join(words).split()) for words in zip(*columns, strict=True)]


def topic_rows(topic: dict[str, str]) -> Iterator[tuple[str, Row]]:
    """Yields a topic's rows, each with its split."""
    chance = random.Random(topic["posts"])
    texts = {key: value.split(" | ") for key, value in topic.items()}
    patterns, (feeling,), after = texts.pop("posts"), texts.pop("feeling"), texts.pop("after", None)
    replies = [(emotion, reply) for emotion, group in texts.items() for reply in group]
    fitting = [reply for reply in replies if reply[0] == replies[0][0]]
    others = itertools.cycle(reply for reply in replies if reply not in fitting)
    posts = dict.fromkeys(post for pattern in patterns for post in wordings(pattern, chance))
    for place, post in enumerate(posts):
        is_short = len(post.encode()) <= _SHORT_BYTES
        split = "train"
        if place >= _ALWAYS_TRAINED and not is_short and chance.random() < 2 * _HELD_OUT_SHARE:
            split = chance.choice(["valid", "test"])
        if len(posts) == 1:
            chosen = replies
        elif place < _COMMONEST:
            chosen = replies + fitting[:1] * _MORE_ROWS
        elif is_short or place % 3 == 0:
            chosen = [*fitting, *itertools.islice(others, 1 if is_short else 2)]
        else:
            chosen = fitting[:1]
        for emotion, reply in chosen:
            typed = post if split != "train" or len(posts) == 1 else _as_typed(post, chance)
            row: Row = {"post": typed, "response": reply}
            row |= {"post_emotion": feeling, "response_emotion": emotion}
            yield split, row | ({"context": after} if after else {})


def corpus_files() -> dict[str, str]:
    """The text of each split's file, by its name."""
    files = sorted(TOPICS.glob("*.yaml"))
    topics = [each for file in files for each in yaml.load(file.read_bytes(), yaml.BaseLoader)]
    rows = [row for topic in topics for row in topic_rows(topic)]
    trained = [row for split, row in rows if split == "train"]
    _add_unrelated_context([row for _, row in rows], trained)
    seen = {_bare(row["post"]) for row in trained}
    lines: dict[str, list[str]] = {"train": [], "valid": [], "test": []}
    for split, row in rows:
        if split == "train" or _bare(row["post"]) not in seen:
            lines[split].append(json.dumps(row, ensure_ascii=False) + "\n")
    return {f"{split}.jsonl": "".join(dict.fromkeys(each)) for split, each in lines.items()}


def _as_typed(post: str, chance: random.Random) -> str:
    """People open with filler words, leave out question marks, and add other marks."""
    if len(post.encode()) > _SHORT_BYTES and chance.random() < _FILLER_SHARE:
        post = chance.choice(_FILLERS["english" if post.isascii() else "chinese"]) + post
    if chance.random() < 0.65:
        return post
    if post[-1] in "?？":
        return post[:-1]
    return post + chance.choice(["!", ".", "!", "..."] if post.isascii() else "！。！~")


def _add_unrelated_context(rows: list[Row], earlier: list[Row]) -> None:
    """People change the subject, and a model that never saw that answers the turn before."""
    by_language = [[row for row in earlier if row["response"].isascii() == is_] for is_ in (0, 1)]
    repeats = Counter[str]()
    for row in rows:
        repeats[pair := row["post"] + row["response"]] += 1
        chance = random.Random(f"{pair}{repeats[pair]}")
        if "context" not in row and chance.random() < _CONTEXT_SHARE:
            switches = chance.random() < _OTHER_LANGUAGE_SHARE
            before = chance.choice(by_language[row["response"].isascii() != switches])
            row["context"] = [before["post"], before["response"]]


def _bare(post: str) -> str:
    return post.rstrip("?？!！.。~")


if __name__ == "__main__":
    for name, text in corpus_files().items():
        write_text(CORPUS / name, text)
        print(f"{name}: {text.count('\n')} rows")
