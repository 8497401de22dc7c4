import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from keras_tgeacm.runtime import import_tensorflow_quietly
from tests.support import tiny, write_toy_corpus, write_toy_lexicon

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

_environment = dict(os.environ)
import_tensorflow_quietly()
# Commands that tests start must quieten TensorFlow by themselves.
if "TF_CPP_MIN_LOG_LEVEL" not in _environment:
    del os.environ["TF_CPP_MIN_LOG_LEVEL"]

import tensorflow as tf  # noqa: E402

tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)


@pytest.fixture(scope="session")
def real_data():
    if "TGEACM_TEST_DATA" not in os.environ:
        pytest.skip("TGEACM_TEST_DATA is not set")
    return Path(os.environ["TGEACM_TEST_DATA"])


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    return write_toy_corpus(tmp_path_factory.mktemp("toy") / "data")


@pytest.fixture(scope="session")
def toy_corpus(toy_data):
    from keras_tgeacm import load_corpus

    return load_corpus(toy_data)


@pytest.fixture(scope="session")
def toy_files(toy_data):
    """The files that some models need, by the name of the setting that takes them."""
    from keras_tgeacm.labelling.training import train_classifier

    folder = toy_data.parent
    train_classifier("bilstm", toy_data, folder / "classifier", ["training.epochs=10"])
    return {
        "vad_lexicon": write_toy_lexicon(folder),
        "reward_classifier": str(folder / "classifier"),
    }


@pytest.fixture(scope="session")
def toy_run(toy_data):
    return _trained(toy_data)[0]


@pytest.fixture(scope="session")
def toy_model(toy_data):
    return _trained(toy_data)[1]


@pytest.fixture(scope="session")
def toy_export(toy_model, tmp_path_factory):
    from keras_tgeacm import export_version

    return export_version(toy_model, tmp_path_factory.mktemp("export") / "bot")


@functools.cache
def _trained(data):
    from keras_tgeacm import train

    run = data.with_name("run")
    overrides = tiny("tgeacm", training__steps=200, training__validate_every=100)
    return run, train("tgeacm", data, run, overrides, progress=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))


def _failed_if_skipped_in_ci(report):
    """CI has every tool and extra. Only the outside data may be missing."""
    is_skipped = report.skipped and not hasattr(report, "wasxfail")
    if is_skipped and os.environ.get("CI") and "TGEACM_TEST_DATA" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
