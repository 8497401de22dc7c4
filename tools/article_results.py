"""The TG-EACM article's comparison at the article's size, as the tables of docs/results.md.

Usage: python -m tools.article_results DATA OUT SSWE WORD2VEC --judge DIR [--seeds 0 1]

It resumes where it stopped, and `--presets` trains and scores only some.
"""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from keras_tgeacm.evaluation.catalogue import metric_named
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.compare_table import print_scores
from tools.markdown import print_table

_STEPS = 2000
# The article's models read the post alone, and do not copy.
_SHARED = {"text.context_turns": 0, "training.steps": _STEPS, "training.keep": "last"}
_GENERATOR = {"model.layers": 2, "model.copying": False, "training.validate_every": _STEPS // 2}
_SELECTING = {**_GENERATOR, "model.selector_units": None}
_PRESETS: dict[str, dict[str, Any]] = {
    "seq2seq": _GENERATOR,
    "seq2seq-emb": _GENERATOR,
    "ecm": _GENERATOR,
    "eacm": _SELECTING,
    "tgeacm": _SELECTING,
    "transformer": _GENERATOR,
    "tgeacm-retrieval": {"training.steps": _STEPS // 8},  # Its batches are eight times as large.
}
_OF_REPLIES = ("distinct_1", "distinct_2", "bleu_1", "bleu_2", "emotion_control_accuracy")
_OF_POSTS = (
    "recall_1_of_10",
    "bits_per_character",
    *(f"emotion_selection_{name}" for name in ("accuracy", "macro_f1", "log_loss")),
)
_RIVALS = ["eacm", "tgeacm"]


def overrides(arguments: argparse.Namespace) -> dict[str, Any]:
    vectors = {
        "model.sentiment_vectors": str(arguments.sswe),
        "model.semantic_vectors": str(arguments.word2vec),
    }
    return _SHARED | {
        f"{preset}:{key}": value
        for preset in arguments.presets
        for key, value in (_PRESETS[preset] | (vectors if preset in _RIVALS else {})).items()
    }


def gains(results: Mapping[str, Any]) -> Iterator[list[str]]:
    for key in (*_OF_REPLIES, *_OF_POSTS):
        tests = results["scores"]["greedy"]["all"]["tests"][key]
        [test] = [each for each in tests if [each["first"], each["second"]] == _RIVALS]
        chance = "–" if test["p_over_seeds"] is None else f"{test['p_over_seeds']:.3f}"
        yield [metric_named(key).label, f"{-test['difference']:+.4f}", chance]


def main() -> None:
    parser = argparse.ArgumentParser(description="The article's comparison.")
    for name in ("data", "out", "sswe", "word2vec"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--judge", required=True)
    parser.add_argument("--presets", nargs="+", choices=_PRESETS, default=list(_PRESETS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1])
    arguments = parser.parse_args()

    import_tensorflow_quietly()
    from keras_tgeacm.evaluation.comparison import compare

    results = compare(
        arguments.presets,
        arguments.data,
        arguments.out,
        overrides(arguments),
        seeds=arguments.seeds,
        decodings=["greedy"],
        judge=arguments.judge,
    )
    print_scores(results, _OF_REPLIES)
    print_scores(results, _OF_POSTS)
    if [preset for preset in arguments.presets if preset in _RIVALS] == _RIVALS:
        print_table(["TG-EACM minus EACM", "Difference", "p over seeds"], gains(results))


if __name__ == "__main__":
    main()
