"""What the first release stored still opens. tools/make_released_files.py made these files."""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from keras_tgeacm import UserError, load_corpus, load_model, train
from keras_tgeacm.decoding.source import score_graph
from keras_tgeacm.models.building import load_settings
from keras_tgeacm.training.checkpoints import Checkpoints
from tests.support import reply_eagerly

pytestmark = pytest.mark.xdist_group("released")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("released") / "09e7c93.tar.xz") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def expected(files):
    return json.loads((files / "expected.json").read_text(encoding="utf-8"))


def assert_same_answers(model, expected, name):
    posts, stored = expected["posts"], expected[name]
    outputs = reply_eagerly(model, posts, ["happy"] * 3, search="greedy", max_length=5)
    assert [text.decode() for text in outputs["response"]] == stored["replies"]
    perceived = [list(row.values()) for row in stored["post_emotion"]]
    np.testing.assert_allclose(outputs["post_emotion"], perceived, atol=1e-4)
    texts = map(tf.constant, (posts, [""] * 3, expected["responses"], [""] * 3))
    np.testing.assert_allclose(score_graph(model, *texts)["nll"], stored["nll"], rtol=1e-4)


@pytest.mark.parametrize(
    "name", ["run", "eacm", "seq2seq", "seq2seq-emb", "ecm", "mojitalk-base", "cvae", "ar-s2s"]
)
def test_a_model_and_its_checkpoint_give_the_same_answers(files, expected, name, tmp_path):
    model = load_model(files / name)
    assert_same_answers(model, expected, name)
    weights = model.get_weights()
    model.set_weights([0 * weight for weight in weights])
    Checkpoints(files / name / ("checkpoints" if name == "run" else ""), model).restore()
    model.save(tmp_path / "again.keras")
    tf.nest.map_structure(
        np.testing.assert_array_equal, load_model(tmp_path / "again.keras").get_weights(), weights
    )


def test_an_export_answers_every_call(files, expected):
    export, posts = load_model(files / "export"), expected["posts"]
    replies = export.reply(posts, "happy", [["你好"]] * 3, search="greedy", max_length=5)
    assert [reply.text for reply in replies] == expected["run"]["replies"]
    nll = export.score(posts, expected["responses"]).nll
    np.testing.assert_allclose(nll, expected["run"]["nll"], rtol=1e-4)
    alone = export.score([""], expected["responses"][:1]).nll
    assert export.rank(posts[:1], [expected["responses"][:1]])[0] == pytest.approx(
        alone - nll[0], abs=1e-4
    )
    with pytest.raises(UserError, match="weight"):
        export.reply(posts, "happy=x")


def test_a_run_continues_as_it_would_have(files, expected, tmp_path):
    run = shutil.copytree(files / "run", tmp_path / "run")
    assert load_settings(run / "config.yaml").model.units == 6
    corpus, command = load_corpus(files / "data"), expected["command"] | {"training.steps": 14}
    with pytest.raises(UserError, match="model.recognition was True"):
        train("eacm", corpus, run, command)
    assert_same_answers(
        train("tgeacm", corpus, run, command, progress=False), expected, "continued"
    )
    assert_same_answers(
        train("tgeacm", corpus, run, command, progress=False), expected, "continued"
    )
