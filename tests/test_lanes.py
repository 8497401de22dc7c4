"""Lanes give the ordinary executor's results, and cannot block each other."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf

from keras_tgeacm import build_model, lanes
from keras_tgeacm.lanes import Lane
from keras_tgeacm.runtime import LANES, lanes_for
from tests.support import tiny

NUMBER = tf.TensorSpec([], tf.int32)


def branching(number):
    return tf.cond(number > 0, lambda: number * 2, lambda: -number)


def looping(body):
    def count(limit):
        return tf.while_loop(lambda i, _: i < limit, lambda i, s: (i + 1, s + body(i)), (0, 0))[1]

    return count


@pytest.mark.parametrize(
    ("function", "is_single_threaded", "expected"),
    [
        (looping(tf.square), True, 5),
        (branching, False, 6),
        (looping(branching), False, 6),
        (looping(tf.function(tf.square)), False, 5),
    ],
)
def test_only_a_graph_that_never_waits_gets_one_thread(function, is_single_threaded, expected):
    lane = Lane(function, NUMBER)
    assert lane.is_single_threaded == is_single_threaded
    with ThreadPoolExecutor(16) as threads:
        assert set(threads.map(lambda _: int(lane(tf.constant(3))), range(200))) == {expected}


def test_functions_called_inside_a_lane_do_not_inherit_its_executor():
    """With it, each would hold a thread of the pool while its branch waits for another."""
    inner = tf.function(branching)
    outer = tf.function(lambda number: inner(number))
    definition = Lane(lambda number: outer(number), NUMBER)._graph.graph.as_graph_def()
    bodies = [definition.node, *(function.node_def for function in definition.library.function)]
    calls = [node for nodes in bodies for node in nodes if "PartitionedCall" in node.op]
    assert [node.attr["executor_type"].s for node in calls] == [b"", b""]


def test_weights_on_two_devices_are_read():
    weights = []
    for device in ("CPU:0", "CPU:1"):
        with tf.device(device):
            weights.append(tf.Variable(2.0))
    assert Lane(lambda: weights[0] * weights[1])() == 4


def test_training_in_lanes_equals_training_in_one_piece(toy_corpus):
    def weights(count):
        model = build_model("tgeacm", toy_corpus, tiny("tgeacm", training__lanes=count))
        model.fit(toy_corpus.dataset("train", model).take(3), verbose=0)
        return np.concatenate([weight.ravel() for weight in model.get_weights()])

    np.testing.assert_allclose(weights(3), weights(1), atol=1e-4)


def test_no_new_shape_or_option_value_traces_again(toy_model, monkeypatch):
    toy_model.reply("cat")
    toy_model.score(["cat"], ["fine cat."])
    assert all(lane.is_single_threaded for lane in toy_model.graphs.traced.values())
    monkeypatch.delattr(lanes.Lane, "__init__")
    for count, words in [(1, 9), (7, 1), (130, 40)]:
        posts = ["awful dog " * words] * count
        assert len(toy_model.reply(posts, "sad", temperature=1 / count**0.5, seed=count)) == count
        assert len(toy_model.score(posts, posts).nll) == count


@pytest.mark.parametrize(
    ("file", "given", "expected"),
    [
        ("bot.keras", "bot.keras", 1),
        ("run/model.keras", "run", 1),
        ("serving/2/variables/variables.data-00000-of-00001", "serving", 1),
        ("run/checkpoints/step-000000001.npz", "run", LANES),
        ("bot.keras", "missing", LANES),
    ],
)
def test_only_large_weights_get_all_the_cores(tmp_path, file, given, expected):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    with (tmp_path / file).open("wb") as weights:
        weights.truncate(550_000_000)
    assert lanes_for(tmp_path / given) == expected
