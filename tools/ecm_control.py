"""What limits ECM's control accuracy under greedy search: the code, the word lists or the data.

Usage: python -m tools.ecm_control RUN DATA OUT LEXICON --judge DIR [--posts 300] [--steps 200]

It decodes a trained ECM in several ways, and then trains it a little further in several ways.
Every validation post is asked for every emotion but `other`.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools.markdown import print_table

_SEARCHES: dict[str, dict[str, Any]] = {
    "Greedy": {},
    "Beam 20": {"search": "beam", "beam_width": 20},
    "Sampled among 1,000 words": {"search": "sample", "top_k": 1000},
}


def rows(arguments: argparse.Namespace) -> Iterator[list[str]]:
    """The header, and then a row for each way."""
    from keras_tgeacm.config.decoding import DecodingOptions
    from keras_tgeacm.evaluation.judging import Judge
    from keras_tgeacm.models.loading import load_live_model
    from keras_tgeacm.text.tokenizer import segment
    from keras_tgeacm.training.train import train

    judge, trained = Judge(arguments.judge), load_live_model(arguments.run)
    emotions = [name for name in trained.emotions if name != NEUTRAL]
    pairs = list(read_pairs(arguments.data / "valid.jsonl"))
    posts = list(dict.fromkeys(pair.post for pair in pairs))[: arguments.posts]

    def cells(model: Any, replies: Mapping[str, Sequence[str]]) -> list[str]:
        lists = dict(zip(model.emotions, model.blueprint.facts["emotion_words"], strict=True))
        right, listed = [], []
        for emotion, texts in replies.items():
            words = {model.text.vocabulary.words[word] for word in lists[emotion]}
            right.append(np.mean(judge.ranks(texts, [emotion] * len(texts)) == 1))
            listed.append(np.mean([not words.isdisjoint(text) for text in segment(texts)]))
        return [f"{share:.2f}" for share in (np.mean(right), *right, np.mean(listed))]

    def decoded(model: Any, **changes: Any) -> list[str]:
        options = DecodingOptions(**changes).model_dump()  # With every rule off.
        replies = {name: model.reply(posts, name, **options) for name in emotions}
        return cells(model, {name: [each.text for each in own] for name, own in replies.items()})

    yield ["", "Control", *emotions, "Has a listed word"]
    real = {
        name: [pair.response for pair in pairs if list(pair.response_emotion[:1]) == [name]]
        for name in emotions
    }
    yield ["The real replies", *cells(trained, real)]
    for name, options in _SEARCHES.items():
        yield [name, *decoded(trained, **options)]
    further = {"training.init": str(arguments.run), "training.steps": arguments.steps}
    further |= {"text.context_turns": trained.context_turns, "model.copying": trained.copies}
    variants: dict[str, dict[str, Any]] = {
        "unchanged": {},
        "balanced": {"training.balance": 1},
        "lexicon": {"model.lexicon": str(arguments.lexicon)},
    }
    for name, changes in variants.items():
        model = train(
            "ecm", arguments.data, arguments.out / name, further | changes, progress=False
        )
        yield [f"Greedy, trained further: {name}", *decoded(model)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Why ECM's greedy control is low.")
    for name in ("run", "data", "out", "lexicon"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--judge", required=True)
    parser.add_argument("--posts", type=int, default=300)
    parser.add_argument("--steps", type=int, default=200)
    arguments = parser.parse_args()
    import_tensorflow_quietly()
    table = rows(arguments)
    print_table(next(table), table)


if __name__ == "__main__":
    main()
