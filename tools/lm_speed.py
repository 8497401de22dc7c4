"""Races tgeacm-lm's replies against Transformers', on the same weights, token ids and lengths.

Usage: python -m tools.lm_speed DATA PEER_PYTHON

PEER_PYTHON is the interpreter of an environment with torch and transformers. Each side runs in
float32, one after the other, and is timed after a warm-up.
"""

import argparse
import itertools
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.markdown import print_table

BACKBONE = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH_PROMPTS, SINGLE_PROMPTS, REPLY_TOKENS = 32, 3, 16
_STRIDE = 41  # Neighbouring rows are one conversation, whose shared turns would favour us.


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def reply_speeds(reply: Callable[[list[Any]], Any], prompts: list[Any]) -> dict[str, float]:
    reply(prompts[:1])
    batch = timed(lambda: reply(prompts))
    singles = timed(lambda: [reply([prompt]) for prompt in prompts[:SINGLE_PROMPTS]])
    return {
        "Tokens a second, in a batch": len(prompts) * REPLY_TOKENS / batch,
        "Single replies a second": SINGLE_PROMPTS / singles,
    }


def ours(data: Path) -> tuple[dict[str, float], list[list[int]]]:
    """Returns our figures, and the prompts as ids for the peer."""
    from keras_tgeacm.runtime import import_tensorflow_quietly

    import_tensorflow_quietly()
    import keras_tgeacm as tg
    from keras_tgeacm.text.tokenizer import as_tensor

    corpus = tg.load_corpus(data)
    model: Any = tg.build_model("tgeacm-lm", corpus, {"model.backbone": f"hf://{BACKBONE}"})
    pairs = list(itertools.islice(corpus.pairs("valid"), 0, BATCH_PROMPTS * _STRIDE, _STRIDE))

    def reply(pairs: list[Any]) -> None:
        lengths = {"min_length": REPLY_TOKENS, "max_length": REPLY_TOKENS}
        posts, contexts = [pair.post for pair in pairs], [pair.context for pair in pairs]
        model.reply(posts, context=contexts, search="greedy", **lengths)

    texts = [pair.post for pair in pairs], ["\n".join(pair.context) for pair in pairs]
    prompts, _ = model.text.prompt_ids(*map(as_tensor, texts))
    return reply_speeds(reply, pairs), [[*ids, model.text.start] for ids in prompts.to_list()]


def peer(prompts: list[list[int]]) -> dict[str, float]:
    import torch
    import transformers
    from torch.nn.utils.rnn import pad_sequence

    model = transformers.AutoModelForCausalLM.from_pretrained(BACKBONE, dtype=torch.float32)

    def padded(rows: list[list[int]]) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], True, 0, "left")

    def reply(prompts: list[list[int]]) -> None:
        model.generate(
            padded(prompts),
            attention_mask=padded([[1] * len(prompt) for prompt in prompts]),
            min_new_tokens=REPLY_TOKENS,
            max_new_tokens=REPLY_TOKENS,
            do_sample=False,
        )

    return reply_speeds(reply, prompts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    arguments = parser.parse_args()
    mine, prompts = ours(arguments.data)
    code = "import json, sys, tools.lm_speed as t; print(json.dumps(t.peer(json.load(sys.stdin))))"
    command = [arguments.peer_python, "-c", code]
    theirs = json.loads(subprocess.check_output(command, input=json.dumps(prompts), text=True))
    rows = [(name, value, theirs[name], value / theirs[name]) for name, value in mine.items()]
    print_table(
        ["", "tgeacm-lm", "Transformers", "Ratio"],
        ([name, *(f"{value:.2f}" for value in values)] for name, *values in rows),
    )


if __name__ == "__main__":
    main()
