"""The versions of an export's signatures. A stored graph cannot change, so its calls do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from keras_tgeacm.decoding.answers import Outputs
from keras_tgeacm.formats import Format, Record

type Columns = dict[str, list[Any]]
"""The inputs of a signature, each with one value for each post."""

_NEW_OPTIONS = {"echo_penalty": 0.0, "no_echo_ngram": 0}
_NEW_INPUTS = ("context", *_NEW_OPTIONS)


def _with_context(description: Record) -> Record:
    options = {**description["default_options"], **_NEW_OPTIONS}
    return {**description, "context_turns": 0, "gives_likelihood": True, "default_options": options}


EXPORT_FORMAT = Format(_with_context)


def run_version_1(
    run: Callable[[str, Columns], Outputs], signature: str, inputs: Columns
) -> Outputs:
    """Answers a call of today's `signature` with the signatures of a version 1 export."""
    inputs = {name: column for name, column in inputs.items() if name not in _NEW_INPUTS}
    blanks = [""] * len(inputs["post"])

    def score(posts: list[str], responses: list[str]) -> Outputs:
        return run("score", {"post": posts, "response": responses, "emotion": blanks})

    if signature == "score_conversation":
        outputs = dict(run("score", inputs))
    elif signature == "rank":
        alone, given = (score(posts, inputs["response"]) for posts in (blanks, inputs["post"]))
        outputs = {"fit": alone["nll"] - given["nll"]}
    else:
        outputs = dict(run(signature, {**inputs, "topic_bonus": [0.0] * len(blanks)}))
        outputs["prompt_tokens"] = np.array([sum(map(bool, row)) for row in outputs["post_words"]])
        outputs["reply_tokens"] = score(blanks, outputs["response"].tolist())["tokens"] - 1
    return {**outputs, "error": np.array(blanks)}
