import json

import pytest

from keras_tgeacm.corpus.checking import CorpusWarning, check_corpus
from keras_tgeacm.errors import UserError


@pytest.fixture
def folder(write):
    def folder(**splits):
        for split, rows in {"valid": [("v", "r", "sad")], **splits}.items():
            keys = ("post", "response", "response_emotion")
            lines = (json.dumps(dict(zip(keys, row, strict=False))) for row in rows)
            path = write(f"{split}.jsonl", "\n".join(lines))
        return path.parent

    return folder


def test_returns_the_emotions_in_order(folder):
    assert check_corpus(folder(train=[("a", "b", "Joy"), ("c", "d")])) == ["sad", "happy"]
    assert check_corpus(folder(train=[("a", "b")], valid=[("c", "d")])) == ["other"]


@pytest.mark.parametrize("label", ["hapy", 3])
def test_a_bad_label_is_refused_unless_it_is_listed(folder, write, label):
    path = folder(train=[("a", "b", "happy"), ("c", "d", label)])
    with pytest.raises(UserError, match=f"train.jsonl, line 2: unknown label '?{label}.*corpus.js"):
        check_corpus(path)
    write("corpus.json", {"version": 1, "emotions": [str(label)]})
    assert check_corpus(path) == ["sad", "happy", str(label)]


def test_warns_with_counts_and_rewrites_nothing(folder):
    path = folder(train=[("V", "b"), ("c", " "), ("", "d"), ("t", "e")], test=[("t", "f")])
    before = {file: file.read_bytes() for file in path.iterdir()}
    with pytest.warns(CorpusWarning) as caught:
        check_corpus(path)
    empty, shared = (str(warning.message) for warning in caught)
    assert "2 rows have an empty post or response, the first on line 2" in empty
    assert "1 posts are in both train and valid; 1 posts are in both train and test" in shared
    assert before == {file: file.read_bytes() for file in path.iterdir()}
