"""What is timed, once for all contenders. Each runs in a process of its own, and takes orders.

Usage: python -m tools.peers.contender MODULE WORKLOAD SETTING
"""

import importlib
import itertools
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tools.peers.workload import REPLY_TOKENS, Pairs, Post, Workload

Replier = Callable[[list[Post]], object]

_WARM_UP_STEPS = 2
_RISING_STEPS = 30


class Contender:
    def __init__(self, workload: Workload, setting: str, folder: Path) -> None:
        self.workload, self.setting, self.folder = workload, setting, folder
        self._repliers: dict[tuple[int, bool], Replier] = {}

    def train_step(self, number: int, rate_factor: float) -> None:
        """One update on the workload's training batch `number`."""
        raise NotImplementedError

    def total_loss(self, number: int) -> float:
        """The negative log-likelihood of the validation batch `number`."""
        raise NotImplementedError

    def replier(self, beam_width: int, exported: bool) -> Replier:
        raise NotImplementedError

    def training_rate(self, first: int, steps: int) -> float:
        """Pairs a second."""
        started = time.perf_counter()
        for number in range(first, first + steps):
            self.train_step(number, 0.1)
        elapsed = time.perf_counter() - started
        return sum(len(batch.post) for batch in self.workload.train[first:][:steps]) / elapsed

    def reply_rate(self, batch_size: int, batches: int, beam_width: int, exported: bool) -> float:
        """Replies a second. Posts of like length share a batch."""
        posts = sorted(self.workload.posts[: batch_size * batches], key=lambda post: len(post.ids))
        groups = [posts[start : start + batch_size] for start in range(0, len(posts), batch_size)]
        if (key := (beam_width, exported)) not in self._repliers:
            self._repliers[key] = self.replier(*key)
            self._repliers[key](groups[0])
        started = time.perf_counter()
        for group in groups:
            self._repliers[key](group)
        return len(posts) / (time.perf_counter() - started)

    def loss_after(self, seconds: float) -> dict[str, float]:
        """Trains a new model for `seconds`. The rate falls to zero over the second half."""
        started = time.perf_counter()
        for step in itertools.count():
            if (left := 1 - (time.perf_counter() - started) / seconds) <= 0:
                break
            factor = min(1, (step + 1) / _RISING_STEPS) * min(1, 2 * left)
            self.train_step(step % len(self.workload.train), factor)
        valid = self.workload.valid
        return {
            "steps": step,
            "loss": sum(map(self.total_loss, range(len(valid)))) / _tokens(valid),
        }

    def warm_up(self) -> None:
        """Tracing is not timed. At a rate of zero, these steps change no weight."""
        for number in range(_WARM_UP_STEPS):
            self.train_step(number, 0.0)


def check_lengths(lengths: list[int]) -> None:
    """Each peer has its own idea of whether a length limit counts the end token."""
    if set(lengths) != {REPLY_TOKENS}:
        raise RuntimeError(f"replies must have {REPLY_TOKENS} tokens, not {set(lengths)}")


def _tokens(batches: list[Pairs]) -> int:
    return sum(int((batch.reply != 0).sum()) for batch in batches)


def main() -> None:
    module, workload, setting = sys.argv[1:]
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints goes to the log.
    with tempfile.TemporaryDirectory() as folder:
        kind = importlib.import_module(f"tools.peers.{module}").CONTENDER
        contender = kind(Workload.load(Path(workload)), setting, Path(folder))
        for order in sys.stdin:
            method, *arguments = json.loads(order)
            print(json.dumps(getattr(contender, method)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    main()
