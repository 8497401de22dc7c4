"""How long trained runs keep a user waiting: in Python, as an export, as a command and served.

Usage: python -m tools.benchmark_interfaces RUN=DATA... [--posts 512] [--search S] [--commands]

The conversations are DATA's test pairs, with their context. A long one is 40 posts joined, as its
post and as each of four earlier turns. `--commands` also times the other commands.
"""

import argparse
import asyncio
import functools
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table
from tools.serve_load import load_test, serving

_MOST_SINGLES, _POSTS_IN_A_LONG_ONE, _CLIENTS = 21, 40, 64
_TGEACM = (sys.executable, "-m", "keras_tgeacm")
_HEADER = ("Start, s", "One reply, ms", "Replies/s", "Long ones/s")


class Work:
    """The conversations that every interface answers."""

    def __init__(self, data: str, count: int, search: str | None) -> None:
        pairs = list(read_pairs(Path(data, "test.jsonl")))
        self.many = list(itertools.islice(itertools.cycle(pairs), count))
        self.singles = pairs[: min(_MOST_SINGLES, max(count // 4, 1))]
        posts = [pair.post for pair in pairs]
        texts = (" ".join(posts[n:][:_POSTS_IN_A_LONG_ONE]) for n in range(max(count // 4, 1)))
        self.long = [pairs[0]._replace(post=text, context=(text,) * 4) for text in texts]
        self.search = search
        self.flags = ["--search", search] if search else []


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def command(*arguments: object, pairs: Sequence[Pair] = ()) -> float:
    """Seconds from the start of a new process to its end."""
    rows = b"\n".join(orjson.dumps({"post": p.post, "context": p.context}) for p in pairs)
    line = [*_TGEACM, *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, input=rows, capture_output=True, check=True))


def cells(start: float, one: float | None, *rates: float) -> list[str]:
    shown = [f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}" for rate in rates]
    return [f"{start:.1f}", "" if one is None else f"{one * 1000:,.0f}", *shown]


def in_python(load: Callable[[], Responder], work: Work) -> list[str]:
    """Its start is loading and the first reply."""
    model = functools.cache(load)

    def reply(pairs: Sequence[Pair]) -> None:
        posts, contexts = [p.post for p in pairs], [p.context for p in pairs]
        model().reply(posts, context=contexts, search=work.search)

    start = seconds(reply, work.singles[:1])
    one = statistics.median(seconds(reply, [pair]) for pair in work.singles)
    return cells(start, one, *(len(some) / seconds(reply, some) for some in (work.many, work.long)))


def as_a_command(run: str, work: Work) -> list[str]:
    """Its rate includes its start."""
    start, whole = (
        command("generate", run, "--rows", *work.flags, pairs=some)
        for some in (work.singles[:1], work.many)
    )
    return [*cells(start, None, len(work.many) / whole), ""]


def served(run: str, work: Work) -> list[str]:
    started = time.perf_counter()
    with serving(run, *work.flags) as (server, port):
        start = time.perf_counter() - started

        def sent(pairs: Sequence[Pair], clients: int = _CLIENTS) -> dict[str, Any]:
            cases = [(pair, "") for pair in pairs]  # serve_load checks the replies' text.
            result = asyncio.run(load_test(port, server.pid, cases, clients, len(pairs)))
            if result["errors"]:
                raise RuntimeError(f"the server refused {result['errors']} requests")
            return result

        one = sent(work.singles, clients=1)["median_ms"] / 1000
        return cells(start, one, *(sent(some)["per_second"] for some in (work.many, work.long)))


def time_run(run: str, work: Work) -> Iterator[list[str]]:
    from keras_tgeacm.models.loading import load_live_model, load_model

    live = functools.cache(lambda: load_live_model(run))
    yield ["Python", *in_python(live, work)]
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export")
        writing = seconds(live().export, export)
        yield [f"Export, written in {writing:.0f} s", *in_python(lambda: load_model(export), work)]
    yield ["`generate`", *as_a_command(run, work)]
    yield ["`serve`", *served(run, work)]


def time_commands(run: str, data: str) -> Iterator[list[str]]:
    from keras_tgeacm.models.loading import stored_settings

    with tempfile.TemporaryDirectory() as folder:
        train = ("train", Path(run, "config.yaml"), "--data", data, "--out", f"{folder}/run")
        commands: dict[str, list[object]] = {
            "--help": ["--help"],
            "evaluate": ["evaluate", run, "--data", data],
            "rate write": ["rate", "write", run, "--data", data, "--out", f"{folder}/study"],
            "train --steps 1": [*train, "--steps", 1, "--set", "training.init=null"],
        }
        if (settings := stored_settings(run)) and settings.model.name == "tgeacm-retrieval":
            commands["replies list"] = ["replies", "list", run]
            added = [Path(data, "test.jsonl"), "--out", f"{folder}/edited.keras"]
            commands["replies add"] = ["replies", "add", run, *added]
        for label, arguments in commands.items():
            yield [f"`tgeacm {label}`", f"{command(*arguments):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times runs through every interface.")
    parser.add_argument("runs", nargs="+", type=lambda text: text.split("=", 1), help="RUN=DATA")
    parser.add_argument("--posts", type=int, default=512)
    parser.add_argument("--search", help="in place of each run's own decoding")
    parser.add_argument("--commands", action="store_true")
    arguments = parser.parse_args()
    import_tensorflow_quietly()
    for run, data in arguments.runs:
        work = Work(data, arguments.posts, arguments.search)
        print_table([f"`{Path(run).name}`", *_HEADER], time_run(run, work))
        if arguments.commands:
            print_table(["Command", "Seconds"], time_commands(run, data))


if __name__ == "__main__":
    main()
