"""Races tgeacm-lm against its peers, on the same weights, token ids and lengths.

Usage: python -m tools.lm_speed DATA PEER_PYTHON [--llama-bench llama-batched-bench]

PEER_PYTHON is the interpreter of an environment with torch, transformers, peft and gguf.
The contenders run in float32, one after the other.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import orjson

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import read_pairs
from keras_tgeacm.runtime import import_tensorflow_quietly
from tools import lm_peers
from tools.lm_peers import BACKBONE, EPOCHS, LOSS, REPLY_TOKENS, TUNING, Figures, Ids
from tools.markdown import print_table

TRAINING_PAIRS, VALIDATION_PAIRS = 160, 32
_STRIDE = 17  # Neighbouring rows are one conversation, whose shared turns would favour us.


def ours(train: list[Pair], valid: list[Pair], folder: Path) -> tuple[Figures, dict[str, Any]]:
    """Returns our figures, and the same work as ids for the peers."""
    import_tensorflow_quietly()
    import keras_tgeacm as tg
    from keras_tgeacm.text.tokenizer import as_tensor

    for split, pairs in {"train": train, "valid": valid}.items():
        rows = (orjson.dumps(pair._asdict()) + b"\n" for pair in pairs)
        (folder / f"{split}.jsonl").write_bytes(b"".join(rows))
    corpus = tg.load_corpus(folder)
    changes = {"model.backbone": f"hf://{BACKBONE}", "training.epochs": EPOCHS}
    model: Any = tg.build_model("tgeacm-lm", corpus, changes)

    def reply(pairs: list[Pair]) -> None:
        lengths = {"min_length": REPLY_TOKENS, "max_length": REPLY_TOKENS}
        posts, contexts = [pair.post for pair in pairs], [pair.context for pair in pairs]
        model.reply(posts, context=contexts, search="greedy", **lengths)

    def ids(pairs: list[Pair]) -> list[Ids]:
        posts, responses, _, _, contexts = zip(*pairs, strict=True)
        prompts, _ = model.text.prompt_ids(as_tensor(posts), as_tensor(map("\n".join, contexts)))
        replies = model.text.reply_ids(as_tensor(responses))
        return [
            [[*prompt, model.text.start], reply[: model.settings.text.max_length + 1]]
            for prompt, reply in zip(prompts.to_list(), replies.to_list(), strict=True)
        ]

    figures = lm_peers.reply_speeds(reply, valid)
    epoch = corpus.dataset("train", model)
    seconds = lm_peers.timed(lambda: model.fit(epoch, epochs=EPOCHS, verbose=0))
    loss = model.evaluate(corpus.dataset("valid", model), verbose=0, return_dict=True)["nll"]
    work = {"train": ids(train), "valid": ids(valid), "settings": model.settings.model_dump()}
    work["prompts"] = [prompt for prompt, _ in work["valid"]]
    return figures | {TUNING: EPOCHS * len(train) / seconds, LOSS: loss}, work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--llama-bench", help="llama.cpp's llama-batched-bench")
    given = parser.parse_args()
    train, valid = (
        list(itertools.islice(read_pairs(given.data / name), 0, count * _STRIDE, _STRIDE))
        for name, count in {"train.jsonl": TRAINING_PAIRS, "valid.jsonl": VALIDATION_PAIRS}.items()
    )
    with tempfile.TemporaryDirectory() as folder:
        mine, work = ours(train, valid, Path(folder))

    def race(name: str, python: str = given.peer_python) -> Figures:
        command, text = [python, "-m", "tools.lm_peers", name], {**work, "bench": given.llama_bench}
        output = subprocess.check_output(command, input=json.dumps(text), text=True)
        print(name, output, file=sys.stderr)
        return json.loads(output.splitlines()[-1])

    print("ours", mine, file=sys.stderr)
    columns = {"tgeacm-lm": mine, "Transformers": race("transformers") | race("peft")}
    columns["KerasHub"] = race("keras_hub", sys.executable)
    if given.llama_bench:
        columns["llama.cpp"] = race("llama_cpp")
    print_table(
        ["", *columns],
        ([row, *(f"{c[row]:.2f}" if row in c else "" for c in columns.values())] for row in mine),
    )


if __name__ == "__main__":
    main()
