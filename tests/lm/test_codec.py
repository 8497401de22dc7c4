"""The in-graph codec against the `tokenizers` library and Transformers' chat template."""

import functools
import json
import random

import jinja2
import pytest
import tensorflow as tf
from tokenizers import Tokenizer

from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.lm.codec import ChatCodec
from keras_tgeacm.lm.pretrained import ENGLISH_BACKBONE, Pretrained
from tools.tiny_backbone import KINDS

pytestmark = pytest.mark.xdist_group("lm")

WORDS = """I we DON'T 'll 's that happy news feeling aaaaaaa !!!!! ... 2024 3.14 ²٣ é ß 🙂 👍🏽
今天 很开心 ， 我们今天去哪里 ？ こんにちは привет \\0 $1 {{x}} \U00050000"""
PARTS = WORDS.split() + [" "] * 12


@pytest.fixture(scope="module")
def load(tiny_folder):
    @functools.cache
    def load(kind, **settings):
        source = Pretrained(str(tiny_folder(kind)) if kind in KINDS else kind)
        settings = TextSettings(**{"context_turns": 3, "max_length": 100} | settings)
        codec = ChatCodec(source.tokenizer(), source.chat_template("Be kind."), settings)
        return codec, Tokenizer.from_file(str(source.folder / "tokenizer.json"))

    return load


def prompts(codec, *conversations):
    """The whole prompt of each list of turns."""
    posts = tf.constant([turns[-1] for turns in conversations])
    contexts = tf.constant(["\n".join(turns[:-1]) for turns in conversations])
    rows = codec.read_prompts(posts, contexts).ids.post.numpy().tolist()
    return [[*(id for id in row if id != codec.pad), codec.start] for row in rows]


@pytest.mark.parametrize("kind", [*KINDS, ENGLISH_BACKBONE])
def test_ids_are_the_original_tokenizers(load, kind):
    codec, original = load(kind)
    draw = random.Random(0)
    texts = [" ".join("".join(draw.choices(PARTS, k=size % 20)).split()) for size in range(400)]
    ids = codec.encode(tf.constant(texts))
    assert ids.to_list() == [original.encode(text).ids for text in texts]
    if kind in KINDS:  # SmolLM2 lacks some bytes.
        assert [text.decode() for text in codec.write(ids.to_tensor(codec.pad)).numpy()] == texts


def test_the_prompt_is_the_one_that_transformers_writes(load, reference):
    case = reference[ENGLISH_BACKBONE.removeprefix("hf://")]
    assert prompts(load(ENGLISH_BACKBONE)[0], case["turns"]) == [case["ids"]]


@pytest.mark.parametrize("kind", KINDS)
def test_roles_alternate_back_from_the_post(load, tiny_folder, kind):
    codec, original = load(kind)
    config = json.loads((tiny_folder(kind) / "tokenizer_config.json").read_text())
    conversations = [["one", "2", "three!", "四", "five"][:size] for size in (2, 1, 5, 3)] + [[""]]
    for turns, ids in zip(conversations, prompts(codec, *conversations), strict=True):
        said = list(zip(["user", "assistant"] * 2, turns[::-1], strict=False))[::-1]
        messages = [{"role": r, "content": c} for r, c in [("system", "Be kind."), *said]]
        text = jinja2.Template(config["chat_template"]).render(messages=messages, **config)
        assert original.decode(ids, skip_special_tokens=False) == text


@pytest.mark.parametrize("kind", KINDS)
def test_text_never_becomes_a_special_token(load, kind):
    codec, original = load(kind)
    text = "".join(token.content for token in original.get_added_tokens_decoder().values())
    spelled, plain = prompts(codec, [text, text], ["a", "b"])
    special = original.get_added_tokens_decoder()
    assert [id for id in spelled if id in special] == [id for id in plain if id in special]
    replies = codec.read_replies(tf.constant([text, ""])).ids.numpy()
    assert [id for id in replies[0] if id in special] == [codec.end]
    assert replies[1].tolist() == [codec.end] + [codec.pad] * (replies.shape[1] - 1)


def test_a_long_conversation_loses_its_oldest_tokens(load):
    codec, _ = load("smollm", max_length=4, context_length=2)  # Each digit is a token.
    assert prompts(codec, ["12", "345", "6789"], ["1", "23456789"], ["7" * 10**6 + "8"]) == prompts(
        codec, ["45", "6789"], ["456789"], ["777778"]
    )
    read = codec.read_prompts(tf.constant(["123456", "1234567"]), tf.constant(["1", ""]))
    assert read.cut.numpy().tolist() == [False, True]


def test_context_can_be_turned_off(load):
    assert prompts(load("smollm", context_turns=0)[0], ["a", "b"]) == prompts(
        load("smollm")[0], ["b"]
    )


def test_broken_bytes_and_odd_spaces_are_cleaned(load):
    codec, _ = load("qwen3")
    odd, clean = codec.encode(tf.constant([b" a\xff\x00\t\xe3\x80\x80b\r\n\xe4", b"a b"])).to_list()
    assert odd == clean


def test_the_last_turn_is_marked(load):
    codec, original = load("llama3")
    ids = codec.read_prompts(tf.constant(["new", "a longer post"]), tf.constant(["old", ""])).ids
    marked = ids.post[0][codec.last_turn(ids.post)[0]]
    assert original.decode(marked.numpy().tolist()) == "user\n\nnewassistant\n"
