"""What every model must do. A new preset in configs/ is tested without being named here."""

from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

from keras_tgeacm import build_model, load_model
from keras_tgeacm.config.presets import preset_names, read_preset
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.layers.copying import propose
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.models.registry import model_class, model_names
from keras_tgeacm.optimization.strategy import choose_strategy
from tests.support import ANIMALS, FEELINGS, first_batch, reply_eagerly, tiny
from tools import c_runtime, serving_ops

RECOMMENDED = [name for name in preset_names() if "/" not in name and name != "demo"]
# The models with a codec of their own need other tasks, and have these checks beside their tests.
PRESETS = [n for n in RECOMMENDED if model_class(read_preset(n)["model"]["name"]).uses_words]
POSTS = [
    "awful cat",
    "here today lovely dog",
    "",
    "again fine bee",
    "zebra 你好 😀",
    "now awful owl",
]


def overrides_for(preset, toy_files):
    fields = model_class(read_preset(preset)["model"]["name"]).settings_class.model_fields
    needed = {f"model.{name}": path for name, path in toy_files.items() if name in fields}
    return tiny(preset, training__clip_norm=0.05, training__schedule="constant") | needed


def first_steps(model, corpus):
    """The logs of three steps, the last of them on the batch that the epoch leaves partial."""
    dataset = corpus.dataset("train", model)
    whole = dataset.filter(lambda batch: batch["weight"][-1] > 0)
    chosen = whole.take(2).concatenate(dataset.filter(lambda batch: batch["weight"][-1] < 1))
    return model.fit(chosen, steps_per_epoch=3, verbose=0).history


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in PRESETS],
)
def trained(request, toy_corpus, toy_files):
    preset = request.param
    model = build_model(preset, toy_corpus, overrides_for(preset, toy_files))
    logs = first_steps(model, toy_corpus)
    early = SimpleNamespace(logs=logs, weights=model.get_weights())
    model.fit(model.batches(toy_corpus, "train").endless(0), steps_per_epoch=250, verbose=0)
    outputs = reply_eagerly(model, POSTS)
    return SimpleNamespace(preset=preset, model=model, early=early, outputs=outputs)


def test_every_model_has_a_recommended_and_a_paper_preset():
    assert {read_preset(name)["model"]["name"] for name in RECOMMENDED} >= set(model_names()) - {
        "primed"
    }
    assert {f"paper/{name}" for name in PRESETS if name != "transformer"} <= set(preset_names())


def test_it_learns_a_small_task(trained):
    cases = [(animal, emotion) for animal in ANIMALS for emotion in FEELINGS]
    posts = [f"{FEELINGS[emotion]} {animal}" for animal, emotion in cases]
    outputs = reply_eagerly(trained.model, posts, [e for _, e in cases], search="greedy")
    right = [
        reply.decode().lower().startswith(post)
        for reply, post in zip(outputs["response"], posts, strict=True)
    ]
    assert np.mean(right) >= 0.75
    perceived = [trained.model.emotions[i] for i in outputs["post_emotion"].argmax(axis=1)]
    assert perceived == [emotion for _, emotion in cases]


@pytest.mark.parametrize("training", [True, False])
def test_padding_and_other_rows_change_no_loss(trained, toy_corpus, training):
    model = trained.model
    batch = first_batch(toy_corpus, model)
    padded = batch._replace(
        **{n: tf.pad(getattr(batch, n), [[0, 0], [0, 2]]) for n in Batch._fields[:6]}
    )
    alone = Batch(*(part[:1] for part in batch))
    alone = alone._replace(post=alone.post[:, : np.count_nonzero(alone.post)])
    padded, alone = (b._replace(sources=tf.concat([b.post, b.context], 1)) for b in (padded, alone))
    terms, *others = (model.loss_terms(b, Noise(b.seed, training)) for b in (batch, padded, alone))
    for other in others:
        for name, term in other.items():
            expected = terms[name].total[: len(term.total)]
            np.testing.assert_allclose(term.total, expected, rtol=1e-3, atol=1e-4, err_msg=name)


def test_a_row_alone_equals_the_row_in_a_batch(trained):
    model = trained.model
    emotions = ["sad", "happy", "other", "sad=1,happy=2", "", "happy"]
    contexts = ["today\nhere again", "", "now", "", "quark " * 9, "bee"]
    together = reply_eagerly(model, POSTS, emotions, contexts)
    for row in (0, 2, 3, 4):
        alone = reply_eagerly(model, [POSTS[row]], [emotions[row]], [contexts[row]])
        assert alone["response"][0] == together["response"][row]
        for name in ("scores", "post_emotion", "response_emotion"):
            np.testing.assert_allclose(alone[name][0], together[name][row], atol=1e-3)


def test_stepping_equals_teacher_forcing_and_probabilities_sum_to_one(trained, toy_corpus):
    model = trained.model
    batch = first_batch(toy_corpus, model)
    noise = Noise(batch.seed)
    state = model.start(model.read(batch.prompt, noise).encoded, batch.reply_emotion, noise)
    forced = model.forced_nll(state, batch.reply, noise).numpy()
    every_word = tf.tile(tf.range(len(model.text.vocabulary))[None], [len(batch.post), 1])
    for time, word in enumerate(tf.unstack(model.previous_words(batch.reply), axis=1)):
        features, state, _ = model.step(word, state)
        inputs = tf.nest.map_structure(
            lambda x: x[:, 0], model.output_inputs(features[:, None], state)
        )
        proposal = propose(model.output_layer, model.text, inputs, 3, every_word)
        scores, targets = proposal.asked_scores.numpy(), batch.reply[:, time].numpy()
        np.testing.assert_allclose(np.exp(scores).sum(axis=1), 1, atol=1e-4)
        best = -np.sort(-scores[:, 4:])[:, :3]
        # A pointer's faintest words are not proposed.
        np.testing.assert_allclose(
            np.exp(proposal.scores), np.exp(best), atol=4e-3 * model.copies + 1e-5
        )
        stepped = -scores[np.arange(len(targets)), targets] * (targets > 0)
        np.testing.assert_allclose(stepped, forced[:, time], atol=1e-4)


def test_a_reloaded_model_agrees(trained, tmp_path):
    trained.model.save(tmp_path / "bot.keras")
    loaded = load_model(tmp_path / "bot.keras")
    outputs = loaded(tf.constant(POSTS))
    assert list(outputs["response"].numpy()) == list(trained.outputs["response"])
    np.testing.assert_allclose(outputs["post_emotion"], trained.outputs["post_emotion"], atol=1e-6)
    assert int(loaded.optimizer.iterations) == 253


def test_the_export_agrees_in_the_c_runtime(trained, tmp_path):
    trained.model.export(tmp_path / "1")
    assert serving_ops.unlinked_ops(tmp_path / "1") == set()
    expected = [reply.decode() for reply in trained.outputs["response"]]
    assert c_runtime.replies(tmp_path / "1", POSTS) == expected


def test_two_replicas_agree_with_one_device(trained, toy_corpus, toy_files):
    with choose_strategy("mirrored").scope():
        model = build_model(trained.preset, toy_corpus, overrides_for(trained.preset, toy_files))
    # Tracing for two replicas is slow, so only the two kinds of decoder loop pay for it.
    model.run_eagerly = trained.preset not in ("tgeacm", "ecm")
    assert model.distribute_strategy.num_replicas_in_sync == 2
    logs = first_steps(model, toy_corpus)
    assert logs.keys() == trained.early.logs.keys()
    for name, values in logs.items():
        assert values == pytest.approx(trained.early.logs[name], rel=1e-5, abs=1e-5), name
    for ours, theirs in zip(model.get_weights(), trained.early.weights, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
