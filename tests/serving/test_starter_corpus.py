import random
import re

from keras_tgeacm.corpus.corpus import STARTER_CORPUS
from keras_tgeacm.corpus.storage import read_pairs
from tools.starter_corpus import corpus_files, wordings

COURTESY = re.compile(r"(?i)^(hi|hello|hey|good morning|你好|您好|嗨)\b|thank|谢谢|感谢|早上好")


def test_the_shipped_files_are_what_the_topics_give():
    for name, text in corpus_files().items():
        is_current = (STARTER_CORPUS / name).read_text(encoding="utf-8") == text
        assert is_current, "run python -m tools.starter_corpus"


def test_wordings_use_every_choice():
    made = wordings("I (am/feel) (so/very/) sad", random.Random(0))
    assert len(made) == 3
    assert all(re.fullmatch("I (am|feel) (so |very )?sad", each) for each in made)
    assert set(" ".join(made).split()) == {"I", "am", "feel", "so", "very", "sad"}


def test_no_greeting_or_thanks_has_a_hostile_reply():
    pairs = [p for p in read_pairs(STARTER_CORPUS / "train.jsonl") if COURTESY.search(p.post)]
    assert len(pairs) > 200
    assert [pair for pair in pairs if {"angry", "disgust"} & set(pair.response_emotion)] == []
