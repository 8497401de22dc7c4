"""The hand-written gradients against automatic ones, and the shortcuts against the long way."""

import numpy as np
import pytest
import tensorflow as tf
from scipy import stats

from keras_tgeacm.layers import gru_stack
from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax
from keras_tgeacm.layers.additive_scores import additive_scores
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.groups import Groups
from keras_tgeacm.layers.noise import Noise
from tests import reference as ref
from tests.support import randomize


def random(*shape, seed=0):
    return tf.constant(np.random.default_rng(seed).normal(size=shape), tf.float32)


def with_gradients(function, layer, *inputs):
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        outputs = function(*inputs)
        loss = tf.reduce_sum(outputs * random(*outputs.shape, seed=1))
    sources = [*inputs, *(weight.value for weight in layer.trainable_weights)]
    return [outputs, *map(tf.convert_to_tensor, tape.gradient(loss, sources))]


def assert_all_close(ours, theirs):
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, other, rtol=1e-4, atol=2e-5)


@pytest.mark.parametrize("condition_units", [0, 2])
def test_the_gru_scan_equals_keras_which_a_gpu_uses(monkeypatch, condition_units):
    stack, noise = (
        randomize(gru_stack.GRUStack(3 + condition_units, 4, layers=2)),
        Noise(tf.zeros([5], tf.int64), True),
    )

    def run(inputs, initial, condition=None):
        given = {"initial": tf.unstack(initial), "condition": condition}
        return tf.stack(stack(inputs, noise=noise, **given))

    inputs = [random(5, 6, 3), random(2, 5, 4)]
    inputs += [random(5, condition_units)] if condition_units else []
    ours = with_gradients(run, stack, *inputs)
    monkeypatch.setattr(gru_stack, "has_gpu", lambda: True)
    assert_all_close(ours, with_gradients(run, stack, *inputs))


@pytest.mark.parametrize("steps", [1, 4])
def test_the_additive_scores_and_their_gradient_equal_the_plain_formula(steps):
    def plain(queries, keys, vector):
        return (tf.tanh(queries[:, :, None] + keys[:, None]) @ vector)[..., 0]

    inputs = (random(3, steps, 6, seed=2), random(3, 5, 6, seed=3), random(6, 1, seed=4))
    ours, theirs = (with_gradients(f, Block(), *inputs) for f in (additive_scores, plain))
    assert_all_close(ours, theirs)


def test_the_grus_meet_the_conditions_of_cudnn():
    from keras.src.backend.tensorflow.rnn import _do_gru_arguments_support_cudnn

    [gru] = gru_stack.GRUStack(3, 4, layers=1).grus
    assert _do_gru_arguments_support_cudnn(
        gru.activation, gru.recurrent_activation, gru.unroll, gru.use_bias, gru.reset_after
    )
    assert not gru.recurrent_dropout


@pytest.mark.parametrize("cutoffs", [(), (10, 25)])
def test_the_softmax_gradient_equals_the_automatic_one(cutoffs):
    layer, words = randomize(AdaptiveSoftmax(6, 60, cutoffs, (4, 3))), tf.range(0, 60, 3)
    ours = with_gradients(lambda f: layer(f, words), layer, random(20, 6))
    automatic = with_gradients(
        lambda f: layer.propose(f, 0, words[:, None]).asked_scores[:, 0], layer, random(20, 6)
    )
    assert_all_close(ours, automatic)


@pytest.mark.parametrize("count", [1, 5, 30, 70])
def test_skipping_tails_finds_exactly_the_best_words(count):
    layer, features = randomize(AdaptiveSoftmax(6, 60, (10, 25), (4, 3)), spread=1), random(200, 6)
    whole = np.array([ref.word_log_probabilities(layer, row) for row in features.numpy()])
    proposal = layer.propose(features, count, tf.fill([200, 1], 3))
    best = 4 + np.argsort(-whole[:, 4:])[:, :count]
    assert (best[:, 0] >= 25).any() and (best[:, 0] < 10).any()
    np.testing.assert_array_equal(proposal.words[:, :56], best)
    np.testing.assert_allclose(
        proposal.scores[:, :56], np.take_along_axis(whole, best, 1), atol=1e-4
    )
    assert np.isneginf(proposal.scores[:, 56:]).all()


@pytest.mark.parametrize("spread", [0.01, 0.3, 3])
def test_a_tail_skips_rows_but_none_with_a_word_above_the_floor(spread):
    [tail] = randomize(AdaptiveSoftmax(6, 60, (10,), (4,)), spread=spread).tails
    features, floor = random(300, 6), np.linspace(-5, -0.01, 300, dtype=np.float32)
    whole = tf.nn.log_softmax(tail.logits(tail.projection(features))).numpy()
    rows, inside = tail.rows_that_may_exceed(tf.constant(floor), features, None)
    rows = rows.numpy()[:, 0]
    assert set(np.flatnonzero(whole.max(axis=1) > floor)) <= set(rows)
    assert len(rows) < 300 or spread > 1
    np.testing.assert_allclose(inside, whole[rows], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("heads", [1, 2])
@pytest.mark.parametrize("sources", [[], [2], [3, 0, 1], [0, 0, 1, 3, 3, 3, 3, 3, 3, 3, 0, 1]])
def test_grouped_rows_each_multiply_their_own_prompt(sources, heads, transpose):
    rows, prompts = random(len(sources), heads, 2, 5), random(4, heads, 5, 7, seed=1).numpy()
    given = prompts.swapaxes(2, 3) if transpose else prompts
    product = Groups(tf.constant(sources, tf.int32), heads).multiply(rows, given, transpose)
    np.testing.assert_allclose(product, rows.numpy() @ prompts[sources], atol=1e-5)


def test_an_untrained_softmax_predicts_the_unigram_distribution():
    layer = AdaptiveSoftmax(6, 60, (10, 25), (4, 3))
    frequencies = np.random.default_rng(0).dirichlet(np.ones(60))
    layer.start_from_frequencies(frequencies)
    np.testing.assert_allclose(
        tf.exp(layer(tf.zeros([60, 6]), tf.range(60))), frequencies, rtol=1e-4
    )


def test_noise_is_random_and_belongs_to_its_row():
    noise = Noise(tf.range(200, dtype=tf.int64), training=True)
    uniform = noise.uniform("a", 100).numpy()
    assert stats.kstest(uniform.ravel(), "uniform").pvalue > 0.001
    assert stats.kstest(noise.normal("a", 100).numpy().ravel(), "norm").pvalue > 0.001
    for other in (noise.uniform("b", 100), noise.fork(1).uniform("a", 100), np.roll(uniform, 1, 0)):
        assert abs(np.corrcoef(uniform.ravel(), np.ravel(other))[0, 1]) < 0.03
    np.testing.assert_array_equal(Noise(noise.seeds[7:8]).uniform("a", 100)[0], uniform[7])
    assert np.mean(noise.dropout("a", tf.ones([200, 3, 100]), 0.3)) == pytest.approx(1, abs=0.02)
