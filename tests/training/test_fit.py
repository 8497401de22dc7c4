"""`model.fit` as Keras users call it."""

import collections

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from keras_tgeacm import UserError, build_model, load_corpus
from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.corpus.encoded import Labels
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.optimization.gradients import apply_summed
from keras_tgeacm.optimization.rate_schedule import RateSchedule
from keras_tgeacm.optimization.row_adam import RowAdam
from keras_tgeacm.text.vocabulary import END
from keras_tgeacm.training.progress import Budget, Progress
from tests.support import first_batch, reply_eagerly, tiny, toy_pairs, write_corpus


def test_lanes_and_a_stock_optimizer_take_the_true_gradient(toy_corpus):
    model = build_model("seq2seq", toy_corpus, tiny("seq2seq", training__lanes=2))
    model.compile(keras.optimizers.SGD(0.5, global_clipnorm=0.05), run_eagerly=True)
    batch = first_batch(toy_corpus, model)
    batch = batch._replace(weight=tf.cast(tf.range(32) < 21, tf.float32))
    with tf.GradientTape() as tape:
        terms = model.loss_terms(batch, Noise(batch.seed, True)).values()
        loss = tf.reduce_mean(sum(t.weight * t.total for t in terms if t.weight)[:21])
    gradients = [tf.convert_to_tensor(g) for g in tape.gradient(loss, model.trainable_weights)]
    norm = tf.linalg.global_norm(gradients)
    assert norm > 0.05
    before = [weight.numpy() for weight in model.trainable_weights]
    logs = model.fit(tf.data.Dataset.from_tensors(batch._asdict()), verbose=0).history
    assert logs["loss"] == pytest.approx([float(loss)], rel=1e-5)
    for old, new, gradient in zip(before, model.trainable_weights, gradients, strict=True):
        np.testing.assert_allclose(new, old - 0.5 * 0.05 * gradient / norm, atol=1e-6)


def test_row_adam_is_adam_on_the_rows_that_occur():
    rows = tf.IndexedSlices(
        tf.constant([[1.0, -2], [3, 1], [-4, 0.5]]), tf.constant([0, 2, 0]), [4, 2]
    )
    sparse, fused, stock = (keras.Variable(np.ones((4, 2), "float32")) for _ in range(3))
    ours, theirs = RowAdam(0.1, global_clipnorm=9), keras.optimizers.Adam(0.1)
    ours.build([sparse, fused])
    for scale in (1, -0.3, 0.5):
        scaled = tf.IndexedSlices(scale * rows.values, rows.indices, tf.constant([4, 2]))
        apply_summed(ours, [scaled, tf.convert_to_tensor(scaled)], [sparse, fused])
        theirs.apply([tf.convert_to_tensor(scaled)], [stock])
    np.testing.assert_allclose(sparse, stock, atol=1e-5)
    np.testing.assert_allclose(fused, stock, atol=1e-5)
    before = sparse.numpy()
    apply_summed(
        ours, [tf.IndexedSlices(tf.ones([1, 2]), tf.constant([1]), tf.constant([4, 2]))], [sparse]
    )
    assert (sparse.numpy() != before).all(axis=1).tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("preset", "policy"), [("tgeacm", "mixed_bfloat16"), ("ecm", "mixed_float16")]
)
def test_mixed_precision_learns(toy_corpus, preset, policy):
    model = build_model(preset, toy_corpus, tiny(preset, training__precision=policy))
    assert isinstance(model.optimizer, keras.optimizers.LossScaleOptimizer) == (
        "_float16" in policy
    )
    assert model.decoder.compute_dtype == policy.removeprefix("mixed_")
    losses = model.fit(toy_corpus.dataset("train", model), epochs=4, verbose=0).history["nll"]
    assert losses[-1] < 0.7 * losses[0]
    assert reply_eagerly(model, ["awful cat"])["response"][0]


def test_keras_callbacks_work(toy_corpus, tmp_path):
    model = build_model("seq2seq", toy_corpus, tiny("seq2seq"))
    schedule = RateSchedule(model.settings.training)
    rates = []
    callbacks = [
        schedule,
        keras.callbacks.TensorBoard(tmp_path / "logs"),
        keras.callbacks.ModelCheckpoint(tmp_path / "best.keras", save_best_only=True),
        keras.callbacks.EarlyStopping("val_perplexity", patience=9, restore_best_weights=True),
        keras.callbacks.LearningRateScheduler(lambda epoch, rate: 0.01),
        keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda *_, **__: rates.append(schedule.rate)
        ),
    ]
    train, valid = (toy_corpus.dataset(split, model) for split in ("train", "valid"))
    history = model.fit(
        train, validation_data=valid, epochs=2, callbacks=callbacks, verbose=0
    ).history
    assert history["val_perplexity"] == pytest.approx(np.exp(history["val_nll"]), rel=1e-5)
    expected = [0.01 * min(1, (step + 1) / 3, 2 * (1 - step / 32)) for step in range(32)]
    assert rates == pytest.approx(expected, rel=1e-5)
    events = EventAccumulator(str(tmp_path / "logs/validation")).Reload()
    assert "epoch_perplexity" in events.Tags()["tensors"]
    best = keras.saving.load_model(tmp_path / "best.keras")
    assert best.emotions == model.emotions
    assert best.predict(["awful cat", "dog"], verbose=0)["post_emotion"].shape == (
        2,
        3,
    )


def test_the_plateau_schedule_decays_when_the_loss_stalls():
    schedule = RateSchedule(TrainingSettings(schedule="plateau"))
    model = keras.Model()
    model.compile(keras.optimizers.SGD(0.5))
    schedule.set_model(model)
    for loss in (5, 4, 3, 3.5, 3.2, 3.6):
        schedule.on_epoch_end(0, {"loss": loss})
    assert float(model.optimizer.learning_rate) == pytest.approx(0.5 * 0.99)


@pytest.mark.parametrize(
    ("budget", "spent"),
    [
        ({"steps": 200}, 0.5),
        ({"epochs": 8}, 0.25),
        ({"minutes": 1, "steps": 1000}, 0.75),
        ({}, 0.1),
    ],
)
def test_budgets(budget, spent):
    assert Budget(TrainingSettings(**budget), 50).spent(Progress(step=100, seconds=45)) == spent


def test_a_run_fills_tensorboard(toy_run):
    train, valid = (
        EventAccumulator(str(toy_run / "tensorboard" / n)).Reload() for n in ("train", "validation")
    )
    losses = {"loss", "nll", "post_loss", "prior_loss", "recognition_loss", "kl", "perplexity"}
    both = losses | {"prior_accuracy", "recognition_accuracy"}
    assert set(train.Tags()["tensors"]) >= both | {"rate", "pairs_per_second"}
    assert set(valid.Tags()["tensors"]) >= {f"val_{name}" for name in both} | {
        "replies",
        "emotions",
    }
    assert [event.step for event in valid.Tensors("emotions")] == [100, 200]


def test_an_epoch_holds_every_pair_once_in_a_new_order(toy_corpus, toy_model):
    def rows(batches):
        return [
            (tuple(np.trim_zeros(post)), tuple(np.trim_zeros(reply)))
            for batch in batches.as_numpy_iterator()
            for post, reply, weight in zip(
                batch["post"], batch["reply"], batch["weight"], strict=True
            )
            if weight
        ]

    dataset, ids = toy_corpus.dataset("train", toy_model), toy_model.text.vocabulary.words.index
    first, second = rows(dataset), rows(dataset)
    expected = collections.Counter(
        (tuple(map(ids, p.post.split())), (*map(ids, p.response.replace(".", " .").split()), END))
        for p in toy_corpus.pairs("train")
    )
    assert first != second
    assert collections.Counter(first) == collections.Counter(second) == expected


def test_other_is_on_only_where_no_emotion_is():
    labels = Labels.of(
        [("sad", "happy"), ("other", "sad"), ("other",), ()], ["other", "sad", "happy"]
    )
    assert labels.multi_hot[labels.sets].tolist() == [[0, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert labels.primary.tolist() == [1, 1, 0, -1]


def test_unlabelled_data_trains_only_a_model_without_emotions(tmp_path):
    rows = [{"post": row["post"], "response": row["response"]} for row in toy_pairs(20, 0)]
    corpus = load_corpus(write_corpus(tmp_path, train=rows, valid=rows))
    with pytest.raises(UserError, match="no response_emotion labels"):
        build_model("tgeacm", corpus, tiny("tgeacm"))
    model = build_model("seq2seq", corpus, tiny("seq2seq"))
    batch = first_batch(corpus, model)
    assert all(
        np.isfinite(t.total).all() for t in model.loss_terms(batch, Noise(batch.seed)).values()
    )
