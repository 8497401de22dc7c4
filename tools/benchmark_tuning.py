"""What `tune_process` is worth, in pairs trained and posts answered a second.

Usage: python -m tools.benchmark_tuning RUN DATA
"""

import multiprocessing
import sys
import timeit
from concurrent.futures import ProcessPoolExecutor

import keras_tgeacm as tg

_STEPS = 20


def measure(run: str, data: str, is_tuned: bool) -> tuple[float, float]:
    if is_tuned:
        tg.tune_process()
    model, corpus = tg.load_model(run), tg.load_corpus(data)
    posts = [pair.post for pair in corpus.pairs("valid")][:500]
    batches = corpus.dataset("valid", model).repeat()
    replying = timeit.repeat(lambda: model.reply(posts), number=1, repeat=2)
    fitting = timeit.repeat(
        lambda: model.fit(batches, steps_per_epoch=_STEPS, verbose=0), number=1, repeat=2
    )
    # The first call of each traces its graph.
    return _STEPS * model.settings.training.batch_size / fitting[1], len(posts) / replying[1]


if __name__ == "__main__":
    for is_tuned in (False, True):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            pairs, posts = process.submit(measure, sys.argv[1], sys.argv[2], is_tuned).result()
        print(f"tuned: {is_tuned}. {pairs:.0f} pairs/s, {posts:.0f} posts/s")
