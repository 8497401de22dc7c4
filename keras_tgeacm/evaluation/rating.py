"""Sets up a blind rating: shuffled sheets for the raters, and a key that is kept apart."""

import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import pydantic

from keras_tgeacm.atomic import atomic_path, require_unused, write_json, write_text
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.cases import Cases, Conversation, Data, load_cases
from keras_tgeacm.evaluation.protocols import protocol_named
from keras_tgeacm.evaluation.sheets import Item, instructions, write_sheet
from keras_tgeacm.evaluation.systems import ModelReplies, WrittenReplies, opened
from keras_tgeacm.formats import Format, Record
from keras_tgeacm.text.files import FilePath, require_file

KEY_FILE, SHEETS_FOLDER = "key.json", "sheets"
MOST_RATERS = 100
REFERENCE = "reference"
"""The name that the real replies go by."""


def _add_protocol_and_context(key: Record) -> Record:
    return key | {"version": 2, "protocol": "paper", "contexts": [[] for _ in key["posts"]]}


KEY_FORMAT = Format(_add_protocol_and_context)


class Key(pydantic.BaseModel):
    """Which system wrote which item."""

    version: int = KEY_FORMAT.version
    protocol: str
    posts: list[str]
    contexts: list[list[str]]
    """The turns that raters see before each post."""
    systems: dict[str, list[str]]
    """For each system, the item that holds its reply to each post."""
    replies: dict[str, str]
    """The text of each item."""
    matchups: dict[str, tuple[str, str]] = {}
    """For each row of an A/B sheet, the items that are shown as A and as B."""

    @property
    def rows(self) -> Mapping[str, Any]:
        """The rows of a sheet, by name."""
        return self.matchups or self.replies

    def items_at(self, place: int) -> list[str]:
        """Returns the distinct items that reply to one post."""
        return sorted({items[place] for items in self.systems.values()})


def write_study(
    systems: Mapping[str, Responder | FilePath],
    data: Data,
    out: FilePath,
    *,
    protocol: str = "paper",
    raters: int = 3,
    posts: int = 200,
    turns: int = 3,
    seed: int = 0,
    split: str = "test",
    decoding: Mapping[str, Any] | None = None,
) -> Key:
    """Writes `out/sheets/rater-N.csv`, `.xlsx` and `.txt`, and `out/key.json`.

    Args:
        systems: by name, a model, its path, or a file with one reply a line.
        protocol: `paper`, `sensible`, `likert` or `ab`.
        posts: how many distinct conversations to draw from the data, at most.
        turns: how many turns before each post the raters see. The models get all of them.
        seed: decides the draw and every shuffle.
    """
    rules = protocol_named(protocol)
    if not systems or posts < 1 or turns < 0 or not 1 <= raters <= MOST_RATERS:
        raise UserError(
            f"a rating needs a system, 1 or more posts, 0 or more turns and 1 to {MOST_RATERS} "
            "raters."
        )
    if rules.with_reference and REFERENCE in systems:
        raise UserError(f"{REFERENCE!r} names the real replies. Rename yours as NAME=PATH.")
    require_unused(out)
    for system in systems.values():
        if not isinstance(system, Responder) and not Path(system).is_dir():
            require_file(system)
    cases, shuffler = load_cases(data, split), random.Random(seed)
    drawn = shuffler.sample(cases.conversations, min(posts, len(cases.conversations)))
    replies = {name: _replies(each, cases, drawn, decoding or {}) for name, each in systems.items()}
    if rules.with_reference:
        replies[REFERENCE] = [cases.references[each][0] for each in drawn]
    key = _key(protocol, drawn, turns, replies)
    if rules.paired:
        key.matchups = _matchups(key, shuffler)
    sheets = [_shuffled_items(key, shuffler) for _ in range(raters)]
    with atomic_path(out) as folder:
        write_json(folder / KEY_FILE, key.model_dump())
        write_text(folder / SHEETS_FOLDER / "instructions.txt", instructions(rules, sheets[0]))
        for rater, items in enumerate(sheets, 1):
            write_sheet(folder / SHEETS_FOLDER / f"rater-{rater}", rules, items)
    return key


def read_key(study: FilePath) -> Key:
    """Reads the key from the folder of a rating, or from the key file itself."""
    path = Path(study) / KEY_FILE if Path(study).is_dir() else Path(study)
    require_file(path)
    try:
        record = json.loads(path.read_bytes())
        return Key.model_validate(KEY_FORMAT.upgraded(record, record["version"], path))
    except UserError:
        raise
    except ValueError, KeyError, TypeError:
        raise UserError(f"{path} is not a key that `tgeacm rate write` wrote.") from None


def is_model(path: FilePath) -> bool:
    return Path(path).is_dir() or Path(path).suffix.lower() == ".keras"


def matchup_name(first: str, second: str) -> str:
    """Names the A/B row of two items, in either order."""
    return _item_name(*sorted([first, second]))


def _replies(
    system: Responder | FilePath,
    cases: Cases,
    drawn: Sequence[Conversation],
    decoding: Mapping[str, Any],
) -> list[str]:
    requests = [(each, None) for each in drawn]
    if isinstance(system, Responder) or is_model(system):
        return ModelReplies(opened(system), **decoding).texts(requests)
    return WrittenReplies(system, cases, cases).texts(requests)


def _key(
    protocol: str, drawn: Sequence[Conversation], turns: int, replies: Mapping[str, list[str]]
) -> Key:
    contexts = [list(each.context[-turns:] if turns else ()) for each in drawn]
    posts = [each.post for each in drawn]
    key = Key(protocol=protocol, posts=posts, contexts=contexts, systems={}, replies={})
    for name, texts in replies.items():
        key.systems[name] = list(map(_item_name, drawn, texts, strict=True))
        key.replies.update(zip(key.systems[name], texts, strict=True))
    return key


def _item_name(*content: object) -> str:
    """Hashes the content, so equal replies are one item. The letter keeps the cell text."""
    return "R" + hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10].upper()


def _matchups(key: Key, shuffler: random.Random) -> dict[str, tuple[str, str]]:
    """Pairs every two different replies to a post, and draws which of them is A."""
    matchups = {
        matchup_name(first, second): shuffler.choice([(first, second), (second, first)])
        for place in range(len(key.posts))
        for first, second in combinations(key.items_at(place), 2)
    }
    if not matchups:
        raise UserError("an A/B rating needs two systems whose replies differ.")
    return matchups


def _shuffled_items(key: Key, shuffler: random.Random) -> list[Item]:
    """Returns the posts in random order, each with its rows together and in random order."""
    items = []
    for place in shuffler.sample(range(len(key.posts)), len(key.posts)):
        names = key.items_at(place)
        if key.matchups:
            names = [matchup_name(*two) for two in combinations(names, 2)]
        shuffler.shuffle(names)
        conversation = Conversation(key.posts[place], tuple(key.contexts[place]))
        for name in names:
            texts = tuple(key.replies[each] for each in key.matchups.get(name, [name]))
            items.append(Item(name, conversation, texts))
    return items
