"""Recall, 1 of 10: how often a ranker puts a conversation's own reply first among ten."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from keras_tgeacm.corpus.pairs import Pair

BLOCK = 10

_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"  # Kana and Chinese characters.
_TERM = re.compile(rf"(?:(?!{_UNSPACED})\w)+|\S")
_CHARACTER_PAIR = re.compile(f"(?=({_UNSPACED}{{2}}))")


class Ranker(Protocol):
    def rank(
        self,
        posts: Sequence[str],
        candidates: Sequence[Sequence[str]],
        context: Sequence[Sequence[str]] | None = None,
    ) -> Sequence[np.ndarray]:
        """Returns one number for each of a post's candidate replies. Higher fits better."""


def recall_1_of_10(ranker: Ranker, pairs: Iterable[Pair]) -> float | None:
    """Returns the mean credit. Chance is 0.1; None means fewer than ten conversations."""
    credits = recall_credits(ranker, list(pairs))
    return float(np.mean(list(credits.values()))) if credits else None


def recall_credits(ranker: Ranker, pairs: Sequence[Pair]) -> dict[int, float]:
    """Returns, by the index of each ranked pair, 1 if its own reply won. Ties share the 1."""
    blocks = blocks_of_ten(pairs)
    if not blocks:
        return {}
    rows = list(chain.from_iterable(blocks))
    ranked = ranker.rank(
        [pairs[row].post for row in rows],
        [[pairs[row].response for row in block] for block in blocks for _ in block],
        context=[list(pairs[row].context) for row in rows],
    )
    scores = np.nan_to_num(np.array(ranked, float), nan=-np.inf).reshape(-1, BLOCK, BLOCK)
    winners = scores == scores.max(axis=2, keepdims=True)
    credits = np.diagonal(winners, axis1=1, axis2=2) / winners.sum(axis=2)
    return dict(zip(rows, credits.ravel().tolist(), strict=True))


def blocks_of_ten(pairs: Sequence[Pair]) -> list[list[int]]:
    """Shuffles the pairs' indices with a fixed seed, and deals them into full blocks.

    Pairs whose posts or contexts share a turn are one conversation, and never share a block.
    A stock turn, such as a greeting in over a tenth of the contexts, does not count.
    """
    counts = Counter(turn for pair in pairs for turn in set(pair.context))
    stock = {turn for turn, count in counts.items() if count > max(BLOCK, len(pairs) / BLOCK)}
    blocks: list[list[int]] = [[]]
    first_open = 0
    next_block: dict[str, int] = {}
    for row in np.random.default_rng(0).permutation(len(pairs)).tolist():
        turns = (set(pairs[row].context) - stock) | {pairs[row].post}
        place = max(first_open, *(next_block.get(turn, 0) for turn in turns))
        while len(blocks[place]) == BLOCK:
            place += 1
        blocks[place].append(row)
        next_block |= dict.fromkeys(turns, place + 1)
        if blocks[-1]:
            blocks.append([])
        while len(blocks[first_open]) == BLOCK:
            first_open += 1
    return [block for block in blocks if len(block) == BLOCK]


class WordOverlap:
    """Ranks replies by the cosine between their TF-IDF words and the conversation's.

    It needs no training, so it is the baseline that a model has to beat. Document frequencies
    come from the distinct texts of one call.
    """

    def __init__(self, context_turns: int = 0) -> None:
        self.context_turns = context_turns

    def rank(
        self,
        posts: Sequence[str],
        candidates: Sequence[Sequence[str]],
        context: Sequence[Sequence[str]] | None = None,
    ) -> list[np.ndarray]:
        from sklearn.feature_extraction.text import TfidfVectorizer

        prompts = list(posts)
        if context is not None and self.context_turns:
            prompts = [
                "\n".join([*list(turns)[-self.context_turns :], post])
                for post, turns in zip(prompts, context, strict=True)
            ]
        texts = list(dict.fromkeys(chain(prompts, *candidates)))
        words = list(map(_terms, texts))
        if not any(words):
            return [np.zeros(len(replies)) for replies in candidates]
        vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(words)
        row_of = {text: row for row, text in enumerate(texts)}
        counts = [len(replies) for replies in candidates]
        asking = vectors[np.repeat([row_of[prompt] for prompt in prompts], counts)]
        answering = vectors[[row_of[reply] for reply in chain(*candidates)]]
        cosines = np.asarray(asking.multiply(answering).sum(axis=1)).ravel()
        return np.split(cosines, np.cumsum(counts)[:-1])


def _terms(text: str) -> list[str]:
    """Returns words and marks. Unspaced scripts give their characters and pairs of them."""
    return _TERM.findall(text.lower()) + _CHARACTER_PAIR.findall(text)
