"""Computes with Transformers the logits and prompt that tests/lm holds ours against.

Usage, in an environment with torch and transformers:
    python -m tools.lm_reference > tests/lm/reference.json
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers

from tools.tiny_backbone import KINDS, VOCABULARY_SIZE, write_backbone

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
SYSTEM_PROMPT = "Be kind."
TURNS = ["Guess what?", "What's up?", "I passed all 12 exams, 太好了!"]


def logits_of(source: str | Path, ids: list[int], tokens: list[int]) -> dict[str, Any]:
    """The logits of `tokens` after each of `ids`."""
    model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    with torch.no_grad():
        logits = model(torch.tensor([ids])).logits[0][:, tokens]
    return {"ids": ids, "tokens": tokens, "logits": logits.double().round(decimals=5).tolist()}


def main() -> None:
    reference: dict[str, Any] = {"transformers": transformers.__version__}
    ids = [index * 37 % VOCABULARY_SIZE for index in range(1, 15)]
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            reference[kind] = logits_of(write_backbone(kind, Path(folder)), ids, [5, 99, 250, 399])
    roles = ["system", "user", "assistant", "user"]
    messages = [
        {"role": role, "content": text}
        for role, text in zip(roles, [SYSTEM_PROMPT, *TURNS], strict=True)
    ]
    prompt = transformers.AutoTokenizer.from_pretrained(SMOLLM).apply_chat_template(
        messages, add_generation_prompt=True, return_dict=True
    )
    reference[SMOLLM] = {
        "system_prompt": SYSTEM_PROMPT,
        "turns": TURNS,
        **logits_of(SMOLLM, prompt["input_ids"], [2, 57, 198, 30000]),
    }
    print("{\n" + ",\n".join(json.dumps({k: v})[1:-1] for k, v in reference.items()) + "\n}")


if __name__ == "__main__":
    main()
