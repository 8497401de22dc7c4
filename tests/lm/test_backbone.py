"""The forward pass against Transformers' logits, and the ways in which loading fails."""

import functools
import json
import shutil

import huggingface_hub.constants
import numpy as np
import pytest
import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.lm import pretrained
from keras_tgeacm.lm.attention import ReplyAttention
from keras_tgeacm.lm.backbone import Backbone
from keras_tgeacm.lm.packing import Packing
from keras_tgeacm.lm.pretrained import ENGLISH_BACKBONE, Pretrained
from tools.tiny_backbone import KINDS

pytestmark = pytest.mark.xdist_group("lm")


def load(name):
    source = Pretrained(str(name))
    backbone = Backbone(source.architecture)
    backbone.load(source.weights())
    return backbone


@pytest.fixture(scope="module")
def tiny(tiny_folder):
    return functools.cache(lambda kind: load(tiny_folder(kind)))


def logits(backbone, hidden, case):
    return backbone.features(hidden).numpy() @ backbone.output_table().numpy()[case["tokens"]].T


def read(backbone, rows):
    """Reads rows in which -1 is padding."""
    ids = tf.constant(rows)
    packing = Packing.of(ids, ids >= 0)
    hidden, cache = backbone.read(ids, packing)
    return packing.unpack(hidden), cache


@pytest.mark.parametrize("kind", KINDS)
def test_logits_are_transformers_with_padding_on_either_side(tiny, reference, kind):
    case = reference[kind]
    ids, other = case["ids"], [*case["ids"][:4], *[7] * 13]
    hidden, _ = read(tiny(kind), [other, [*ids, -1, -1, -1], [-1, -1, -1, *ids]])
    found = logits(tiny(kind), hidden, case)
    np.testing.assert_allclose(found[1, :-3], case["logits"], atol=1e-4)
    np.testing.assert_allclose(found[2, 3:], case["logits"], atol=1e-4)


def test_smollm_gives_transformers_logits(reference):
    case, backbone = reference[ENGLISH_BACKBONE.removeprefix("hf://")], load(ENGLISH_BACKBONE)
    hidden, _ = read(backbone, [case["ids"]])
    # The wrong epsilon would move them by 0.007.
    np.testing.assert_allclose(logits(backbone, hidden[0], case), case["logits"], atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sources", [[1], [0, 1, 1, 0], [1, 1, 2, 1, 1, 1, 0]])
def test_replies_continue_the_prompt_that_they_share(tiny, reference, kind, sources):
    backbone, case = tiny(kind), reference[kind]
    ids, lengths = np.array(case["ids"], np.int32), np.array([3, 9, 6])
    _, prompts = read(backbone, [[*ids[:length], *[-1] * (9 - length)] for length in lengths])
    past, starts = None, lengths[sources][:, None]
    for columns in ([0, 1], [2], [3]):
        real = tf.fill([len(sources), len(columns)], True)
        attention = ReplyAttention(prompts, tf.constant(sources), past, real)
        places = (starts + columns).ravel()
        done = backbone.run(backbone.embed(ids[places]), attention, range(-3, 0))
        expected = np.array(case["logits"])[places]
        np.testing.assert_allclose(logits(backbone, done.hidden, case), expected, atol=1e-4)
        past = attention.grown([(done.keys, done.values)])


def test_packing_keeps_each_distinct_prefix_once():
    ids = tf.constant([[5, 6, 7, -1], [5, 6, 8, 7], [9, 6, 7, -1], [5, 6, 7, -1]])
    packing = Packing.of(ids, ids >= 0)
    assert packing.pack(ids).numpy().tolist() == [5, 6, 7, 8, 7, 9, 6, 7]
    np.testing.assert_array_equal(tf.where(ids >= 0, packing.unpack(packing.pack(ids)), -1), ids)


def read_all(folder):
    source = Pretrained(str(folder))
    return source.tokenizer(), source.chat_template(""), list(source.weights())


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", {"model_type": "gpt2"}, "architecture is 'gpt2'"),
        ("config.json", {"attention_bias": True}, "sets attention_bias"),
        ("config.json", {"quantization_config": {"bits": 4}}, "sets quantization_config"),
        ("config.json", {"registered_name": "Anything"}, "sets registered_name"),
        ("config.json", {"rope_scaling": {"rope_type": "yarn"}}, "'yarn'"),
        ("tokenizer.json", {"pre_tokenizer": None}, "not byte-level BPE"),
        ("tokenizer_config.json", {"chat_template": None}, "no chat template"),
        ("tokenizer_config.json", {"chat_template": "hello"}, "drops or repeats turns"),
        ("tokenizer_config.json", {"chat_template": "{{ ''.__class__.__mro__ }}"}, "unsafe"),
    ],
)
def test_an_unsupported_backbone_is_named_with_its_cause(
    tiny_folder, tmp_path, file, change, cause
):
    folder = shutil.copytree(tiny_folder("smollm"), tmp_path / "backbone")
    (folder / file).write_text(json.dumps(json.loads((folder / file).read_bytes()) | change))
    with pytest.raises(UserError, match=f"not supported: .*{cause}.*Choose a chat model"):
        read_all(folder)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_file_is_reported(tiny_folder, tmp_path, file):
    folder = shutil.copytree(tiny_folder("smollm"), tmp_path / "backbone")
    (folder / file).write_bytes((folder / file).read_bytes()[:100])
    with pytest.raises(UserError, match="incomplete or damaged"):
        read_all(folder)


def test_pickled_weights_are_not_read(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder("smollm"), tmp_path / "backbone")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="no model.safetensors"):
        read_all(folder)


def test_a_failed_download_says_what_to_do(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match="cannot download hf://no/such-model .* HF_ENDPOINT"):
        Pretrained("hf://no/such-model")
    with pytest.raises(UserError, match="not a folder.*hf://OWNER/NAME"):
        Pretrained("no/such-model")


def test_too_little_memory_is_found_from_the_configuration_alone(
    tiny_folder, tmp_path, monkeypatch
):
    config = json.loads((tiny_folder("qwen3") / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 10**9}))
    with pytest.raises(UserError, match="GB of memory, .* smaller model"):
        Pretrained(str(tmp_path)).require_memory()
    Pretrained(str(tiny_folder("qwen3"))).require_memory()
    (tmp_path / "memory.max").write_text("1000000000\n")
    monkeypatch.setattr(pretrained, "_CONTAINER_LIMIT", tmp_path / "memory.max")
    with pytest.raises(UserError, match="GB of memory"):
        Pretrained(str(tiny_folder("qwen3"))).require_memory()
