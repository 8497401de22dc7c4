import shutil

import numpy as np
import pytest

from keras_tgeacm import load_corpus
from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.corpus import cache, checking, corpus
from keras_tgeacm.text.pipeline import TextPipeline
from tests.support import toy_pairs, write_corpus, write_toy_corpus


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Lists the corpora that are on disk."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_BYTES_FOR_DISK", 0)
    return lambda: list(tmp_path.glob("cache/keras-tgeacm/corpora/*"))


def read(folder, context_turns=2):
    opened, settings = load_corpus(folder), TextSettings(context_turns=context_turns)
    text = TextPipeline(opened.vocabulary(settings), settings)
    arrays = opened.examples("train", opened.emotions, text).arrays()
    return {**arrays, "emotions": opened.emotions, "vocabulary": text.vocabulary.to_json()}


def test_a_second_start_neither_checks_nor_tokenizes_and_warns_again(tmp_path, monkeypatch, stored):
    data = write_toy_corpus(tmp_path / "data")
    first = read(data)
    assert len(read(data, context_turns=0)["turns.values"]) == 0 < len(first["turns.values"])
    monkeypatch.delattr(corpus, "segment_pairs")
    monkeypatch.delattr(checking, "read_numbered_pairs")
    with pytest.warns(checking.CorpusWarning, match="in both train and valid"):
        np.testing.assert_equal(read(data), first)
    assert stored()[0].parent.stat().st_mode & 0o077 == 0


def test_changed_and_deleted_corpora_leave_nothing_behind(tmp_path, stored):
    data = write_toy_corpus(tmp_path / "data")
    read(data)
    write_corpus(data, train=toy_pairs(7, 5))
    assert len(read(data)["posts.offsets"]) == 8
    [changed] = stored()
    shutil.rmtree(data)
    load_corpus(write_toy_corpus(tmp_path / "other"))
    assert len(stored()) == 1 and not changed.exists()


def test_a_damaged_or_unwritable_cache_changes_no_result(tmp_path, stored):
    data = write_toy_corpus(tmp_path / "data")
    first = read(data)
    for file in stored()[0].rglob("*.npy"):
        file.write_bytes(file.read_bytes()[:-9])
    np.testing.assert_equal(read(data), first)
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    np.testing.assert_equal(read(data), first)
