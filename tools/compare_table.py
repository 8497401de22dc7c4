"""Chosen metrics of presets or runs under greedy decoding, with 95% intervals, as a Markdown table.

Usage: python -m tools.compare_table DATA OUT SYSTEM... --metrics KEY,KEY [--judge DIR|svm] ...

It runs `tgeacm compare` into OUT, so the whole report is there too. `--judge svm` trains an SVM
on the corpus's own replies, for a judge that gave no model its reward.
"""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

from keras_tgeacm.evaluation.catalogue import Metric, metric_named
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table


def print_scores(results: Mapping[str, Any], keys: Sequence[str], decoding: str = "greedy") -> None:
    """A row for each system."""
    scores = results["scores"][decoding]["all"]["metrics"]
    print_table(
        [f"Decoding: {decoding}", *(metric_named(key).label for key in keys)],
        (
            [system, *(_cell(metric_named(key), scores.get(key, {}).get(system)) for key in keys)]
            for system in results["systems"]
        ),
    )


def _cell(metric: Metric, estimate: Mapping[str, Any] | None) -> str:
    """The deviation over seeds if there are several, or else the interval over posts."""
    if estimate is None:
        return ""
    if estimate["deviation"] is not None:
        return f"{metric.format(estimate['value'])} ± {metric.format(estimate['deviation'])}"
    low, high = map(metric.format, estimate["interval"])
    return f"{metric.format(estimate['value'])} ({low}–{high})"


def main() -> None:
    parser = argparse.ArgumentParser(description="A table of metrics with intervals.")
    for name in ("data", "out"):
        parser.add_argument(name)
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--metrics", required=True)
    parser.add_argument("--judge")
    parser.add_argument("--vad-lexicon")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--split", default="test")
    parser.add_argument("--set", action="append", default=[], dest="changes")
    arguments = parser.parse_args()

    import_tensorflow_quietly()
    from keras_tgeacm.corpus.storage import read_pairs
    from keras_tgeacm.evaluation.comparison import compare
    from tools.svm_judge import SvmJudge

    judge: Any = arguments.judge
    if judge == "svm":
        pairs = [p for p in read_pairs(f"{arguments.data}/train.jsonl") if p.response_emotion]
        judge = SvmJudge([p.response for p in pairs], [p.response_emotion[0] for p in pairs])
    results = compare(
        arguments.runs,
        arguments.data,
        arguments.out,
        arguments.changes,
        split=arguments.split,
        progress=False,
        decodings=["greedy"],
        judge=judge,
        vad_lexicon=arguments.vad_lexicon,
        limit=arguments.limit,
    )
    print_scores(results, arguments.metrics.split(","))


if __name__ == "__main__":
    main()
