"""`tgeacm serve`, as the official client meets it."""

import asyncio
import http.client
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import requests

pytest.importorskip("fastapi")
openai = pytest.importorskip("openai")

from keras_tgeacm.corpus.pairs import Pair  # noqa: E402
from keras_tgeacm.errors import UserError  # noqa: E402
from keras_tgeacm.serving.api import completions_api  # noqa: E402
from keras_tgeacm.serving.web import MAX_BODY_BYTES, Listener  # noqa: E402
from tests.serving.parrot import Parrot  # noqa: E402
from tools.serve_load import load_test  # noqa: E402

ROUTE = "/v1/chat/completions"


@contextmanager
def served(model, **settings):
    with Listener(0).serving(completions_api(model, "bot", **settings)) as url, connect(url) as api:
        yield api


def connect(url, key="unused"):
    return openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0)


def root(api):
    return str(api.base_url).removesuffix("/v1/")


def ask(api, post="hi", **fields):
    messages = [{"role": "user", "content": post}] if isinstance(post, str) else post
    return api.chat.completions.create(model="any", messages=messages, **fields)


def text(api, *arguments, **fields):
    return ask(api, *arguments, **fields).choices[0].message.content


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def waiting(url):
    return requests.get(f"{url}/health").json()["waiting"]


@pytest.fixture(scope="module")
def parrot():
    return Parrot(search="sample", temperature=0.7, no_repeat_ngram=2, draw_emotion=True)


@pytest.fixture(scope="module")
def api(parrot):
    with served(parrot) as api:
        yield api


def test_an_answer_has_the_protocols_shape_and_the_emotions(api):
    answer = ask(api, "你好")
    openai.types.chat.ChatCompletion.model_validate(answer.to_dict())
    [choice] = answer.choices
    assert (answer.model, choice.message.content) == ("bot", "你好/like/2")
    assert (choice.message.role, choice.finish_reason) == ("assistant", "stop")
    assert (choice.post_emotion["sad"], choice.response_emotion["like"]) == (0.9, 1)
    assert answer.usage.to_dict() == {"prompt_tokens": 2, "completion_tokens": 3, "total_tokens": 5}


def test_the_model_is_listed(api):
    assert [model.id for model in api.models.list()] == ["bot"]
    assert api.models.retrieve("bot").emotions == Parrot().emotions
    with pytest.raises(openai.NotFoundError, match="one model is 'bot'"):
        api.models.retrieve("other")


def test_earlier_messages_are_the_context_and_instructions_are_not(api):
    messages = [
        {"role": "user", "content": "a"},
        {"role": "assistant", "content": "b"},
        {"role": "assistant", "content": None},
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "c"}]},
    ]
    assert text(api, messages) == "a>b>c/like/2"


def test_a_request_may_set_the_emotion_that_the_server_otherwise_gives():
    with served(Parrot(), emotion="angry", emotion_strength=1) as api:
        assert text(api) == "hi/angry/1"
        assert text(api, extra_body={"emotion": "sad", "emotion_strength": 0}) == "hi/sad/0"
        assert text(api, extra_body={"emotion": {"sad": 1, "happy": 1}}) == "hi/sad+happy/1"


@pytest.mark.parametrize(
    ("fields", "changes"),
    [
        ({}, {}),
        ({"seed": 2**31 + 5, "frequency_penalty": 0, "user": "x"}, {"seed": 5}),
        ({"temperature": 0}, {"search": "greedy", "draw_emotion": False}),
        ({"temperature": 1.5, "top_p": 0.5, "seed": 0}, {"temperature": 1.5, "top_p": 0.5}),
        ({"temperature": 0.001, "seed": 0}, {"temperature": 0.01}),
        ({"max_tokens": 4096}, {}),
        ({"max_completion_tokens": 5}, {"max_length": 5}),
    ],
    ids=str,
)
def test_fields_become_decoding_options(api, parrot, fields, changes):
    ask(api, **fields)
    assert parrot.options() == [pytest.approx(parrot.default_options.model_dump() | changes)]


def test_a_beam_model_samples_only_when_asked_and_then_afresh():
    model = Parrot(search="beam")
    with served(model) as api:

        def used(**fields):
            ask(api, **fields)
            return [(each["search"], each["seed"]) for each in model.options()]

        assert used() == used(temperature=0) == used(top_p=1) == [("beam", 0)]
        assert used(n=3, seed=7) == [("sample", 7), ("sample", 8), ("sample", 9)]
        assert used(temperature=1) != used(temperature=1)


def test_finish_reasons_and_the_usage_of_several_choices(api):
    answer = ask(api, n=2, max_tokens=2)
    assert [(c.index, c.finish_reason) for c in answer.choices] == [(0, "length"), (1, "length")]
    assert (answer.usage.prompt_tokens, answer.usage.completion_tokens) == (2, 4)
    assert text(api, stop=["/2", "/like"]) == text(api, stop="/") == "hi"


def test_a_stream_adds_up_to_the_same_answer(api):
    fields = {"model": "any", "messages": [{"role": "user", "content": "你\u2028好"}], "n": 2}
    whole = api.chat.completions.create(**fields)
    with api.chat.completions.stream(**fields, stream_options={"include_usage": True}) as stream:
        streamed = stream.get_final_completion()
    assert [c.message.content for c in streamed.choices] == [whole.choices[0].message.content] * 2
    assert streamed.usage == whole.usage
    *_, last = ask(api, stream=True)
    assert (last.choices[0].finish_reason, last.choices[0].post_emotion["sad"]) == ("stop", 0.9)


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"post": []}, "messages"),
        ({"post": " "}, "messages"),
        ({"post": [{"role": "assistant", "content": "a"}]}, "messages"),
        ({"post": [{"role": "user", "content": [{"type": "file"}]}]}, "messages.0.content.0.type"),
        ({"temperature": 3}, "temperature"),
        ({"n": 1000}, "n"),
        ({"max_tokens": 0, "stream": True}, "max_tokens"),
        ({"response_format": {"type": "json_object"}}, "response_format.type"),
        ({"extra_body": {"emotion_strength": 11}}, "emotion_strength"),
    ],
    ids=str,
)
def test_a_bad_field_is_named(api, fields, param):
    with pytest.raises(openai.BadRequestError) as caught:
        ask(api, **fields)
    assert (caught.value.param, caught.value.type) == (param, "invalid_request_error")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        (ROUTE, b"{", 400),
        (ROUTE, b"\xff", 400),
        (ROUTE, b"[" * 100_000, 400),
        (ROUTE, [b" " * MAX_BODY_BYTES, b" "], 413),
        ("/v1/embeddings", b"{}", 404),
        ("/v1/models", b"{}", 405),
    ],
    ids=["broken", "not UTF-8", "deep", "chunked", "route", "method"],
)
def test_every_error_has_the_protocols_shape(api, path, body, status):
    answer = requests.post(root(api) + path, data=iter(body) if status == 413 else body)
    assert answer.status_code == status
    assert set(answer.json()["error"]) == {"message", "type", "param", "code"}


def test_an_oversized_body_is_refused_before_it_is_sent(api):
    with closing(http.client.HTTPConnection("127.0.0.1", api.base_url.port, timeout=30)) as link:
        link.request("POST", ROUTE, headers={"Content-Length": str(10**10)})
        assert link.getresponse().status == 413


def test_a_key_guards_all_but_the_health_check():
    with served(Parrot(), api_key="right") as api:
        for call in (api.models.list, lambda: api.models.retrieve("bot"), lambda: ask(api)):
            with pytest.raises(openai.AuthenticationError, match="Bearer KEY"):
                call()
        assert text(api.with_options(api_key="right"), extra_headers={"Host": "bot.example"})
        assert requests.get(f"{root(api)}/health").json()["status"] == "ok"


def test_without_a_key_only_loopback_is_served(api):
    with pytest.raises(openai.PermissionDeniedError):
        ask(api, extra_headers={"Host": "bot.example"})
    with pytest.raises(UserError, match="needs an API key"):
        Listener(0, host="0.0.0.0")


def test_a_busy_port_is_named_or_passed_over(api):
    with pytest.raises(UserError, match=f"port {api.base_url.port} is already in use"):
        Listener(api.base_url.port)
    with closing(Listener(api.base_url.port, 0).socket) as other:
        assert other.getsockname()[1] != api.base_url.port


def test_waiting_requests_share_a_batch_and_fail_alone_until_the_queue_is_full():
    model = Parrot()
    model.awake.clear()
    with served(model, queue_size=3) as api, ThreadPoolExecutor(4) as pool:
        try:
            first = pool.submit(text, api, "first")
            wait_until(lambda: model.batches)
            bad = pool.submit(text, api, "b", extra_body={"emotion": "sadd"})
            good = [pool.submit(text, api, "g", extra_body={"emotion_strength": s}) for s in (0, 1)]
            wait_until(lambda: waiting(root(api)) == 3)
            with pytest.raises(openai.RateLimitError) as caught:
                ask(api)
        finally:
            model.awake.set()
        assert caught.value.response.headers["Retry-After"] == "1"
        assert [each.result() for each in (first, *good)] == [
            "first/like/2",
            "g/like/0",
            "g/like/1",
        ]
        assert "Did you mean 'sad'" in bad.exception().message
        assert [len(batch["post"]) for batch in model.batches] == [1, 2]


def test_a_crash_is_a_500_and_no_message_is_logged(api, caplog):
    post = "crash on my secret"
    with pytest.raises(openai.InternalServerError) as caught:
        ask(api, post)
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text + caught.value.message
    assert text(api) == "hi/like/2"


def test_the_load_tool_counts_errors_and_mismatches(api):
    cases = [
        (Pair("b", "", context=("a",)), "a>b/like/2"),
        (Pair("c", ""), "?"),
        (Pair("", ""), ""),
    ]
    result = asyncio.run(load_test(api.base_url.port, os.getpid(), cases, 4, 30))
    assert (result["requests"], result["errors"], result["mismatches"]) == (30, 10, 10)


SLOW_COMMAND = """
import sys, types
from keras_tgeacm.cli import main, serve
from tests.serving.parrot import Parrot

class Slow(Parrot):
    def run(self, signature, inputs):
        if inputs["post"] == ["slow"]:
            print("under way", flush=True)
            sys.stdin.readline()
        return super().run(signature, inputs)

serve.import_tensorflow_quietly = lambda lanes: None
sys.modules["keras_tgeacm.models.loading"] = types.SimpleNamespace(load_model=lambda _: Slow())
main.main()
"""


def test_the_command_drains_on_sigterm():
    command = [sys.executable, "-c", SLOW_COMMAND, "serve", "bot.keras", "--port", "0"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = os.environ | {"TGEACM_API_KEY": "right"}
    with subprocess.Popen(command, text=True, env=environment, **pipes) as server:
        try:
            [url] = re.findall(r"Serving bot at (http://127.0.0.1:\d+)", server.stdout.readline())
            with connect(url, "right") as api, ThreadPoolExecutor(2) as pool:
                assert requests.get(f"{url}/v1/models").status_code == 401
                running = pool.submit(text, api, "slow")
                server.stdout.readline()
                queued = pool.submit(text, api, "queued")
                wait_until(lambda: waiting(url) == 1)
                server.send_signal(signal.SIGTERM)
                with pytest.raises(requests.ConnectionError):
                    wait_until(lambda: waiting(url) is None)
                assert server.communicate("\n", timeout=30) == ("", "")
                assert (running.result(), queued.result()) == ("slow/like/2", "queued/like/2")
            assert server.returncode == 0
        finally:
            server.kill()


def test_a_real_model_gives_its_own_replies(toy_model):
    messages = [
        {"role": "user", "content": "fine bee"},
        {"role": "assistant", "content": "lovely owl"},
        {"role": "user", "content": "awful cat"},
    ]
    [reply] = toy_model.reply(["awful cat"], "sad", [["fine bee", "lovely owl"]])
    with served(toy_model) as api:
        answer = ask(api, messages, extra_body={"emotion": "sad"})
        cut = ask(api, messages, max_tokens=1)
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == (
        reply.text,
        "stop",
    )
    assert answer.usage.total_tokens == reply.prompt_tokens + reply.reply_tokens
    assert (cut.usage.completion_tokens, cut.choices[0].finish_reason) == (1, "length")


def pieces(api, *arguments, **fields):
    chunks = list(ask(api, *arguments, stream=True, **fields))
    assert len({chunk.id for chunk in chunks}) == 1
    return [text for chunk in chunks if (text := chunk.choices[0].delta.content)]


def test_a_real_model_streams_token_by_token_where_the_search_allows(toy_model):
    sad = {"extra_body": {"emotion": "sad"}}
    with served(toy_model) as api:
        assert pieces(api, "awful cat", **sad) == [text(api, "awful cat", **sad)]
        sampled = {"temperature": 0.1, "seed": 3, **sad}
        streamed = pieces(api, "awful cat", **sampled)
        assert streamed[:2] == ["Awful", " cat"]
        assert "".join(streamed) == text(api, "awful cat", **sampled)
        assert "".join(pieces(api, "awful cat", stop="ul c", **sampled)) == "Awf"
        with pytest.raises(openai.BadRequestError):
            pieces(api, temperature=1, extra_body={"emotion": "sad=x"})


def test_tokens_are_sent_before_the_reply_ends_and_a_later_failure_is_told():
    class Halting(Parrot):
        takes_listeners = True

        def run(self, signature, inputs):
            inputs["listener"][0]("So")
            return super().run(signature, inputs)

    model = Halting()
    model.awake.clear()
    with served(model) as api:
        stream = ask(api, "crash", stream=True, timeout=30)
        try:
            assert next(stream).choices[0].delta.content == "So"
        finally:
            model.awake.set()
        with pytest.raises(openai.APIError, match="The model failed"):
            next(stream)
