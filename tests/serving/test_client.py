import json
import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import numpy as np
import pytest

from keras_tgeacm.errors import UserError
from keras_tgeacm.models.loading import load_model
from keras_tgeacm.serving.client import Client, ServerError
from tests.serving.mock_server import Serving, serve

POSTS = ["lovely owl 今天放假", "", 'a "quoted"\\\n\0 post 😀', "half a pair \ud83d", "好 " * 500]
CONTEXTS = [["awful cat", "fine\nbee"], [], ["你好"], [], []]


@pytest.fixture(scope="module")
def client(server_url):
    return Client(server_url)


@pytest.mark.parametrize(
    "request_",
    [{"context": CONTEXTS}, {"emotion": "sad=2,happy=1", "search": "beam", "n_best": 3}],
    ids=["context", "options"],
)
def test_replies_are_the_live_models(client, toy_model, request_):
    served, live = client.reply(POSTS, **request_), toy_model.reply(POSTS, **request_)
    for ours, theirs in zip(served, live, strict=True):
        assert (ours.text, ours.cut) == (theirs.text, theirs.cut)
        for field in ("post_emotion", "response_emotion", "attention", "alternatives"):
            expected = pytest.approx(dict(getattr(theirs, field)), abs=1e-4)
            assert dict(getattr(ours, field)) == expected


def test_scores_are_the_live_models(client, toy_model):
    scores = [each.score(POSTS, POSTS[::-1], context=CONTEXTS) for each in (client, toy_model)]
    for served, live in zip(*scores, strict=True):
        np.testing.assert_allclose(served, live, rtol=1e-4, atol=1e-6)
    fits = [each.rank(POSTS, [POSTS[:3]] * 5, CONTEXTS) for each in (client, toy_model)]
    np.testing.assert_allclose(*fits, atol=1e-3)


def test_a_rows_error_is_raised(client):
    with pytest.raises(UserError, match="'sad=much' has a weight that is not a number"):
        client.reply(POSTS[:2], ["sad", "sad=much"])


def test_an_export_of_the_first_release_is_served_as_it_loads(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "released" / "09e7c93.tar.xz") as archive:
        archive.extractall(tmp_path, [each for each in archive if "/export" in each.name])
    export, posts = load_model(tmp_path / "export"), ["今天终于放假了", "你好"]
    with serve(Serving(export.signatures)) as url:
        both = (Client(url), export)
        served, local = (each.reply(posts, "happy", [["嗨"], []], max_length=4) for each in both)
        np.testing.assert_allclose(*(each.rank(posts, [posts] * 2) for each in both), atol=1e-3)
    assert [(r.text, r.reply_tokens) for r in served] == [(r.text, r.reply_tokens) for r in local]


def test_many_posts_stay_within_the_servers_batch_size(client):
    posts = [str(number) for number in range(150)]
    assert [reply.post for reply in client.reply(posts, search="greedy", max_length=2)] == posts


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/v1/models/tgeacm/",
        "/v1/models/tgeacm/versions/1:predict",
        "/v1/models/tgeacm/labels/a",
    ],
)
def test_each_way_to_name_the_model(server_url, toy_model, path):
    assert Client(server_url + path).description() == toy_model.description()


def test_a_proxy_never_gets_posts_for_this_machine(server_url, silent_port, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{silent_port}")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert Client(server_url).emotions


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:{}",
        "http://127.0.0.1:{}/tgeacm",
        "http://a:b@127.0.0.1:{}",
        "http://127.0.0.1:x{}",
    ],
)
def test_a_malformed_url_shows_a_good_one(url, silent_port):
    with pytest.raises(UserError, match="looks like http://localhost:8501"):
        Client(url.format(silent_port))


def test_an_unknown_model_gets_the_servers_message(server_url):
    with pytest.raises(ServerError, match=r"404: Servable not found.*other") as caught:
        Client(f"{server_url}/v1/models/other")
    assert caught.value.status == 404


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (503, json.dumps({"error": "the queue is full"}), "503: the queue is full"),
        (502, "<h1>Bad\n  Gateway</h1>" + "x" * 5000, "502: <h1>Bad Gateway"),
        (302, "", "302"),
        (200, "[1]", "200"),
        (200, json.dumps({"outputs": [0.5]}), "serves no export"),
    ],
    ids=["error", "proxy", "redirect", "other service", "other model"],
)
def test_other_answers_become_short_errors(status, body, message):
    with serve(lambda *_: (status, body.encode())) as url:
        with pytest.raises(ServerError, match=message) as caught:
            Client(url)
        assert len(str(caught.value)) < 700


def test_a_server_that_is_down_is_named(silent_port):
    with pytest.raises(ServerError, match=f"{silent_port}.*refused"):
        Client(f"http://127.0.0.1:{silent_port}")


def test_a_silent_server_times_out_and_the_client_lives_on(signatures):
    serving, awake = Serving(signatures), threading.Event()
    awake.set()
    with serve(lambda *request: awake.wait() and serving(*request)) as url:
        client = Client(url)
        awake.clear()
        client.timeout = 0.1
        try:
            with pytest.raises(ServerError, match="did not answer in 0.1 s"):
                client.reply("你好")
        finally:
            awake.set()
        client.timeout = 30
        assert client.reply("你好")[0].text


def test_the_chat_command_talks_to_a_server_without_tensorflow(server_url, toy_model):
    program = (
        "import sys; sys.modules['tensorflow'] = sys.modules['keras'] = None;"
        "from keras_tgeacm.cli.main import main; main()"
    )
    lines = subprocess.check_output(
        [sys.executable, "-c", program, "chat", server_url],
        input=f"{POSTS[0]}\n/emotion sad\n{POSTS[-1]}\n",
        encoding="utf-8",
    ).splitlines()
    live = toy_model.reply(POSTS[0])
    live += toy_model.reply(POSTS[-1], "sad", [[POSTS[0], live[0].text]])
    assert [line.split("  (")[0] for line in lines] == [reply.text for reply in live]
    assert "chosen sad 100%; the post was cut" in lines[1]
