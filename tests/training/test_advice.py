"""What `train` chooses and says."""

import logging

import pytest

from keras_tgeacm import load_corpus, train
from keras_tgeacm.evaluation.verdict import judgement, verdict
from keras_tgeacm.training import auto
from keras_tgeacm.training.run_folder import RunFolder
from tests.support import tiny, write_corpus


@pytest.mark.parametrize(
    ("reply", "count", "preset"),
    [
        ("Hi there", 5, "tgeacm-lm"),
        ("Hi there", 9, "tgeacm"),
        ("你好", 5, "tgeacm-retrieval"),
    ],
)
def test_auto_chooses_by_size_and_language(reply, count, preset, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(auto, "_MOST_PAIRS_TO_TUNE_ON_A_CPU", 8)
    rows = [{"post": str(number), "response": reply} for number in range(count)]
    corpus = load_corpus(write_corpus(tmp_path / "data", train=rows, valid=rows))
    with caplog.at_level(logging.INFO, "keras_tgeacm"):
        chosen, budget = auto.choose(RunFolder(tmp_path / "run"), corpus, {})
    assert (chosen, "training.minutes" in budget) == (preset, preset == "tgeacm-lm")
    own = {"training.steps": 9}
    assert auto.choose(RunFolder(tmp_path / "run"), corpus, own) == (preset, own)
    assert f"Chose {preset}, because" in caplog.text


def test_auto_continues_what_there_is(toy_run, toy_corpus, tmp_path):
    assert auto.choose(RunFolder(toy_run), toy_corpus, {}) == ("tgeacm", {})
    assert auto.choose(RunFolder(tmp_path), toy_corpus, {"training.init": toy_run})[0] == "tgeacm"


def test_a_small_corpus_is_named_before_training(toy_corpus, tmp_path, caplog):
    train("seq2seq", toy_corpus, tmp_path, tiny("seq2seq", training__steps=0))
    assert "500 training pairs, and this preset needs about 30,000" in caplog.text


def test_the_verdict_shows_replies_and_judges_recall(toy_model, toy_corpus):
    text = verdict(toy_model, toy_corpus.pairs("valid"))
    assert text.count("\n    [") == 5 and "Verdict: about as good as counting words" in text
    assert judgement(0.13, 0.4, 200).startswith("no better than chance")
    assert "worse than counting" in judgement(0.3, 0.4, 200)
    assert "about as good" in judgement(0.45, 0.4, 200)
    assert "better than counting" in judgement(0.5, 0.4, 200)
