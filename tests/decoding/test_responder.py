"""The Python interface, on a trained model."""

import numpy as np
import pytest

from keras_tgeacm import UserError, load_model
from keras_tgeacm.decoding.requests import Request

HOSTILE = ["", "   ", "😀😀", "zebra quark", "\udcff\x00", "cat " * 100_000]


def test_odd_posts_never_fail_or_change_other_rows(toy_model):
    [alone] = toy_model.reply("awful cat")
    *odd, among = toy_model.reply([*HOSTILE, "awful cat"])
    assert among.text == alone.text
    assert [reply.cut for reply in odd] == [False] * 5 + [True]
    assert all(reply.text for reply in odd)
    assert toy_model.reply([]) == []


def test_python_and_the_export_agree_in_any_batch(toy_model, toy_export):
    posts = [f"{'now ' * (n % 5)}lovely dog {n}" for n in range(150)]
    replies = toy_model.reply(posts)
    traced = len(toy_model.graphs.traced)
    assert [r.text for r in toy_model.reply(posts[::-7])] == [r.text for r in replies[::-7]]
    toy_model.reply(posts, "sad", seed=4, emotion_strength=1)
    assert len(toy_model.graphs.traced) == traced
    exported = load_model(toy_export.parent)
    assert [r.text for r in exported.reply(posts)] == [r.text for r in replies]
    scores = [model.score(posts[:2], ["Lovely zebra.", ""]) for model in (toy_model, exported)]
    assert scores[0].nll == pytest.approx(scores[1].nll, abs=1e-4)
    assert [list(column) for column in scores[0][1:5]] == [[4, 1], [12, 0], [1, 0], [5, 0]]


def test_an_emotion_or_a_mix_can_be_asked_for(toy_model):
    asked = ["sad", "Happiness", "开心", "sad=3, happy=1", {"sad": 1, "other": 1}]
    replies = toy_model.reply(["fine cat"] * 5, asked)
    assert [reply.text.split()[0] for reply in replies[:3]] == ["Awful", "Lovely", "Lovely"]
    assert replies[3].response_emotion == {"other": 0, "sad": 0.75, "happy": 0.25}
    assert replies[4].response_emotion == {"other": 0.5, "sad": 0.5, "happy": 0}
    assert replies[0].perceived == "other"
    assert [word for word, _ in replies[0].attention] == ["fine", "cat"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"emotion": "hapy"}, "Did you mean 'happy'"),
        ({"emotion": "sad=-1"}, "not a number from 0 up"),
        ({"emotion": "sad=0"}, "weight above zero"),
        ({"emotion": ["sad", "sad"]}, "1 posts came with 2 emotions"),
        ({"temperature": 0}, "temperature cannot be 0"),
        ({"beam_width": 1000}, "beam_width cannot be 1000"),
        ({"min_length": 9}, "min_length 9 exceeds max_length 8"),
        ({"topk": 3}, "Did you mean 'top_k'"),
    ],
)
def test_a_mistaken_request_is_named(toy_model, arguments, message):
    with pytest.raises(UserError, match=message):
        toy_model.reply(["cat"], **arguments)


def test_columns_are_read_by_position(toy_model):
    posts, responses = ["awful cat", "lovely dog", "fine"], ["Awful cat.", "Lovely dog.", "Bee"]
    emotions, contexts = ["sad", np.nan, "happy"], [["now"], np.nan, ["here", "today"]]
    columns = [Column(each) for each in (posts, responses, emotions, contexts)]
    expected = toy_model.score(posts, responses, ["sad", None, "happy"], [["now"], [], contexts[2]])
    assert list(toy_model.score(*columns).nll) == list(expected.nll)
    assert [reply.post for reply in toy_model.reply(columns[0], *columns[2:])] == posts


class Column(list):
    """Like a pandas column whose index is not in order, where `[0]` is not the first."""

    def __getitem__(self, label):
        return super().__getitem__(-1 - label)


@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_missing_post_is_named(toy_model, missing):
    with pytest.raises(UserError, match="post at position 1 is (None|nan)"):
        toy_model.reply(["cat", missing])


def test_a_wrong_row_spoils_no_other(toy_model, toy_export):
    export = load_model(toy_export)
    inputs = {name: [value] * 4 for name, value in export.description()["default_options"].items()}
    inputs |= {"post": ["awful cat"] * 4, "emotion": ["sad", "secret", "sad", "sad"]}
    inputs["top_k"][2], inputs["temperature"][3] = -5, np.nan
    outputs = export.run("with_options", inputs)
    assert list(outputs["response"]) == [
        toy_model.reply("awful cat", "sad")[0].text.encode(),
        *[b""] * 3,
    ]
    starts = [b"", b"the emotion 'secret' is unknown", b"top_k must be", b"temperature must be"]
    assert [
        error[: len(start) or None] for error, start in zip(outputs["error"], starts, strict=True)
    ] == starts
    first, second = toy_model.reply_each([Request("cat", emotion="sad=x"), Request("cat")])
    assert isinstance(first, UserError) and second.text == toy_model.reply("cat")[0].text


def test_rank_is_the_gain_over_an_empty_conversation(toy_model, toy_export):
    candidates, context = ["Awful cat.", "Lovely dog.", "Awful cat."], [["today"], []]
    for model in (toy_model, load_model(toy_export)):
        fits = model.rank(["awful cat", "lovely dog"], [candidates, candidates[:2]], context)
        given = model.score(["awful cat"] * 3, candidates, context=[["today"]] * 3).nll
        assert fits[0] == pytest.approx(model.score([""] * 3, candidates).nll - given, abs=1e-3)
        assert [each.argmax() for each in fits] == [0, 1]


def test_a_long_post_loses_its_oldest_words(toy_model):
    [reply] = toy_model.reply("lovely dog " * 3000 + "awful cat")
    assert reply.cut and [word for word, _ in reply.attention[-2:]] == ["awful", "cat"]
