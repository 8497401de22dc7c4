"""Training speed and memory of presets, each beside the first one's.

Usage: python -m tools.benchmark_training DATA PRESET... [--steps 30] [--set KEY=VALUE]

Each preset gets a process of its own and the same batches. A setting goes only to the presets
that have it. The first steps, which trace and warm up, are not timed.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
import timeit
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from keras_tgeacm.config.presets import parse_overrides, read_preset
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table

_WARM_UP_STEPS = 3


def measure(data: str, preset: str, steps: int, changes: list[str]) -> tuple[float, ...]:
    """Pairs a second, seconds to the first step's end and for a checkpoint, and peak gigabytes."""
    started = time.perf_counter()
    import_tensorflow_quietly()
    import keras

    from keras_tgeacm.corpus.corpus import load_corpus
    from keras_tgeacm.models.building import build_model
    from keras_tgeacm.models.registry import model_class
    from keras_tgeacm.training.checkpoints import Checkpoints
    from keras_tgeacm.training.progress import Progress

    name, _, own = preset.partition(",")
    fields = model_class(read_preset(name)["model"]["name"]).settings_class.model_fields
    overrides = {
        key: value
        for key, value in parse_overrides([*changes, *filter(None, own.split(","))]).items()
        if not key.startswith("model.") or key.removeprefix("model.") in fields
    }
    corpus = load_corpus(data)
    model, ends = build_model(name, corpus, overrides), []
    clock = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: ends.append(time.perf_counter())
    )
    batches = model.batches(corpus, "train").endless(0)
    model.fit(batches, steps_per_epoch=_WARM_UP_STEPS + steps, callbacks=[clock], verbose=0)
    rate = steps * model.settings.training.batch_size / (ends[-1] - ends[_WARM_UP_STEPS - 1])
    with tempfile.TemporaryDirectory() as folder:
        saving = timeit.timeit(lambda: Checkpoints(Path(folder), model).save(Progress()), number=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return rate, ends[0] - started, saving, peak


def rows(arguments: argparse.Namespace) -> Iterator[list[str]]:
    rates = []
    for preset in arguments.presets:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            job = process.submit(
                measure, arguments.data, preset, arguments.steps, arguments.changes
            )
            rate, start, saving, peak = job.result()
        rates.append(rate)
        cells = f"{rate:.0f} {rates[0] / rate:.2f} {start:.0f} {saving:.1f} {peak:.2f}"
        yield [f"`{preset}`", *cells.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the training steps of presets.")
    parser.add_argument("data")
    parser.add_argument(
        "presets", nargs="+", help="NAME, or NAME,KEY=VALUE,... for its own settings"
    )
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--set", action="append", default=[], dest="changes")
    arguments = parser.parse_args()
    header = ["Preset", "Pairs/s", "Step time, to the first row's", "Start, s", "Checkpoint, s"]
    print_table([*header, "Peak GB"], rows(arguments))


if __name__ == "__main__":
    main()
