"""Measures tgeacm-lm runs on a sample of a split, which a CPU can score in minutes.

Usage: python -m tools.lm_quality FILE RUN... [--scored N] [--ranked N] [--asked N] [--judge DIR]

Control accuracy is judged by the classifier in the folder of `--judge`.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import keras_tgeacm as tg
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table

_LONGEST_REPLY_WORDS = 20
_FEWEST_EXAMPLES = 50


def measures(
    run: Path, pairs: Sequence[Pair], judge: Any, arguments: argparse.Namespace
) -> Iterator[list[str]]:
    from keras_tgeacm.evaluation.recall import recall_1_of_10

    model = tg.load_model(run)
    short = [pair for pair in pairs if len(pair.response.split()) <= _LONGEST_REPLY_WORDS]
    if scored := short[: arguments.scored]:
        posts, responses = [pair.post for pair in scored], [pair.response for pair in scored]
        scores = model.score(posts, responses, context=[pair.context for pair in scored])
        yield [f"{run.name}: bits per character", f"{scores.bits_per_character:.3f}"]
    if arguments.ranked:
        yield [f"{run.name}: recall", f"{recall_1_of_10(model, pairs[: arguments.ranked]):.3f}"]
    if judge and (asked := pairs[: arguments.asked]):
        shares = zip(model.emotions, model.emotion_frequencies, strict=True)
        emotions = [e for e, share in shares if share * arguments.trained >= _FEWEST_EXAMPLES]
        # A conversation's emotions come together, so that its prompt is read once.
        rows = [(pair, emotion) for pair in asked for emotion in emotions]
        replies = model.reply(
            [pair.post for pair, _ in rows],
            [emotion for _, emotion in rows],
            [pair.context for pair, _ in rows],
        )
        judged = judge.probabilities([reply.text for reply in replies]).argmax(axis=1)
        hits = np.array(judge.emotions)[judged].reshape(len(asked), -1) == emotions
        for name, share in [*zip(emotions, hits.mean(axis=0), strict=True), ("all", hits.mean())]:
            yield [f"{run.name}: control accuracy, {name}", f"{share:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--scored", type=int, default=200, help="replies for bits per character")
    parser.add_argument("--ranked", type=int, default=100, help="conversations for recall")
    parser.add_argument("--asked", type=int, default=25, help="conversations for each emotion")
    parser.add_argument("--trained", type=int, default=3000, help="the runs' training pairs")
    parser.add_argument("--judge", type=Path)
    arguments = parser.parse_args()
    import_tensorflow_quietly()
    pairs = list(read_pairs(arguments.file))
    random.Random(0).shuffle(pairs)
    judge = arguments.judge and tg.load_classifier(arguments.judge)
    rows = (row for run in arguments.runs for row in measures(run, pairs, judge, arguments))
    print_table(["Measure", "Value"], rows)


if __name__ == "__main__":
    main()
