"""Runs that are stopped in every way, and continued."""

import errno
import json
import os
import shutil
import signal

import keras
import numpy as np
import pytest

from keras_tgeacm import UserError, load_model, train
from keras_tgeacm.config.presets import read_preset
from keras_tgeacm.errors import Interrupted
from keras_tgeacm.training.run_folder import RunFolder
from tests.support import tiny, toy_pairs, write_corpus
from tools.crash_test import crash_test

pytestmark = pytest.mark.xdist_group("resume")

OVERRIDES = tiny("seq2seq", training__steps=40, training__validate_every=25)


def run(data, out, at_step=None, **changes):
    """Trains, and calls `at_step[step](model)` just after that step."""

    class Meddler(keras.callbacks.Callback):
        def on_train_batch_end(self, batch, logs=None):
            (at_step or {}).get(int(self.model.optimizer.iterations), id)(self.model)

    overrides = OVERRIDES | {name.replace("__", "."): value for name, value in changes.items()}
    return train("seq2seq", data, out, overrides, [Meddler()], progress=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


@pytest.fixture(scope="module")
def stopped(toy_corpus, tmp_path_factory):
    """A run that SIGTERM stopped after step 30."""
    out = tmp_path_factory.mktemp("stopped")
    with pytest.raises(Interrupted, match="saved at step 30") as stop:
        run(toy_corpus, out, {29: lambda _: os.kill(os.getpid(), signal.SIGTERM)})
    assert stop.value.exit_code == 143
    return out


@pytest.fixture
def copy(stopped, tmp_path):
    return shutil.copytree(stopped, tmp_path / "run")


def test_sigkill_at_random_moments_changes_nothing(tmp_path):
    result = crash_test(tmp_path, kills=2, preset="seq2seq")
    assert 0 < result["killed_at"][0] < result["killed_at"][1] < result["steps"]
    assert result["largest_difference"] == 0
    assert result["same_logs"]


def test_the_same_command_continues_and_then_has_nothing_to_do(copy, toy_corpus):
    model = run(toy_corpus, copy)
    assert [metrics(copy)[key] for key in ("resumed_from_step", "steps", "finished")] == [
        30,
        40,
        True,
    ]
    assert [row["step"] for row in metrics(copy)["history"]] == [25, 40]
    again = run(toy_corpus, copy, decoding__top_k=3)
    assert metrics(copy)["steps"] == 40
    assert load_model(copy).default_options.top_k == 3
    for ours, theirs in zip(model.get_weights(), again.get_weights(), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_damaged_checkpoint_and_a_full_disk_lose_only_the_latest_steps(
    copy, toy_corpus, caplog, monkeypatch
):
    newest = copy / "checkpoints/step-000000030.npz"
    damaged = bytearray(newest.read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    newest.write_bytes(damaged)

    def full_disk(file, *_, **__):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    fill = {2: lambda _: monkeypatch.setattr(np, "save", full_disk)}
    with pytest.raises(OSError, match="No space left"):
        run(toy_corpus, copy, fill, training__checkpoint_seconds=0)
    assert "step-000000030.npz is damaged" in caplog.text
    assert (metrics(copy)["resumed_from_step"], metrics(copy)["steps"]) == (0, 1)
    left = sorted(file.name for file in (copy / "checkpoints").iterdir())
    assert left == ["step-000000000.npz", "step-000000001.npz"]


def test_a_non_finite_loss_stops_with_the_last_good_model(copy, toy_corpus):
    def spoil(model):
        model.decoder.combination.kernel.assign(model.decoder.combination.kernel * np.nan)

    before = contents(copy / "checkpoints"), (copy / "model.keras").read_bytes()
    with pytest.raises(UserError, match="diverged at step 33"):
        run(toy_corpus, copy, {32: spoil})
    assert (contents(copy / "checkpoints"), (copy / "model.keras").read_bytes()) == before


def test_changed_settings_or_data_are_named_and_touch_nothing(copy, toy_corpus, tmp_path):
    before = contents(copy)
    with pytest.raises(UserError, match=r"model\.units was 24 and is now 20"):
        run(toy_corpus, copy, model__units=20)
    other = write_corpus(tmp_path / "data", train=toy_pairs(50, 5), valid=toy_pairs(5, 6))
    with pytest.raises(UserError, match="the data has changed"):
        run(other, copy)
    with RunFolder(copy).locked(), pytest.raises(UserError, match="another process is training"):
        run(toy_corpus, copy)
    assert contents(copy) == before


def test_a_folder_that_holds_something_else_is_left_alone(toy_corpus, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(UserError, match="already holds something"):
        run(toy_corpus, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_early_stopping_keeps_the_best_model(tmp_path):
    contrary = [{**row, "response": "bee bee today"} for row in toy_pairs(20, 1)]
    data = write_corpus(tmp_path / "data", train=toy_pairs(200, 0), valid=contrary)
    changes = {"training__validate_every": 10, "training__patience": 2, "training__steps": None}
    model = run(data, tmp_path / "run", training__minutes=5, **changes)
    record = metrics(tmp_path / "run")
    assert record["finished"] and record["steps"] == record["best_step"] + 20
    nll = model.score(
        [row["post"] for row in contrary],
        ["bee bee today"] * 20,
        context=[row["context"] for row in contrary],
    )
    assert nll.nll.sum() / nll.tokens.sum() == pytest.approx(record["val_nll"], rel=1e-4)
    run(data, tmp_path / "run", training__minutes=6, **changes)
    assert metrics(tmp_path / "run")["steps"] > record["steps"]


def test_a_run_keeps_its_settings_and_vocabulary_when_the_package_changes(
    copy, toy_corpus, monkeypatch
):
    def later_preset(*arguments):
        values = read_preset(*arguments)
        values["model"]["attention"] = "product"
        return values

    monkeypatch.setattr("keras_tgeacm.models.building.read_preset", later_preset)
    monkeypatch.setattr(toy_corpus, "vocabulary", None)
    model = run(toy_corpus, copy, decoding__blocklist=["cat"])
    assert model.settings.model.attention == "additive" and metrics(copy)["steps"] == 40
    assert run(toy_corpus, copy).settings.decoding.blocklist == ["cat"]
    with pytest.raises(UserError, match="it began as seq2seq"):
        train("seq2seq-emb", toy_corpus, copy, OVERRIDES)


def test_a_budget_of_no_steps_keeps_the_untrained_model(toy_corpus, tmp_path):
    run(toy_corpus, tmp_path, training__steps=0)
    assert metrics(tmp_path)["steps"] == 0 and load_model(tmp_path).emotions == toy_corpus.emotions
