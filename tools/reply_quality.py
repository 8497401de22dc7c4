"""A model's replies under its own decoding and under greedy decoding, with two judges.

Usage: python -m tools.reply_quality MODEL DATA --judge DIR --sentences FILE [--limit 1000]

`--sentences` is what the second judge, an SVM, learns from. It prints a Markdown table.
"""

import argparse
from statistics import mean
from typing import Any

from keras_tgeacm.runtime import import_tensorflow_quietly

_KEYS = (
    *("recall_1_of_10", "distinct_2", "mean_length", "commonest_reply_share", "word_loop_share"),
    *("bleu_2", "shuffled_bleu_2", "post_word_share", "shuffled_post_word_share"),
    *("emotion_control_accuracy", "emotion_control_accuracy_without_emoticons"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares a model's decoding with greedy search.")
    parser.add_argument("model")
    parser.add_argument("data")
    parser.add_argument("--judge", required=True)
    parser.add_argument("--sentences", required=True)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=1000)
    arguments = parser.parse_args()

    import_tensorflow_quietly()
    from keras_tgeacm.corpus.sentences import read_sentences
    from keras_tgeacm.evaluation.cases import load_cases
    from keras_tgeacm.models.loading import load_model
    from tools.svm_judge import SvmJudge

    model, cases = (
        load_model(arguments.model),
        load_cases(arguments.data, arguments.split, arguments.limit),
    )
    sentences = list(read_sentences(arguments.sentences))
    svm = SvmJudge([s.text for s in sentences], [s.emotion[0] for s in sentences])
    columns = [measure(model, cases, arguments.judge, svm, search) for search in (None, "greedy")]
    print("| | Own decoding | Greedy |\n|---|--:|--:|")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


def measure(model: Any, cases: Any, judge: str, svm: Any, search: str | None) -> dict[str, str]:
    from keras_tgeacm.evaluation.catalogue import metric_named
    from keras_tgeacm.evaluation.evaluator import Evaluator
    from keras_tgeacm.evaluation.significance import bootstrap, paired_tests
    from keras_tgeacm.evaluation.systems import ModelReplies, ModelScores

    replies, scores = ModelReplies(model, search=search), ModelScores(model)
    evaluators = [Evaluator(each) for each in (judge, svm)]
    fast, second = (each.measure_model(cases, replies, scores) for each in evaluators)
    rows = {}
    for name, statistics, keys in (("", fast, _KEYS), (", SVM", second, _KEYS[-2:])):
        for key in keys:
            rows[metric_named(key).label + name] = metric_named(key).format(statistics[key].value)
    shares = [s.value or 0 for key, s in fast.items() if key.startswith("commonest_reply_share_by")]
    rows["Commonest reply within an emotion"] = f"{max(shares):.1%}"
    own = replies.replies((each, None) for each in cases.conversations)
    assert evaluators[0].judge is not None
    ranks = evaluators[0].judge.ranks([r.text for r in own], [r.chosen for r in own])
    rows["Automatic replies that carry the reported emotion"] = f"{(ranks == 1).mean():.3f}"
    rows["Automatic replies reported as other"] = f"{mean(r.chosen == 'other' for r in own):.1%}"
    bleus = bootstrap({key: fast[key] for key in ("bleu_2", "shuffled_bleu_2")})
    [test] = paired_tests({key: [estimate] for key, estimate in bleus.items()})
    rows["BLEU-2 above shuffled, 95% interval"] = "{:.4f} to {:.4f}".format(*test["interval"])
    return rows


if __name__ == "__main__":
    main()
