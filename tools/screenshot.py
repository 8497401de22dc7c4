"""Photographs the chat page in Chromium, after a short conversation with a model.

Usage: python tools/screenshot.py MODEL [PICTURE [POST...]]
"""

import io
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

import keras_tgeacm as tg
from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.runtime import import_tensorflow_quietly
from keras_tgeacm.serving.page import chat_page
from keras_tgeacm.serving.web import Listener

PICTURE = Path(__file__).parents[1] / "docs" / "chat.png"
POSTS = ("Hi there", "I finally got the job!", "我今天很难过")


def chromium_path() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def say(tab: Page, post: str) -> None:
    """Sends a message and waits for its reply."""
    message = tab.get_by_label("Message")
    message.fill(post)
    turns = tab.locator(".turn").count()
    message.press("Enter")
    expect(tab.locator(".turn")).to_have_count(turns + 1, timeout=60_000)


def photograph(model: Responder, posts: Sequence[str]) -> Image.Image:
    with Listener(0).serving(chat_page(model)) as url, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path())
        tab = browser.new_page(viewport={"width": 1160, "height": 780}, device_scale_factor=1.5)
        tab.goto(url)
        for post in posts:
            say(tab, post)
        return Image.open(io.BytesIO(tab.screenshot(full_page=True, animations="disabled")))


def main(model: str, picture: str | Path = PICTURE, *posts: str) -> None:
    import_tensorflow_quietly()
    with atomic_path(picture) as partial:
        photograph(tg.load_model(model), posts or POSTS).save(partial, optimize=True)
    print(f"{picture}: {Path(picture).stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main(*sys.argv[1:])
