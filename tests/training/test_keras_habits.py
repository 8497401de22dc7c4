"""The library behaves as Keras does, and leaves its user's process as it found it."""

import subprocess
import sys

import keras
import numpy as np
import pytest

from keras_tgeacm import UserError, build_model
from tests.support import tiny

GUEST = """
import csv, os, random, sys
import keras, numpy as np, tensorflow as tf

def state():
    threads = tf.config.threading.get_intra_op_parallelism_threads()
    seeds = random.getstate(), np.random.get_state()[1].tolist()
    policy = keras.config.dtype_policy().name
    return dict(os.environ), seeds, csv.field_size_limit(), threads, policy

before = state()
import keras_tgeacm.models
loaded = keras.models.load_model(sys.argv[1])
assert type(loaded).__name__ == "TGEACM"
import keras_tgeacm as tg
corpus = tg.load_corpus(sys.argv[2])
model = tg.build_model("seq2seq", corpus, {"model.units": 8, "model.layers": 1})
model.test_on_batch(next(iter(corpus.dataset("valid", model))))
assert state() == before
"""


def test_a_new_process_loads_a_model_and_stays_as_it_was(toy_run, toy_data):
    subprocess.run([sys.executable, "-c", GUEST, toy_run / "model.keras", toy_data], check=True)


@pytest.fixture(scope="module")
def model(toy_corpus):
    return build_model("seq2seq", toy_corpus, tiny("seq2seq", model__copying=False))


def test_evaluate_and_single_batches_give_the_loss_first(model, toy_corpus):
    model.compile()
    batches = toy_corpus.dataset("valid", model).take(1)
    logs = model.evaluate(batches, verbose=0, return_dict=True)
    listed = model.evaluate(batches, verbose=0)
    assert listed[0] == logs["loss"] and listed == [logs[name] for name in model.metrics_names]
    losses = [model.train_on_batch(next(batches.as_numpy_iterator()))[0] for _ in range(5)]
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            (name, {})
            for name in ("Adafactor", "AdamW", "Lamb", "Lion", "Muon", "Nadam", "RMSprop")
        ),
        ("SGD", {"clipnorm": 1.0, "gradient_accumulation_steps": 2}),
    ],
)
def test_any_optimizer_trains_and_is_not_patched(model, toy_corpus, name, options):
    optimizer = getattr(keras.optimizers, name)(1e-3, **options)
    model.compile(optimizer, run_eagerly=True)
    batch = next(iter(toy_corpus.dataset("valid", model)))
    losses = [model.train_on_batch(batch)[0] for _ in range(3)]
    assert losses[-1] < losses[0]
    assert not [name for name in vars(optimizer) if callable(getattr(type(optimizer), name, None))]


def test_only_formats_that_can_be_read_back_are_written(model, tmp_path):
    with pytest.raises(UserError, match=r"only a \.keras file"):
        model.save(tmp_path / "bot.h5")
    with pytest.raises(UserError, match="only tf_saved_model"):
        model.export(tmp_path / "bot", format="onnx")
    assert not list(tmp_path.iterdir())


def test_the_seed_setting_alone_decides_the_weights(toy_corpus):
    def weights(seed):
        model = build_model("seq2seq", toy_corpus, tiny("seq2seq", training__seed=seed))
        return np.concatenate([weight.ravel() for weight in model.get_weights()])

    assert (weights(1) == weights(1)).all() and (weights(1) != weights(2)).mean() > 0.5
