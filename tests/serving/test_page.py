from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

pytest.importorskip("fastapi")
playwright = pytest.importorskip("playwright.sync_api")

from keras_tgeacm.serving.page import chat_page  # noqa: E402
from keras_tgeacm.serving.web import Listener  # noqa: E402
from tests.serving.parrot import Parrot  # noqa: E402
from tools.screenshot import chromium_path, say  # noqa: E402

pytestmark = pytest.mark.skipif(not chromium_path(), reason="needs Chromium")
expect = playwright.expect
expect.set_options(timeout=30_000)

MARKUP = "<img id=made src=x><b>${7*7}</b>{{7*7}}`**a**"


def served(model, port=0):
    return Listener(port).serving(chat_page(model))


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium_path()).new_context()


@pytest.fixture(scope="module")
def parrot():
    return Parrot()


@pytest.fixture(scope="module")
def url(parrot):
    with served(parrot) as url:
        yield url


@contextmanager
def visit(browser, url):
    """A tab in which a script's error, or a request to any other host, fails the test."""
    faults = []
    with closing(browser.new_page()) as tab:
        tab.on("pageerror", lambda error: faults.append(error))
        tab.route(
            lambda target: not target.startswith(url),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        tab.goto(url)
        yield tab
    assert not faults


@pytest.fixture
def tab(browser, url):
    with visit(browser, url) as tab:
        yield tab


def bar(tab, chart, emotion):
    return tab.locator(chart).get_by_role("meter", name=emotion)


def send(tab, post):
    tab.get_by_label("Message").fill(post)
    tab.get_by_role("button", name="Send").click()


def replies(tab):
    return tab.locator(".turn .reply .bubble")


def test_a_message_fills_every_panel(tab):
    say(tab, "你好吗")
    expect(tab.locator(".reply .bubble")).to_have_text("你好吗/like/2")
    expect(bar(tab, ".perceived", "sad")).to_have_attribute("aria-valuenow", "90")
    expect(bar(tab, ".chosen", "like")).to_have_attribute("aria-valuenow", "100")
    expect(tab.locator(".word")).to_have_text(["你25%", "好吗75%"])
    expect(tab.locator(".alternative p")).to_have_text([f"你好吗/{e}/2" for e in Parrot().emotions])
    expect(tab.get_by_label("Message")).to_have_value("")
    expect(tab.locator(".cut")).to_have_count(0)


def test_markup_stays_text_and_a_cut_is_shown(tab):
    say(tab, MARKUP)
    expect(tab.locator(".bubble")).to_have_text([MARKUP, f"{MARKUP}/like/2"])
    expect(tab.locator(".cut")).to_be_visible()
    tab.get_by_label("Message").fill(f"fail {MARKUP}")
    tab.get_by_role("button", name="Send").click()
    expect(tab.get_by_text(f"cannot answer fail {MARKUP}")).to_be_visible()
    expect(tab.get_by_label("Message")).to_have_value(f"fail {MARKUP}")
    expect(tab.locator("#made")).to_have_count(0)


def test_each_tab_has_its_own_context_until_it_is_cleared(browser, url, tab):
    say(tab, "a")
    with visit(browser, url) as other:
        say(other, "x")
        expect(replies(other)).to_have_text(["x/like/2"])
    say(tab, "b")
    expect(replies(tab).last).to_have_text("a>a/like/2>b/like/2")
    tab.get_by_role("button", name="Clear").click()
    say(tab, "c")
    expect(replies(tab)).to_have_text(["c/like/2"])


def test_controls_rewrite_the_last_reply_and_a_mix_is_shown_as_one(tab):
    say(tab, "a")
    say(tab, "b")
    tab.get_by_role("checkbox", name="sad").check()
    tab.get_by_role("checkbox", name="happy").check()
    tab.get_by_role("spinbutton").fill("3.5")
    expect(replies(tab)).to_have_text(["a/like/2", "a>a/like/2>b/sad+happy/3.5"])
    expect(tab.locator(".reply .tag")).to_have_text(["like", "sad 50%", "happy 50%"])
    expect(tab.locator(".current .tag")).to_have_text(["sad", "happy"])


def test_an_empty_message_and_a_bad_strength_get_a_notice(tab):
    send(tab, "  ")
    expect(tab.get_by_role("alert")).to_have_text("Type a message first.")
    tab.get_by_role("spinbutton").fill("11")
    send(tab, "a")
    expect(tab.get_by_role("alert")).to_have_text("Emotion strength goes from 0 to 10.")
    expect(tab.get_by_label("Message")).to_have_value("a")


def test_a_pending_reply_shows_and_typing_goes_on(tab, parrot):
    parrot.awake.clear()
    try:
        send(tab, "a")
        expect(tab.get_by_label("Waiting for the reply")).to_be_visible()
        send(tab, "b")
        tab.get_by_label("Message").fill("half a thou")
    finally:
        parrot.awake.set()
    expect(replies(tab)).to_have_text(["a/like/2", "a>a/like/2>b/like/2"])
    expect(tab.get_by_label("Waiting for the reply")).to_have_count(0)
    expect(tab.get_by_label("Message")).to_have_value("half a thou")


def test_the_newest_reply_stays_in_view(tab):
    for number in range(12):
        say(tab, str(number))
    expect(replies(tab).last).to_be_in_viewport(ratio=0.99)
    expect(replies(tab).first).not_to_be_in_viewport()


def test_the_conversation_outlives_the_server(browser):
    with closing(browser.new_page()) as tab:
        with served(Parrot()) as url:
            tab.goto(url)
            say(tab, "a")
        send(tab, "b")
        expect(tab.get_by_role("alert")).to_contain_text("not answering")
        with served(Parrot(), urlsplit(url).port):
            expect(replies(tab)).to_have_text(["a/like/2", "a>a/like/2>b/like/2"])
        with served(Parrot(), urlsplit(url).port):
            say(tab, "c")
            expect(tab.get_by_role("alert")).to_contain_text("was restarted")


def test_a_retriever_shows_the_post_that_it_matched(browser):
    with served(Parrot(retrieves=True)) as url, visit(browser, url) as tab:
        say(tab, MARKUP)
        expect(tab.locator(".matched blockquote")).to_have_text(f"stored {MARKUP}")
        expect(tab.locator(".matched")).to_contain_text("Confidence 75%")


def test_a_model_without_emotions_gets_no_emotion_panels(browser):
    with served(Parrot(takes_emotion=False)) as url, visit(browser, url) as tab:
        say(tab, "hi")
        expect(tab.locator(".word")).to_have_count(2)
        expect(tab.locator(".tag, .bars, .alternative, input[type=range]:visible")).to_have_count(0)
