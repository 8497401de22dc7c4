"""Times `tgeacm prepare` on a corpus of any size, made by varying the rows of a smaller one.

python tools/benchmark_prepare.py weibo/train.jsonl --pairs 440000 4400000
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import orjson

from keras_tgeacm.corpus.storage import read_description, read_pairs

_ENDINGS = "啊呀吧呢哦嘛啦哈哇咯呗哟喔嘿耶哒"
_PREPARE = "import typer; from keras_tgeacm.cli.prepare import prepare; typer.run(prepare)"


def varied_rows(seed: Path, count: int) -> Iterator[bytes]:
    """Each pass over the seed gives its posts and replies another ending, so few rows repeat."""

    def rows() -> Iterator[bytes]:
        for ending in cycle(first + second for first in _ENDINGS for second in _ENDINGS):
            for pair in read_pairs(seed):
                varied = {"post": pair.post + ending, "response": pair.response + ending[::-1]}
                yield orjson.dumps(pair._asdict() | varied)

    return islice(rows(), count)


def write_corpus(path: Path, rows: Iterator[bytes]) -> None:
    """A `.json` file is one array on one line, as ESTC comes."""
    start, between, end = (b"[", b",", b"]") if path.suffix == ".json" else (b"", b"\n", b"\n")
    with path.open("wb") as file:
        file.write(start + next(rows))
        file.writelines(between + row for row in rows)
        file.write(end)


def measure(source: Path, out: Path, python: str = sys.executable) -> tuple[float, str]:
    """Returns the seconds of CPU that `python`'s own `prepare` takes, and a report."""
    command = [python, "-P", "-c", _PREPARE, str(source), "--out", str(out)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    clock = time.perf_counter() - start
    if status:
        sys.exit(f"prepare failed on {source}")
    summary = read_description(out)["summary"]
    read, cpu = summary["read"], usage.ru_utime + usage.ru_stime
    return cpu, (
        f"{source.name}: {read:,} pairs read, {sum(summary['kept'].values()):,} kept; "
        f"{clock:.1f} s by the clock ({read / clock:,.0f}/s), {cpu:.1f} s of CPU "
        f"({read / cpu:,.0f}/s); peak {usage.ru_maxrss / 1024:,.0f} MiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=Path, help="a train.jsonl to vary")
    parser.add_argument("--pairs", type=int, nargs="+", default=[440_000])
    parser.add_argument(
        "--layouts", nargs="+", choices=["jsonl", "json"], default=["jsonl", "json"]
    )
    parser.add_argument("--as-is", action="store_true", help="time any corpus, without varying it")
    parser.add_argument("--keep", type=Path, help="leave the last prepared corpus here")
    parser.add_argument(
        "--against", metavar="PYTHON", help="also time another environment's release"
    )
    arguments = parser.parse_args()
    runs = [(pairs, layout) for pairs in arguments.pairs for layout in arguments.layouts]
    for run in runs[-1:] if arguments.as_is else runs:
        with tempfile.TemporaryDirectory() as scratch:
            source = arguments.seed
            if not arguments.as_is:
                source = Path(scratch, f"corpus.{run[1]}")
                write_corpus(source, varied_rows(arguments.seed, run[0]))
            out = arguments.keep if arguments.keep and run == runs[-1] else Path(scratch, "data")
            seconds, report = measure(source, out)
            print(report, flush=True)
            if arguments.against:
                theirs, report = measure(source, Path(scratch, "theirs"), arguments.against)
                print(f"  against {report}\n  we take {seconds / theirs:.2f} times its CPU time")


if __name__ == "__main__":
    main()
