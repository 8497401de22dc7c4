"""Holds `tgeacm serve` under load on loopback, and compares it with the model's own batched rate.

Usage: python -m tools.serve_load MODEL DATA/train.jsonl [--clients 64] [--requests 20000]

Each client keeps one connection, and sends its next conversation when the last is answered. The
clients share the cores with the server, so they are bare sockets. It needs Linux, for /proc.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import orjson

import keras_tgeacm as tg
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.runtime import import_tensorflow_quietly

CONVERSATIONS = 4000


@contextlib.contextmanager
def serving(*arguments: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """Runs `tgeacm serve` on a free port. Gives its process and the port once it listens."""
    command = [sys.executable, "-m", "keras_tgeacm", "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server, int(re.findall(r":(\d+)/v1", server.stdout.readline())[0])
        finally:
            server.terminate()


def own_replies(model: Responder, pairs: list[Pair], per_call: int) -> tuple[list[str], float]:
    """Returns the replies of `reply` to `per_call` pairs at a time, and how many came a second."""
    start, replies = time.perf_counter(), []
    for some in itertools.batched(pairs, per_call, strict=False):
        replies += model.reply([pair.post for pair in some], None, [pair.context for pair in some])
    return [reply.text for reply in replies], len(pairs) / (time.perf_counter() - start)


def http_request(pair: Pair) -> bytes:
    turns = [*pair.context, pair.post]
    roles = ["user" if (len(turns) - place) % 2 else "assistant" for place in range(len(turns))]
    messages = [{"role": role, "content": turn} for role, turn in zip(roles, turns, strict=True)]
    body = orjson.dumps({"model": "any", "messages": messages})
    head = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    return head % len(body) + body


async def load_test(
    port: int, pid: int, cases: list[tuple[Pair, str]], clients: int, requests: int
) -> dict[str, Any]:
    """Sends `requests` of the `cases`, each a conversation and the reply that it should get."""
    encoded = [(http_request(pair), expected) for pair, expected in cases]
    seconds: list[float] = []
    memory: list[int] = []
    faults = {"errors": 0, "mismatches": 0}

    async def client(numbers: Iterator[int]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number in numbers:
            request, expected = encoded[number % len(encoded)]
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            seconds.append(time.perf_counter() - sent)
            if not head.startswith(b"HTTP/1.1 200"):
                faults["errors"] += 1
            elif orjson.loads(body)["choices"][0]["message"]["content"] != expected:
                faults["mismatches"] += 1
            if len(seconds) % max(requests // 10, 1) == 0:
                status = Path(f"/proc/{pid}/status").read_text()
                memory.append(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) // 1024)
        writer.close()
        await writer.wait_closed()

    numbers, start = iter(range(requests)), time.perf_counter()
    await asyncio.gather(*(client(numbers) for _ in range(clients)))
    return {
        "requests": len(seconds),
        **faults,
        "per_second": requests / (time.perf_counter() - start),
        "median_ms": 1000 * np.median(seconds),
        "p99_ms": 1000 * np.quantile(seconds, 0.99),
        "resident_mb": memory,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--requests", type=int, default=20_000)
    given = parser.parse_args()
    pairs = random.Random(0).choices(list(read_pairs(given.data)), k=CONVERSATIONS)
    with serving(given.model) as (server, port):
        import_tensorflow_quietly()
        model = tg.load_model(given.model)
        own_replies(model, pairs[:256], 256)  # Traces the graph.
        expected, at_once = own_replies(model, pairs, len(pairs))
        _, by_clients = own_replies(model, pairs, given.clients)
        cases = list(zip(pairs, expected, strict=True))
        result = asyncio.run(load_test(port, server.pid, cases, given.clients, given.requests))
    # No more requests than clients can wait, so the server's batches cannot be any larger.
    for name, rate in {"all_in_one_call": at_once, "one_for_each_client": by_clients}.items():
        result[f"own_{name}"] = {"per_second": rate, "served_share": result["per_second"] / rate}
    print(json.dumps(result | {"exit_code": server.returncode}, indent=2))


if __name__ == "__main__":
    main()
