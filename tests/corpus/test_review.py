import numpy as np
import openpyxl
import pytest

from keras_tgeacm.corpus.weak_labels import EmoticonLabeller
from keras_tgeacm.errors import UserError

CHANCES = {
    "=1+1": [0.3, 0.3, 0.4],
    "oh well": [0.2, 0.5, 0.3],
    "hooray": [0.1, 0.0, 0.9],
    "a bus": [0.8, 0.2, 0.0],
}


class Classifier:
    emotions = ("other", "sad", "happy")
    description = "a table"

    def probabilities(self, texts):
        return np.array([CHANCES[text] for text in texts])

    def decide(self, probabilities):
        return [(self.emotions[best],) for best in probabilities.argmax(axis=1)]


@pytest.fixture
def chats(write):
    return write("a.csv", "post,reply\na bus,=1+1\noh well,hooray\n")


def labels(corpus):
    return [row[key][0] for row in corpus.train for key in ("post_emotion", "response_emotion")]


def test_the_least_certain_labels_are_written_corrected_and_read_back(chats, prepared):
    first = prepared(chats, labeller=Classifier(), review=2, held_out=0)
    assert labels(first) == ["other", "happy", "sad", "happy"]
    path = first.folder / "review.xlsx"
    book = openpyxl.load_workbook(path)
    assert list(book.active.values)[1:] == [("=1+1", "happy", 0.4), ("oh well", "sad", 0.5)]
    assert book.active["A2"].data_type == "s"

    book.active["B2"] = "Anger"
    book.save(path)
    second = prepared(first.folder, corrections=path, held_out=0)
    assert labels(second) == ["other", "angry", "sad", "happy"]
    assert second.description["labelled_by"] == [
        "a table (model-labelled)",
        "1 corrected in a sheet",
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("hooray,hapy", "line 2: unknown label 'hapy'"),
        ("hooray,sad\nhooray,like", "line 3: line 2 gives this text another"),
        ("elsewhere,sad", "none of the texts"),
    ],
)
def test_bad_corrections_are_refused(chats, write, prepared, rows, cause):
    with pytest.raises(UserError, match=cause):
        prepared(chats, corrections=write("sheet.csv", f"text,emotion\n{rows}"))


def test_a_classifier_keeps_to_the_listed_emotions(chats, prepared):
    corpus = prepared(chats, labeller=Classifier(), emotions=["sad", "Joy"], held_out=0)
    assert labels(corpus) == ["sad", "happy", "sad", "happy"]
    with pytest.raises(UserError, match="lists bored, but the labeller knows only other, sad"):
        prepared(chats, labeller=Classifier(), emotions=["sad", "bored"])


def test_labelling_that_finds_no_emotion_is_an_error(chats, prepared):
    with pytest.raises(UserError, match="found no emotion in 4 texts"):
        prepared(chats, labeller=EmoticonLabeller())


def test_an_everyday_word_is_its_class_unless_declared(write, prepared):
    path = write("a.csv", "post,reply,label\na,b,mad\n")
    assert prepared(path).description["emotions"] == ["angry"]
    assert prepared(path, emotions=["mad"]).description["emotions"] == ["mad"]
