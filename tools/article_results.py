"""The TG-EACM article's experiments, as the tables of docs/results.md.

Usage: python -m tools.article_results DATA OUT SSWE WORD2VEC --judge DIR [--study] [--set K=V]

It resumes where it stopped. `--study` compares forms of target guidance on the validation set,
in place of the models on the test set.
"""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from keras_tgeacm.config.presets import parse_overrides
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.compare_table import print_scores
from tools.markdown import print_table

_NETWORK = {"model.units": 128, "model.layers": 1, "training.keep": "last"}
_SEEDS = (0, 1, 2)
_BASELINES = ("Seq2seq=seq2seq", "Seq2seq-emb=seq2seq-emb", "ECM=ecm")
_REPEATED = {"EACM": "eacm", "TG-EACM": "tgeacm"}
_ABLATIONS = (
    "TG-EACM without vectors=ablations/tgeacm-no-vectors",
    "TG-EACM without warm start=ablations/tgeacm-no-warm-start",
)
_ARTICLES_METRICS = ("distinct_1", "distinct_2", "bleu_1", "bleu_2")
_SELECTION = tuple(f"emotion_selection_{name}" for name in ("accuracy", "macro_f1", "log_loss"))
_AS_PUBLISHED = {
    "model.kl": "hidden",
    "model.kl_trains_recognition": True,
    "model.kl_trains_projection": True,
    "model.nll_trains_selector": True,
    "model.prior_share": 0,
}
_VARIANTS: dict[str, dict[str, Any]] = {
    "as published": _AS_PUBLISHED,
    "KL weight 4": {"model.kl_weight": 4},
}


def score_models(common: dict[str, Any], out: Path, **options: Any) -> None:
    from keras_tgeacm.evaluation.comparison import compare

    presets = [f"{name}={preset}" for name, preset in _REPEATED.items()]
    compare(presets, out=out, overrides=common, seeds=_SEEDS, **options)
    runs = [f"{name}={out}/runs/{name}/seed-{seed}" for name in _REPEATED for seed in _SEEDS]
    systems = [*_BASELINES, *runs, "as published=tgeacm", *_ABLATIONS]
    results = compare(systems, out=out, overrides=common | _variant("as published"), **options)
    for decoding in results["scores"]:
        print_scores(results, [*_ARTICLES_METRICS, "emotion_control_accuracy"], decoding)
    print_scores(results, ["bits_per_character", *_SELECTION])
    print_table(["TG-EACM minus EACM", "Difference", "p, posts", "p, seeds"], _gains(results))


def study_guidance(common: dict[str, Any], out: Path, **options: Any) -> None:
    from keras_tgeacm.evaluation.comparison import compare

    systems = [f"{name}={preset}" for name, preset in _REPEATED.items()]
    systems += [f"{name}=tgeacm" for name in _VARIANTS]
    own = {key: value for name in _VARIANTS for key, value in _variant(name).items()}
    options |= {"split": "valid", "decodings": ["greedy"], "judge": None}
    results = compare(systems, out=out, overrides=common | own, **options)
    print_scores(results, ["bits_per_character", *_SELECTION[1:], "distinct_2", "bleu_2"])


def _variant(name: str) -> dict[str, Any]:
    return {f"{name}:{key}": value for key, value in _VARIANTS[name].items()}


def _gains(results: Mapping[str, Any]) -> Iterator[list[str]]:
    from keras_tgeacm.evaluation.catalogue import metric_named

    rows = [(key, decoding) for decoding in results["scores"] for key in _ARTICLES_METRICS]
    for key, decoding in [*rows, *((key, "") for key in ("bits_per_character", *_SELECTION))]:
        tests = results["scores"][decoding or "greedy"]["all"]["tests"][key]
        [test] = [each for each in tests if [each["first"], each["second"]] == list(_REPEATED)]
        chances = ["–" if test[p] is None else f"{test[p]:.3f}" for p in ("p", "p_over_seeds")]
        label = ", ".join(filter(None, [metric_named(key).label, decoding]))
        yield [label, f"{-test['difference']:+.4f}", *chances]


def main() -> None:
    parser = argparse.ArgumentParser(description="The article's experiments.")
    for name in ("data", "out", "sswe", "word2vec"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--judge")
    parser.add_argument("--study", action="store_true")
    parser.add_argument("--set", action="append", default=[], dest="changes")
    arguments = parser.parse_args()

    import_tensorflow_quietly()
    from keras_tgeacm.training.train import train

    network, donor = _NETWORK | parse_overrides(arguments.changes), arguments.out / "donor"
    train("seq2seq", arguments.data, donor, network | {"training.epochs": 1}, progress=False)
    common = {"training.epochs": 2, "training.init": str(donor), "model.emotion_units": 64}
    common |= network | {
        "model.sentiment_vectors": str(arguments.sswe),
        "model.semantic_vectors": str(arguments.word2vec),
    }
    experiment = study_guidance if arguments.study else score_models
    options = {"data": arguments.data, "judge": arguments.judge, "progress": False}
    experiment(common, arguments.out / "comparison", **options)


if __name__ == "__main__":
    main()
