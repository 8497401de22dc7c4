"""Counts on published corpora, each derived a second time without the product's readers."""

import csv
import json
import os
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from keras_tgeacm.corpus.emoji_labels import MOJITALK_EMOJI
from keras_tgeacm.text.lexicons import read_emotion_lexicon, read_vad_lexicon

DATA = Path(os.environ.get("TGEACM_TEST_DATA", ""))
pytestmark = pytest.mark.skipif(not DATA.name, reason="TGEACM_TEST_DATA is not set")


def text(path):
    return path.read_text(encoding="utf-8-sig")


def rows_of(speakers_by_dialogue):
    """A pair for each change of speaker. A monologue is one row, which is dropped."""
    return sum(max(len(list(groupby(speakers))) - 1, 1) for speakers in speakers_by_dialogue)


def count_subtitles(path):
    dialogues = groupby(csv.DictReader(text(path).splitlines()), lambda row: row["Dialogue_ID"])
    return rows_of([row["Speaker"] for row in rows] for _, rows in dialogues)


def count_empathetic(folder):
    return rows_of(text(path).splitlines()[1:] for path in folder.iterdir())


def count_json(rows_in):
    return lambda path: sum(map(rows_in, json.loads(text(path))))


SAMPLES = {
    "LCCC.json": ("dialogues", count_json(lambda turns: len(turns) - 1), 0),
    "eacm_dev_data.json": ("eacm", count_json(lambda _: 1), 6),
    "ecm_train": ("ecm", count_json(lambda thread: len(thread[1])), 6),
    "emotionlines_friends.json": (
        "emotionlines",
        count_json(lambda turns: rows_of([[turn["speaker"] for turn in turns]])),
        8,
    ),
    "cped_valid_split.csv": ("cped", count_subtitles, 13),
    "meld_dev_sent_emo.csv": ("meld", count_subtitles, 7),
    "empatheticdialogues": ("empatheticdialogues", count_empathetic, 1),
    "nlpcc2013_sample.xml": ("nlpcc", lambda path: text(path).count("<sentence "), 8),
    "nlpcc2014_sample.xml": ("nlpcc", lambda path: text(path).count("<sentence "), 8),
    "stc_weibo_train_post": ("aligned", lambda path: len(text(path).splitlines()), 0),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(prepared, name):
    path, (format, count, emotions) = DATA / "formats" / name, SAMPLES[name]
    corpus = prepared(path)
    assert corpus.description["sources"][0]["format"] == format
    assert corpus.summary["read"] == count(path)
    assert len(corpus.description["emotions"]) == emotions
    assert len(corpus.rows) >= 0.9 * count(path) - 1


def test_eacm_labels(prepared):
    path = DATA / "formats/eacm_dev_data.json"
    ids = Counter(reply[1] for _, reply in json.loads(text(path)))
    counts = prepared(path, clean=False).summary["labels"]["response"]
    assert list(counts.values()) == [ids[n] for n in range(6)]


def test_dailydialog(prepared):
    corpus = prepared(DATA / "dailydialog")
    files = (DATA / "dailydialog").glob("*/dialogues_[tv]*.txt")
    turns = [line.count("__eou__") for path in files for line in text(path).splitlines()]
    assert corpus.summary["read"] == sum(turns) - len(turns)
    assert len(corpus.description["emotions"]) == 7
    held_out = {row["post"] for row in corpus.valid + corpus.test}
    assert held_out.isdisjoint(row["post"] for row in corpus.train)
    assert not any(re.search(r" [,.?!]( |$)|\w ’ (s|t|ll)\b", row["post"]) for row in corpus.rows)


def test_mojitalk(prepared):
    corpus = prepared(DATA / "mojitalk")
    assert corpus.summary["read"] == 32_600 + 3_000 + 3_000
    assert set(corpus.description["emotions"]) == MOJITALK_EMOJI


def test_lexicons():
    assert len(set(read_emotion_lexicon(DATA / "lexicons/dutir.csv").values())) == 5
    warriner = read_vad_lexicon(DATA / "lexicons/Ratings_Warriner_et_al.csv")
    assert warriner.neutral == (5, 3, 5) and "null" in warriner.ratings
    assert read_vad_lexicon(DATA / "lexicons/cvaw.csv").neutral == (5, 5, 5)
