"""Writes a tiny random backbone in Hugging Face's format, for tests.

Usage: python -m tools.tiny_backbone smollm|llama3|qwen3 FOLDER

Each kind has its family's configuration, tokenizer steps and style of chat template.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

KINDS = ("smollm", "llama3", "qwen3")
VOCABULARY_SIZE = 400

_TEXT = (
    "I'm so happy for you, that is the best news! We don't know what they'll do in 2024. "
    "Sorry to hear that... how are you feeling today? aaaa aaa !!!! 今天很开心，我们今天去哪里？"
)
_TOY_WORDS = ["fine", "awful", "lovely", " cat dog fox owl hen pig cow bee indeed"]
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_CHATML = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}"
    "{% endfor %}{{ '<|im_start|>assistant\n' }}"
)
_TEMPLATES = {
    "smollm": _CHATML,
    "qwen3": _CHATML + "{% if not enable_thinking %}{{ '<think>\n\n</think>\n\n' }}{% endif %}",
    "llama3": "{{ bos_token }}{% for m in messages %}"
    "{{ '<|start|>' + m.role + '<|stop|>\n\n' + m.content | trim + '<|eot_id|>' }}"
    "{% endfor %}{{ '<|start|>assistant<|stop|>\n\n' }}",
}
_SPECIAL = {
    "smollm": ["<|endoftext|>", "<|im_start|>", "<|im_end|>"],
    "qwen3": ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<think>", "</think>"],
    "llama3": ["<|begin|>", "<|end_of_text|>", "<|eot_id|>", "<|start|>", "<|stop|>"],
}
_CONFIGS: dict[str, dict[str, Any]] = {
    "smollm": {"model_type": "llama"},
    "qwen3": {
        "model_type": "qwen3",
        "head_dim": 12,
        "use_sliding_window": False,
        "sliding_window": None,
    },
    "llama3": {
        "model_type": "llama",
        "tie_word_embeddings": False,
        "rope_scaling": {
            "rope_type": "llama3",
            "factor": 8.0,
            "low_freq_factor": 1.0,
            "high_freq_factor": 4.0,
            "original_max_position_embeddings": 32,
        },
    },
}


def write_backbone(kind: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "vocab_size": VOCABULARY_SIZE,
        "num_hidden_layers": 3,
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "rms_norm_eps": 1e-2,  # Large enough to show if it is ignored.
        "rope_theta": 100.0,
        "tie_word_embeddings": True,
        **_CONFIGS[kind],
    }
    special = _SPECIAL[kind]
    chat = {"chat_template": _TEMPLATES[kind], "bos_token": special[0], "eos_token": special[2]}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text(json.dumps(chat))
    _tokenizer(kind).save(str(folder / "tokenizer.json"))
    save_file(_weights(config), folder / "model.safetensors", {"format": "pt"})
    return folder


def _tokenizer(kind: str) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(ignore_merges=kind == "llama3"))
    words = Regex(_WORDS.replace("DIGITS", r"\p{N}" if kind == "qwen3" else r"\p{N}{1,3}"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Digits(True)
            if kind == "smollm"
            else pre_tokenizers.Split(words, "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=kind == "smollm"),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    if kind == "qwen3":
        tokenizer.normalizer = normalizers.NFC()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE - 20,  # Qwen3's table also has rows that no token uses.
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        special_tokens=_SPECIAL[kind] if kind == "smollm" else [],
        show_progress=False,
    )
    tokenizer.train_from_iterator([_TEXT, *_TOY_WORDS * 2], trainer)
    if kind == "llama3":  # As in Llama 3, some tokens are beyond the reach of the merges.
        stored = json.loads(tokenizer.to_str())
        del stored["model"]["merges"][-40:]
        tokenizer = Tokenizer.from_str(json.dumps(stored))
    tokenizer.add_special_tokens(_SPECIAL[kind])
    return tokenizer


def _weights(config: dict[str, Any]) -> dict[str, np.ndarray]:
    width, inner, head = (
        config["hidden_size"],
        config["intermediate_size"],
        config.get("head_dim", 8),
    )
    queries, keys = config["num_attention_heads"] * head, config["num_key_value_heads"] * head
    layer: dict[str, tuple[int, ...]] = {
        "input_layernorm": (width,),
        "post_attention_layernorm": (width,),
        "self_attn.q_proj": (queries, width),
        "self_attn.k_proj": (keys, width),
        "self_attn.v_proj": (keys, width),
        "self_attn.o_proj": (width, queries),
        "mlp.gate_proj": (inner, width),
        "mlp.up_proj": (inner, width),
        "mlp.down_proj": (width, inner),
    }
    if config["model_type"] == "qwen3":
        layer |= {"self_attn.q_norm": (head,), "self_attn.k_norm": (head,)}
    shapes = {"model.embed_tokens": (VOCABULARY_SIZE, width), "model.norm": (width,)}
    for index in range(config["num_hidden_layers"]):
        shapes |= {f"model.layers.{index}.{name}": shape for name, shape in layer.items()}
    if not config["tie_word_embeddings"]:
        shapes["lm_head"] = (VOCABULARY_SIZE, width)
    random = np.random.RandomState(0)  # Unlike a Generator's, its draws are the same for ever.
    return {
        f"{name}.weight": random.normal(len(shape) == 1, 0.25, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


if __name__ == "__main__":
    write_backbone(sys.argv[1], Path(sys.argv[2]))
