"""Compares a retrieval model with BM25, sentence-transformers with FAISS, and ChatterBot.

Usage: python -m tools.benchmark_retrieval MODEL DATA PEERS_PYTHON [--rows N]

PEERS_PYTHON belongs to an environment with bm25s, sentence-transformers, faiss-cpu and chatterbot.
Each system runs in a process of its own. Speed is by CPU time, on the first 100 conversations.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.evaluation.recall import recall_1_of_10
from tools.markdown import print_table

type Texts = Sequence[str]


def _joined(posts: Texts, contexts: Sequence[Texts]) -> list[str]:
    """Newest turn first, so that a peer's length limit drops the oldest."""
    return [" ".join([post, *turns[::-1]]) for post, turns in zip(posts, contexts, strict=True)]


class Ours:
    def __init__(self, model: str, stored: list[Pair]) -> None:
        from keras_tgeacm.runtime import import_tensorflow_quietly

        import_tensorflow_quietly()
        from keras_tgeacm import load_model

        loaded = load_model(model)
        self.rank, self.reply = loaded.rank, loaded.reply


class BM25:
    """Over words, or characters and their pairs. The conversation is the query."""

    def __init__(self, model: str, stored: list[Pair]) -> None:
        self.index = self._indexed([pair.response for pair in stored])

    def reply(self, posts: Texts, context: Sequence[Texts]) -> Any:
        queries = list(map(self._terms, _joined(posts, context)))
        return self.index.retrieve(queries, k=1, show_progress=False)

    def rank(self, posts: Texts, candidates: Sequence[Texts], context: Any = None) -> list[Any]:
        numbers = {text: n for n, text in enumerate(dict.fromkeys(itertools.chain(*candidates)))}
        index = self._indexed(list(numbers))
        return [
            index.get_scores(self._terms(query))[[numbers[text] for text in texts]]
            for query, texts in zip(_joined(posts, context), candidates, strict=True)
        ]

    def _indexed(self, texts: Texts) -> Any:
        import bm25s

        index = bm25s.BM25()
        index.index(list(map(self._terms, texts)), show_progress=False)
        return index

    def _terms(self, text: str) -> list[str]:
        units = re.findall(r"[a-z0-9']+|\S", text.lower())
        return units + list(map(" ".join, itertools.pairwise(units)))


class Sentences:
    """Multilingual MiniLM. Random vectors fill the index: exact search is as fast on any."""

    def __init__(self, model: str, stored: list[Pair]) -> None:
        import faiss
        from sentence_transformers import SentenceTransformer

        name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        self.model, self.index = SentenceTransformer(name), faiss.IndexFlatIP(384)
        self.index.add(np.random.default_rng(0).random((len(stored), 384), np.float32))

    def reply(self, posts: Texts, context: Sequence[Texts]) -> Any:
        return self.index.search(self._vectors(_joined(posts, context)), 1)

    def rank(self, posts: Texts, candidates: Sequence[Texts], context: Any = None) -> list[Any]:
        texts = list(dict.fromkeys(itertools.chain(*candidates)))
        vectors = dict(zip(texts, self._vectors(texts), strict=True))
        queries = zip(self._vectors(_joined(posts, context)), candidates, strict=True)
        return [np.array([vectors[text] @ query for text in each]) for query, each in queries]

    def _vectors(self, texts: Texts) -> np.ndarray:
        return self.model.encode(list(texts), normalize_embeddings=True)


class ChatterBot:
    """It reads no context and cannot rank given replies, so its text comparison stands in.

    It holds the first 10,000 pairs, with the tagger that needs no spaCy model.
    """

    def __init__(self, model: str, stored: list[Pair]) -> None:
        from chatterbot import ChatBot
        from chatterbot.conversation import Statement
        from chatterbot.tagging import LowercaseTagger

        self.bot = ChatBot("peer", database_uri=None, tagger=LowercaseTagger, read_only=True)
        self.bot.storage.create_many(
            [
                Statement(
                    pair.response,
                    pair.post,
                    search_text=pair.response.lower(),
                    search_in_response_to=pair.post.lower(),
                )
                for pair in stored[:10_000]
            ]
        )

    def reply(self, posts: Texts, context: Sequence[Texts]) -> Any:
        return [self.bot.get_response(post) for post in posts]

    def rank(self, posts: Texts, candidates: Sequence[Texts], context: Any = None) -> list[Any]:
        search = self.bot.search_algorithms["indexed_text_search"]
        return [
            np.array([search.compare_statements.compare_text(post, text) for text in texts])
            for post, texts in zip(posts, candidates, strict=True)
        ]


SYSTEMS: dict[str, Any] = {
    "tgeacm-retrieval": Ours,
    "bm25s": BM25,
    "sentence-transformers, FAISS": Sentences,
    "ChatterBot": ChatterBot,
}


def read(file: Path, most: int | None = None) -> list[Pair]:
    """The peers' environment lacks what the package's own reader needs."""
    with file.open(encoding="utf-8") as lines:
        rows = map(json.loads, itertools.islice(lines, most))
        return [Pair(r["post"], r["response"], context=tuple(r.get("context", ()))) for r in rows]


def measure(name: str, model: str, data: Path, rows: int) -> list[str]:
    system, test = SYSTEMS[name](model, read(data / "train.jsonl")), read(data / "test.jsonl", rows)
    posts, contexts = [pair.post for pair in test[:100]], [pair.context for pair in test[:100]]
    system.reply(posts[:2], context=contexts[:2])
    start = time.process_time()
    system.reply(posts, context=contexts)
    speed = len(posts) / (time.process_time() - start)
    return [name, f"{recall_1_of_10(system, test):.2f}", f"{speed:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "data", "peers_python"):
        parser.add_argument(name)
    parser.add_argument("--rows", type=int, default=2000, help="test pairs to measure recall on")
    parser.add_argument("--only", choices=SYSTEMS, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.only:
        print(json.dumps(measure(given.only, given.model, Path(given.data), given.rows)))
        return

    def row(name: str) -> list[str]:
        python = sys.executable if SYSTEMS[name] is Ours else given.peers_python
        command = [python, "-m", "tools.benchmark_retrieval", *sys.argv[1:], "--only", name]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        return json.loads(output.splitlines()[-1])

    print_table(["System", "Recall, 1 of 10", "Replies a CPU second"], map(row, SYSTEMS))


if __name__ == "__main__":
    main()
