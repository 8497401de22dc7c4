"""Installs the peers, runs them and us in turn, and prints the ratios.

Usage: python -m tools.peers DATA FOLDER [--rounds 5] [--minutes 10]

Run it on an idle machine. FOLDER keeps the peers' environments and the logs.
"""

import argparse
import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table
from tools.peers.environments import Entry, Worker
from tools.peers.workload import Workload

# Each peer competes with all of these, and its fastest counts. With these variables, malloc keeps
# freed memory and uses huge pages. OpenNMT-tf also inherits our choice of TensorFlow's allocator.
_KEPT_MEMORY = {
    "GLIBC_TUNABLES": "glibc.malloc.arena_max=1:glibc.malloc.mmap_max=0:"
    "glibc.malloc.trim_threshold=4000000000:glibc.malloc.hugetlb=1"
}
_PEERS = [
    Entry("opennmt_tf", "LazyAdam", {"TF_ENABLE_ONEDNN_OPTS": "1", **_KEPT_MEMORY}),
    Entry("opennmt_tf", "SGD", {"TF_ENABLE_ONEDNN_OPTS": "0"}),
    Entry("opennmt_py", "sparseadam", _KEPT_MEMORY),
    Entry("opennmt_py", "sgd"),
]
_PRESETS = ("paper/seq2seq", "seq2seq", "tgeacm, article's selector", "tgeacm, own selector")
_TRAINING_STEPS = 6
# Batch size, batches, beam width, and whether through the export.
_REPLIES = {
    "Greedy, batches of 64": (64, 5, 1, False),
    "One reply, through the export": (1, 20, 1, True),
    "Beam 5, batches of 16": (16, 4, 5, False),
}
_SECONDS_BEFORE_REPLYING = 60
_SHARES_OF_PEERS_TIME = (1 / 20, 1 / 10, 1 / 7, 1 / 5, 1 / 3, 1 / 2, 1)

Rates = dict[Worker, list[float]]
Start = Callable[[Entry], Worker]


def time_training(ours: dict[str, Worker], peers: list[Worker], rounds: int) -> Rates:
    """Everyone gets the same batches, after a round of them that settles its memory."""
    rates: Rates = {worker: [] for worker in [*peers, *ours.values()]}
    for _ in range(1 + rounds):
        for worker, own in rates.items():
            own.append(worker.ask("training_rate", 0, _TRAINING_STEPS))
    return {worker: own[1:] for worker, own in rates.items()}


def time_replies(workers: list[Worker], rounds: int, task: tuple[object, ...]) -> Rates:
    rates: Rates = {worker: [] for worker in workers}
    for _ in range(rounds):
        for worker, own in rates.items():
            own.append(worker.ask("reply_rate", *task))
    return rates


def against_peers(rates: Rates, ours: Worker) -> list[str]:
    """Median rates, and the median and range of our ratios to the fastest peer in each round."""
    best = [
        max((rates[worker] for worker in rates if worker.entry.module == peer), key=median)
        for peer in ("opennmt_tf", "opennmt_py")
    ]
    ratios = [a / b for a, b in zip(rates[ours], max(best, key=median), strict=True)]
    figures = [f"{median(each):,.0f}" for each in (*best, rates[ours])]
    return [*figures, f"**{median(ratios):.1f}** ({min(ratios):.1f}–{max(ratios):.1f})"]


def race_to_loss(start: Start, peers: list[Entry], seconds: float) -> list[list[str]]:
    """Gives new models of ours ever more time, until one has the peers' best loss."""
    rows = []

    def loss_after(worker: Worker, time: float) -> float:
        result, name = worker.ask("loss_after", time), " ".join(worker.entry[:2])
        rows.append([name, f"{time:.0f}", f"{result['steps']:,}", f"{result['loss']:.3f}"])
        return result["loss"]

    goal = min(loss_after(start(peer), seconds) for peer in peers)
    for share in _SHARES_OF_PEERS_TIME:
        if loss_after(start(Entry("ours", "seq2seq")), seconds * share) <= goal:
            break
    return rows


def compete(start: Start, workload: Workload, rounds: int, minutes: float) -> None:
    from tools.peers.arithmetic import operations_per_pair, peak_rate

    header = ["OpenNMT-tf", "OpenNMT-py", "Ours", "Ratio"]
    peers = [start(entry) for entry in _PEERS]
    ours = {preset: start(Entry("ours", preset)) for preset in _PRESETS}
    # The machine's speed drifts, so its peak is the better of two tries.
    before, rates, after = peak_rate(), time_training(ours, peers, rounds), peak_rate()
    peak = max(before, after)

    def training_rows() -> Iterator[list[str]]:
        timed = workload.with_first_batches(_TRAINING_STEPS)
        for preset, worker in ours.items():
            reached = median(rates[worker]) * operations_per_pair(preset, timed)
            yield [preset, *against_peers(rates, worker), f"{reached / 1e9:.0f}"]

    print_table(["Training, pairs/s", *header, "Our GFLOPS"], training_rows())
    print(f"One large product reaches {peak / 1e9:.0f} GFLOPS.\n")

    # Our search skips work according to the weights, so it is timed on a trained model.
    trained = ours["seq2seq"]
    trained.ask("loss_after", _SECONDS_BEFORE_REPLYING)
    print_table(
        ["Replies/s", *header],
        (
            [name, *against_peers(time_replies([*peers, trained], rounds, task), trained)]
            for name, task in _REPLIES.items()
        ),
    )

    if minutes:
        # Plain SGD would hardly have begun to learn. The faster peer need not learn better.
        with_adam = [entry for entry in _PEERS if "adam" in entry.setting.lower()]
        rows = race_to_loss(start, with_adam, minutes * 60)
        print_table(["Learning", "Seconds", "Steps", "Validation loss"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="This package against OpenNMT.")
    parser.add_argument("data")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--minutes", type=float, default=10, help="a peer's time to learn, or 0")
    arguments = parser.parse_args()

    import_tensorflow_quietly()
    from tools.peers.ours import make_workload

    arguments.folder.mkdir(parents=True, exist_ok=True)
    workload, file = make_workload(arguments.data), arguments.folder / "workload.json"
    workload.save(file)
    with contextlib.ExitStack() as workers:

        def start(entry: Entry) -> Worker:
            worker = workers.enter_context(contextlib.closing(Worker(entry, file)))
            worker.ask("warm_up")
            return worker

        compete(start, workload, arguments.rounds, arguments.minutes)


if __name__ == "__main__":
    main()
