import errno
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig
from typer.testing import CliRunner

from keras_tgeacm.cli.main import app
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.serving.versions import export_version


class Exporter(Responder):
    """Stands for a live model, without the seconds that tracing one takes."""

    def __init__(self, export, options):
        self.source = export
        self.default_options = options
        self.after_writing = lambda: None

    def export(self, folder):
        shutil.copytree(self.source, folder, ignore=shutil.ignore_patterns("assets.extra"))
        self.after_writing()


@pytest.fixture
def model(toy_export, toy_model):
    return Exporter(toy_export, toy_model.default_options)


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_versions_count_on_from_the_highest_and_edits_are_kept(model, tmp_path):
    assert export_version(model, tmp_path) == tmp_path / "1"
    (tmp_path / "1").rename(tmp_path / "9")
    (tmp_path / "batching.config").write_text("mine")
    (tmp_path / "notes.txt").write_text("mine")
    assert [export_version(model, str(tmp_path)).name for _ in range(2)] == ["10", "11"]
    assert (tmp_path / "batching.config").read_text() == "mine"
    assert visible(tmp_path) == ["10", "11", "9", "batching.config", "models.config", "notes.txt"]


def test_the_server_can_read_the_model_configuration(model, tmp_path):
    export_version(model, tmp_path)
    parsed = text_format.Parse((tmp_path / "models.config").read_text(), ModelServerConfig())
    (config,) = parsed.model_config_list.config
    assert (config.name, config.model_platform) == ("tgeacm", "tensorflow")
    assert config.base_path == "/models/tgeacm"


def test_warm_up_requests_run_on_every_signature_that_has_inputs(model, signatures, tmp_path):
    records = export_version(model, tmp_path) / "assets.extra" / "tf_serving_warmup_requests"
    warmed = set()
    for record in tf.data.TFRecordDataset(str(records)).as_numpy_iterator():
        request = PredictionLog.FromString(record).predict_log.request
        inputs = {name: tf.constant(tf.make_ndarray(t)) for name, t in request.inputs.items()}
        outputs = signatures[request.model_spec.signature_name](**inputs)
        assert {len(rows) for rows in outputs.values()} == {len(inputs["post"])}
        assert not any(np.asarray(outputs.get("error", [])))
        warmed.add(request.model_spec.signature_name)
    assert warmed == set(signatures) - {"emotions"}


def test_a_failed_or_killed_export_leaves_no_version(model, tmp_path):
    def run_out_of_space():
        assert visible(tmp_path) == []
        raise OSError("No space left on device")

    (tmp_path / ".partial-killed-1" / "variables").mkdir(parents=True)
    model.after_writing = run_out_of_space
    with pytest.raises(OSError, match="No space"):
        export_version(model, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} <= {".lock"}


def test_a_full_disk_gives_one_line(model, toy_export, tmp_path, monkeypatch):
    def fail(error):
        def write(*_, **__):
            raise error

        return write

    message = rf"^cannot write {tmp_path / '1'}: [^\n(]*No space left on device$"
    full = tf.errors.ResourceExhaustedError(None, None, "file; No space left on device")
    monkeypatch.setattr(tf.io, "TFRecordWriter", fail(full))
    with pytest.raises(OSError, match=message):
        export_version(model, tmp_path)
    monkeypatch.setattr(shutil, "copyfile", fail(OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(OSError, match=message):
        export_version(toy_export, tmp_path)
    assert visible(tmp_path) == []


def test_exports_at_once_get_a_version_each(model, tmp_path):
    model.after_writing = lambda: threading.Event().wait(0.05)
    with ThreadPoolExecutor(4) as pool:
        versions = list(pool.map(export_version, [model] * 4, [tmp_path / "out"] * 4))
    assert sorted(version.name for version in versions) == ["1", "2", "3", "4"]
    assert len({len(contents(version)) for version in versions}) == 1


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("out", "already holds"),
        ("out/thesis.txt", "already holds"),
        ("out/2024/photo.jpg", "not an export"),
        ("out/1/saved_model.pb", "not an export"),
        ("out/saved_model.pb", "holds the versions"),
        ("saved_model.pb", "holds the versions"),
    ],
)
def test_a_folder_that_holds_something_else_is_untouched(model, tmp_path, file, message):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(UserError, match=message):
        export_version(model, tmp_path / "out")
    assert contents(tmp_path) == before


def test_another_model_is_never_displaced(model, tmp_path):
    tf.saved_model.save(tf.Module(), str(tmp_path / "1"))
    with pytest.raises(UserError, match="not an export"):
        export_version(model, tmp_path)


def test_a_missing_model_creates_nothing(tmp_path):
    with pytest.raises(UserError, match="nowhere"):
        export_version(tmp_path / "nowhere", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_responder_that_cannot_export_says_what_can(tmp_path):
    with pytest.raises(UserError, match="give its path"):
        export_version(Responder(), tmp_path)


def test_the_command_copies_an_export(toy_export, tmp_path):
    result = CliRunner().invoke(app, ["export", str(toy_export.parent), "--out", str(tmp_path)])
    assert (result.exit_code, result.stdout) == (0, f"{tmp_path / '1'}\n")
    for file in filter(lambda path: path.is_file(), toy_export.rglob("*")):
        assert (tmp_path / "1" / file.relative_to(toy_export)).read_bytes() == file.read_bytes()
