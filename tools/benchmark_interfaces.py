"""How long trained runs keep a user waiting: in Python, on the command line and as an export.

Usage: python -m tools.benchmark_interfaces RUN=DATA... [--posts 1000] [--search S] [--commands]

The posts are DATA's test posts, repeated as needed. A long post is 40 of them joined.
`--commands` times the other commands too, on the first run.
"""

import argparse
import functools
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table

_SINGLE_POSTS, _LONG_POSTS, _POSTS_IN_A_LONG_ONE = 21, 256, 40
_HEADER = (
    "Run",
    "Python: one, ms",
    "posts/s",
    "long posts/s",
    "save, s",
    "Export: write, s",
    "load and first reply, s",
    "one, ms",
    "posts/s",
    "Command: one, s",
    "all, s",
)


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def command(*arguments: object, posts: list[str] | None = None) -> float:
    """Seconds from the start of a new process to its end."""
    line = [sys.executable, "-m", "keras_tgeacm", *map(str, arguments)]
    text = "\n".join(posts or ()).encode()
    return seconds(lambda: subprocess.run(line, input=text, capture_output=True, check=True))


def time_run(run: str, data: str, count: int, search: str | None) -> Iterator[str]:
    from keras_tgeacm.models.loading import load_live_model, load_model

    texts = [" ".join(pair.post.split()) for pair in read_pairs(Path(data, "test.jsonl"))]
    posts = list(itertools.islice(itertools.cycle(texts), count))
    long_posts = [" ".join(texts[n : n + _POSTS_IN_A_LONG_ONE]) for n in range(_LONG_POSTS)]

    def one_and_all(reply: Callable[..., Any]) -> Iterator[str]:
        yield f"{statistics.median(seconds(reply, p) for p in texts[:_SINGLE_POSTS]) * 1000:.0f}"
        yield f"{count / seconds(reply, posts):,.0f}"

    yield f"`{Path(run).name}`"
    model = load_live_model(run)
    reply = functools.partial(model.reply, search=search)
    yield from one_and_all(reply)
    yield f"{_LONG_POSTS / seconds(reply, long_posts):,.0f}"
    with tempfile.TemporaryDirectory() as folder:
        yield f"{seconds(model.save, Path(folder, 'model.keras')):.1f}"
        yield f"{seconds(model.export, Path(folder, 'export')):.1f}"
        started = time.perf_counter()
        reply = functools.partial(load_model(Path(folder, "export")).reply, search=search)
        reply(texts[0])
        yield f"{time.perf_counter() - started:.1f}"
        yield from one_and_all(reply)
    options = ["--search", search] if search else []
    for some in (posts[:1], posts):
        yield f"{command('generate', run, *options, posts=some):.1f}"


def time_commands(run: str, data: str) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        train = ("train", Path(run, "config.yaml"), "--data", data, "--out", f"{folder}/run")
        commands: dict[str, list[object]] = {
            "--help": ["--help"],
            "evaluate": ["evaluate", run, "--data", data],
            "export": ["export", run, "--out", f"{folder}/serving"],
            "train --steps 1": [*train, "--steps", 1, "--set", "training.init=null"],
        }
        for label, arguments in commands.items():
            yield [f"`tgeacm {label}`", f"{command(*arguments):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times runs through every interface.")
    parser.add_argument("runs", nargs="+", type=lambda text: text.split("=", 1), help="RUN=DATA")
    parser.add_argument("--posts", type=int, default=1000)
    parser.add_argument("--search", help="in place of each run's own decoding")
    parser.add_argument("--commands", action="store_true")
    arguments = parser.parse_args()
    import_tensorflow_quietly()
    rows = (time_run(run, data, arguments.posts, arguments.search) for run, data in arguments.runs)
    print_table(_HEADER, map(list, rows))
    if arguments.commands:
        print_table(["Command", "Seconds"], time_commands(*arguments.runs[0]))


if __name__ == "__main__":
    main()
