"""Builds run_export.c and runs an export in it, in a process that has no Python.

Usage: python -m tools.c_runtime EXPORT/1 PAIRS.jsonl [--requests N] [--threads T]

The command is a load test. It prints JSON, and exits with 1 after any error or mismatch.
"""

import argparse
import hashlib
import importlib.metadata
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.corpus.storage import read_pairs
from tools.serving_ops import TEXT_OPS

SOURCE = Path(__file__).with_name("run_export.c")
LIBRARY = "libtensorflow_cc.so.2"
BUILDS = SOURCE.parents[1] / "build" / "c_runtime"

Export = str | os.PathLike[str]


def build() -> Path:
    """The program, compiled once for each source and TensorFlow installation."""
    tensorflow, source = _installed("tensorflow"), SOURCE.read_text(encoding="utf-8")
    recipe = f"{tensorflow} {importlib.metadata.version('tensorflow')} {source}"
    program = BUILDS / f"run_export-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if program.exists():
        return program
    compiler = os.environ.get("CC", "cc")
    with tempfile.TemporaryDirectory() as scratch, atomic_path(program) as partial:
        # The linker takes half a minute to read the real library. It gets an empty one of the
        # same name, and the program finds the real one when it starts.
        names, stand_in = Path(scratch, "names.c"), Path(scratch, LIBRARY)
        functions = set(re.findall(r"\b(TF_\w+)\(", source))
        names.write_text("".join(f"void {name}(void) {{}}\n" for name in functions))
        as_library = ["-shared", "-fPIC", f"-Wl,-soname,{LIBRARY}"]
        subprocess.run([compiler, names, *as_library, "-o", stand_in], check=True)
        flags = ["-O2", "-Wall", "-Wextra", "-pthread", f"-isystem{tensorflow / 'include'}"]
        link = [str(stand_in), f"-Wl,-rpath,{tensorflow}", "-lm"]
        subprocess.run([compiler, SOURCE, *flags, *link, "-o", partial], check=True)
    return program


def replies(export: Export, posts: Sequence[str | bytes]) -> list[str]:
    """The replies of `serving_default` to `posts`, sent as one batch."""
    output, texts = _run(export, posts), []
    while output:
        length, _, output = output.partition(b":")
        texts.append(output[: int(length)].decode())
        output = output[int(length) :]
    return texts


def load_test(
    export: Export, posts: Sequence[str | bytes], requests: int, threads: int
) -> dict[str, Any]:
    """Sends the posts in turn, one a request, and compares each answer with the post's alone.

    `resident_mb` is the memory before the first request and after each tenth of them.
    """
    return json.loads(_run(export, posts, requests, threads))


def _run(
    export: Export, posts: Sequence[str | bytes], requests: int = 0, threads: int = 0
) -> bytes:
    names = [*TEXT_OPS, "_normalize_ops.so"]  # Exports of release 0.1.0 need the last.
    libraries = [_installed("tensorflow_text") / "python" / "ops" / name for name in names]
    encoded = [post.encode(errors="ignore") if isinstance(post, str) else post for post in posts]
    result = subprocess.run(
        [build(), export, str(requests), str(threads), *libraries],
        input=b"".join(b"%d:%s" % (len(post), post) for post in encoded),
        capture_output=True,
        env={"TF_CPP_MIN_LOG_LEVEL": "2", **os.environ},
    )
    messages = result.stderr.decode(errors="replace")
    if result.returncode:
        raise RuntimeError(f"run_export ended with {result.returncode}:\n{messages}")
    sys.stderr.writelines(re.findall(r"first error: .*\n", messages))
    return result.stdout


def _installed(package: str) -> Path:
    """A package's folder, found without importing it."""
    spec = importlib.util.find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def main() -> None:
    parser = argparse.ArgumentParser(description="A load test of an export, on the C API.")
    parser.add_argument("export", help="one version, such as serving/1")
    parser.add_argument("pairs", type=Path, help="a corpus file, whose posts are sent")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=8)
    parser.add_argument("--posts", type=int, default=500, help="how many distinct posts to send")
    arguments = parser.parse_args()
    posts = list(dict.fromkeys(pair.post for pair in read_pairs(arguments.pairs)))
    result = load_test(
        arguments.export, posts[: arguments.posts], arguments.requests, arguments.threads
    )
    print(json.dumps(result))
    sys.exit(bool(result["errors"] or result["mismatches"]))


if __name__ == "__main__":
    main()
