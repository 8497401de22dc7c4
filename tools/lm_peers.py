"""The peers' side of `tools.lm_speed`. Each runs in a process of its own.

Usage: python -m tools.lm_peers NAME < workload.json
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BACKBONE = "HuggingFaceTB/SmolLM2-135M-Instruct"
REPLY_TOKENS, EPOCHS = 16, 3
BATCH, SINGLE = "Tokens a second, in a batch", "Single replies a second"
TUNING, LOSS = "Pairs a second, tuning", "Validation loss after tuning"

_SINGLE_PROMPTS = 3
_NO_LOSS = -100

type Figures = dict[str, float]
type Ids = list[list[int]]


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def reply_speeds(reply: Callable[[list[Any]], Any], prompts: list[Any]) -> Figures:
    """Takes the faster of two rounds, so that nobody is charged for compiling."""

    def fastest(batches: list[list[Any]]) -> float:
        return min(timed(lambda: list(map(reply, batches))) for _ in range(2))

    return {
        BATCH: len(prompts) * REPLY_TOKENS / fastest([prompts]),
        SINGLE: _SINGLE_PROMPTS / fastest([[prompt] for prompt in prompts[:_SINGLE_PROMPTS]]),
    }


def transformers(prompts: Ids, **_: Any) -> Figures:
    model = _torch_model()

    def reply(prompts: Ids) -> None:
        model.generate(
            _padded(prompts, 0, "left"),
            attention_mask=_padded([[1] * len(prompt) for prompt in prompts], 0, "left"),
            min_new_tokens=REPLY_TOKENS,
            max_new_tokens=REPLY_TOKENS,
            do_sample=False,
        )

    return reply_speeds(reply, prompts)


def peft(train: list[Ids], valid: list[Ids], settings: dict[str, Any], **_: Any) -> Figures:
    """LoRA of our rank on our layers. Batches hold like lengths, and only replies get logits."""
    import torch
    from peft import LoraConfig, get_peft_model

    base = _torch_model()
    depth, own, rate = base.config.num_hidden_layers, settings["model"], settings["training"]
    config = LoraConfig(
        r=own["rank"],
        lora_alpha=2 * own["rank"],
        target_modules=[f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")],
        layers_to_transform=list(range(depth - own["tuned_layers"], depth)),
    )
    model = get_peft_model(base, config)
    optimizer = torch.optim.Adam(model.parameters(), rate["learning_rate"])

    def batches(pairs: list[Ids]) -> list[tuple[Ids, ...]]:
        ordered = sorted(pairs, key=lambda pair: sum(map(len, pair)))
        return list(itertools.batched(ordered, rate["batch_size"], strict=False))

    def costs(batch: tuple[Ids, ...]) -> Any:
        ids = _padded([prompt + reply for prompt, reply in batch], 0, "right")
        labels = _padded([[_NO_LOSS] * len(p) + reply for p, reply in batch], _NO_LOSS, "right")
        states, labels = base.model(ids[:, :-1], use_cache=False).last_hidden_state, labels[:, 1:]
        logits = base.lm_head(states[labels >= 0])
        return torch.nn.functional.cross_entropy(logits, labels[labels >= 0], reduction="none")

    def tune() -> None:
        epoch = batches(train)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, EPOCHS * len(epoch))
        for place in torch.cat([torch.randperm(len(epoch)) for _ in range(EPOCHS)]):
            costs(epoch[place]).mean().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()

    seconds = timed(tune)
    with torch.no_grad():
        loss = torch.cat([costs(batch) for batch in batches(valid)]).mean().item()
    return {TUNING: EPOCHS * len(train) / seconds, LOSS: loss}


def keras_hub(prompts: Ids, **_: Any) -> Figures:
    import numpy as np
    from keras_hub.models import Llama3Backbone, Llama3CausalLM

    model = Llama3CausalLM(Llama3Backbone.from_preset(f"hf://{BACKBONE}", dtype="float32"))
    model.compile(sampler="greedy")

    def reply(prompts: Ids) -> None:
        # It has one position for a whole batch, so left padding spares it the most steps.
        longest = max(map(len, prompts))
        ids = np.array([np.pad(p, (longest - len(p), REPLY_TOKENS)) for p in prompts], np.int32)
        mask = np.broadcast_to(np.arange(ids.shape[1]) < longest, ids.shape)
        model.generate({"token_ids": ids, "padding_mask": mask}, stop_token_ids=None)

    return reply_speeds(reply, prompts)


def llama_cpp(prompts: Ids, bench: str, **_: Any) -> Figures:
    """Its own benchmark, which draws random tokens: prompts have our mean length."""
    length = round(sum(map(len, prompts)) / len(prompts))
    with tempfile.TemporaryDirectory() as folder:
        _write_gguf(file := Path(folder, "model.gguf"))
        options = f"-npp {length} -ntg {REPLY_TOKENS} -npl 1,{len(prompts)} -c 8192 -t 2"
        command = [bench, "-m", str(file), *options.split(), "--output-format", "jsonl"]
        lines = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).splitlines()
    single, batch = (json.loads(line)["t"] for line in lines if line.startswith("{"))
    return {BATCH: len(prompts) * REPLY_TOKENS / batch, SINGLE: 1 / single}


def _write_gguf(file: Path) -> None:
    """For timing only: the rotary halves are not reordered, and there is no tokenizer."""
    import gguf

    model = _torch_model()
    config, writer = model.config, gguf.GGUFWriter(file, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in model.named_parameters():
        writer.add_tensor(names.get_name(name, [".weight"]), weight.detach().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _torch_model() -> Any:
    import torch
    from transformers import AutoModelForCausalLM

    torch.manual_seed(0)
    return AutoModelForCausalLM.from_pretrained(BACKBONE, dtype=torch.float32)


def _padded(rows: Ids, padding: int, side: str) -> Any:
    import torch

    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, padding, side)


if __name__ == "__main__":
    peer = {each.__name__: each for each in (transformers, peft, keras_hub, llama_cpp)}[sys.argv[1]]
    print(json.dumps(peer(**json.load(sys.stdin))))
