"""An export as a server meets it: raw tensors, with no Python checks in front."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import requests
import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.row_options import option_columns
from tools import c_runtime
from tools.serving_ops import unlinked_ops

POSTS = ["awful cat", "today lovely owl 今天放假"]
HUGE = "好".encode() * 3_500_000
ODD_POSTS = [b"", b"   ", b"\xff\xfe\xe4\xbd", "😀😀".encode(), b"\0", HUGE]


def run(signature, **inputs):
    tensors = {name: tf.convert_to_tensor(value) for name, value in inputs.items()}
    return {name: tensor.numpy() for name, tensor in signature(**tensors).items()}


def with_options(signatures, posts, options, **columns):
    columns = {**option_columns(options, len(posts)), **columns}
    blanks = dict.fromkeys(["context", "emotion"], [""] * len(posts))
    return run(signatures["with_options"], post=posts, **blanks, **columns)


def beyond_limits():
    for name, field in DecodingOptions.model_json_schema()["properties"].items():
        kind = int if field["type"] == "integer" else float
        if field.get("maximum", 2**31) < 2**31 - 1:
            yield name, kind(field["maximum"] + 1)
        if "minimum" in field:
            yield name, kind(field["minimum"] - 1)
    yield from [("top_p", 0.0), ("temperature", np.nan), ("search", "best"), ("min_length", 199)]


@pytest.mark.parametrize(
    "name", ["serving_default", "conversation", "with_options", "score", "rank", "describe"]
)
def test_an_empty_batch_gets_no_rows(signatures, name):
    specs = signatures[name].structured_input_signature[1]
    outputs = run(signatures[name], **{n: tf.zeros([0], spec.dtype) for n, spec in specs.items()})
    assert {len(rows) for rows in outputs.values()} == {0}


def test_odd_posts_leave_the_other_rows_unchanged(signatures):
    alone = run(signatures["serving_default"], post=POSTS)
    mixed = run(signatures["serving_default"], post=[POSTS[0], *ODD_POSTS, POSTS[1]])
    assert list(mixed["response"][[0, -1]]) == list(alone["response"])
    for name in ("post_emotion", "response_emotion"):
        np.testing.assert_allclose(mixed[name][[0, -1]], alone[name], atol=1e-5)
        np.testing.assert_allclose(mixed[name].sum(axis=1), 1, atol=1e-5)
    assert list(mixed["cut"][1:-1]) == [post is HUGE for post in ODD_POSTS]


def test_words_are_valid_utf8_because_the_server_writes_them_into_json_unchecked(signatures):
    outputs = with_options(signatures, ODD_POSTS, DecodingOptions())
    text = b"".join([*outputs["post_words"].ravel(), *outputs["alternatives"].ravel()])
    assert text.decode(errors="ignore").encode() == text


def test_requests_that_the_server_merges_keep_their_own_options(signatures, toy_model):
    changes = [
        {"search": "greedy", "max_length": 3},
        {"search": "beam", "beam_width": 4, "n_best": 3, "top_k": 10},
        {"search": "sample", "samples": 2, "seed": 7, "temperature": 2, "emotion_strength": 3},
        {"search": "sample", "samples": 6, "min_length": 8, "top_p": 0.5, "block_words": False},
    ]
    options = [toy_model.default_options.changed(**change) for change in changes]
    rows = [option_columns(each, 1) for each in options]
    columns = {name: tf.concat([row[name] for row in rows], axis=0) for name in rows[0]}
    merged = with_options(signatures, POSTS * 2, options[0], **columns)
    for row, (post, each) in enumerate(zip(POSTS * 2, options, strict=True)):
        alone = with_options(signatures, [post], each)
        (found,) = alone["found"]
        assert merged["found"][row] == found
        assert list(merged["alternatives"][row, :found]) == list(alone["alternatives"][0, :found])


@pytest.mark.parametrize("emotion", ["glum", "sad=0.5,glum=0.5", "sad=much", "sad=-1"])
def test_a_bad_emotion_spoils_only_its_own_row(signatures, toy_model, emotion):
    outputs = run(signatures["with_emotion"], post=POSTS, emotion=["sad", emotion])
    assert list(outputs["response"]) == [toy_model.reply(POSTS[0], "sad")[0].text.encode(), b""]
    assert outputs["error"][0] == b"" and emotion.encode() in outputs["error"][1]


@pytest.mark.parametrize(("name", "value"), list(beyond_limits()))
def test_an_option_beyond_its_limit_spoils_only_its_own_row(signatures, name, value):
    options = DecodingOptions(max_length=4)
    outputs = with_options(signatures, POSTS, options, **{name: [getattr(options, name), value]})
    assert [bool(text) for text in outputs["response"]] == [True, False]
    assert outputs["error"][0] == b"" and name.encode() in outputs["error"][1]


def test_a_context_has_a_turn_a_line(signatures, toy_model):
    inputs = {"post": POSTS, "context": ["fine bee\nlovely owl", ""], "emotion": ["", ""]}
    live = toy_model.reply(POSTS, context=[["fine bee", "lovely owl"], []])
    served = run(signatures["conversation"], **inputs)["response"]
    assert [text.decode() for text in served] == [reply.text for reply in live]


def test_the_documented_rest_call(server_url, toy_model):
    answer = requests.post(f"{server_url}/v1/models/tgeacm:predict", json={"instances": POSTS})
    served = [row["response"] for row in answer.json()["predictions"]]
    assert served == [reply.text for reply in toy_model.reply(POSTS)]


def test_tf_serving_links_every_op(toy_export):
    assert unlinked_ops(toy_export) == set()


@pytest.fixture(scope="module")
def moved(toy_export, tmp_path_factory):
    return shutil.copytree(toy_export, tmp_path_factory.mktemp("moved") / "别处 elsewhere" / "7")


def test_the_graph_names_no_path_where_it_was_made(toy_export, tmp_path_factory):
    graph = (toy_export / "saved_model.pb").read_bytes()
    for folder in (tmp_path_factory.getbasetemp(), Path(tf.__file__).parents[1]):
        assert str(folder).encode() not in graph


def test_threads_in_the_c_runtime_do_not_disturb_each_other(moved):
    result = c_runtime.load_test(moved, [*POSTS, *ODD_POSTS], requests=64, threads=8)
    assert (result["requests"], result["errors"], result["mismatches"]) == (64, 0, 0)


def test_a_moved_export_runs_without_our_package(moved, toy_model, tmp_path):
    program = """
import json, sys
sys.modules.update(keras_tgeacm=None, jieba=None, sentencepiece=None)
import tensorflow as tf, tensorflow_text
export = tf.saved_model.load(sys.argv[1])
replies = export.signatures["serving_default"](post=tf.constant(sys.argv[2:]))["response"]
print(json.dumps([reply.decode() for reply in replies.numpy()]))
"""
    printed = subprocess.check_output([sys.executable, "-c", program, moved, *POSTS], cwd=tmp_path)
    assert json.loads(printed) == [reply.text for reply in toy_model.reply(POSTS)]
