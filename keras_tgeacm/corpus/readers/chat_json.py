"""The JSON exports of Telegram, Discord and Messenger: a list of `messages` for each chat."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from keras_tgeacm.corpus.readers.logs import Message, conversations
from keras_tgeacm.corpus.readers.records import Record, Turn
from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import error_at
from keras_tgeacm.text.json_rows import read_json_document, text_value

type _Typed = tuple[Any, Any, Any] | None
"""A message's speaker, time and text; `None` if nobody typed it."""

_MAY_BE_EXPORT = re.compile(r'"(?:messages|chats|personal_information|contacts)"\s*:')
_MESSENGER_NOTICE = re.compile(
    r".{1,60} (?:sent an attachment|reacted \S+ to your message|missed (?:your|a) (?:video )?call.*"
    r"|(?:left|joined) the (?:group|call|video chat))\.? ?"
    r"|(?:Liked|Reacted \S+ to) (?:a|your) message ?"
)


def _telegram(message: dict[str, Any]) -> _Typed:
    if message["type"] == "service":
        return None
    text = message.get("text")
    if isinstance(text, list):  # Runs of plain and styled text.
        text = "".join(run["text"] if isinstance(run, dict) else run for run in text)
    speaker = message.get("from") or message.get("from_id")  # A deleted account has no name.
    return speaker, message.get("date_unixtime") or message["date"], text


def _discord(message: dict[str, Any]) -> _Typed:
    """DiscordChatExporter names a message's type, and Discord itself numbers it."""
    if message.get("type", 0) not in ("Default", "Reply", 0, 19):
        return None
    author = message["author"]
    return author.get("id") or author["name"], message["timestamp"], message["content"]


def _messenger(message: dict[str, Any]) -> _Typed:
    if "senderName" in message:  # The export of an encrypted chat.
        typed = message.get("type", "text") == "text" and not message.get("isUnsent")
        return (message["senderName"], message["timestamp"], message.get("text")) if typed else None
    text = text_value(message.get("content"))
    with suppress(UnicodeError):  # Facebook writes each byte of UTF-8 as a character.
        text = text.encode("latin-1").decode()
    notice = (
        message.get("type", "Generic") not in ("Generic", "Share") or "call_duration" in message
    )
    if notice or message.get("is_unsent") or _MESSENGER_NOTICE.fullmatch(text):
        return None
    return message["sender_name"], message["timestamp_ms"], text


_APPS: dict[str, Callable[[dict[str, Any]], _Typed]] = {
    "telegram": _telegram,
    "discord": _discord,
    "messenger": _messenger,
}
CHAT_APPS = tuple(_APPS)


def app_of_export(path: Path, start: str) -> str | None:
    """Returns the app that wrote a JSON file, by the keys of its first message."""
    first = None
    with suppress(UserError):  # The file is left to the other JSON readers.
        if _MAY_BE_EXPORT.search(start) or '"author"' in start:
            first = next(read_json_document(path, _list_name(start)), None)
    message = first.value if first and isinstance(first.value, dict) else {}
    if message.get("type") in ("message", "service") and {"date", "text"} <= message.keys():
        return "telegram"
    if isinstance(message.get("author"), dict) and {"timestamp", "content"} <= message.keys():
        return "discord"
    if {"sender_name", "timestamp_ms"} <= message.keys() or "isUnsent" in message:
        return "messenger"
    return None


def read_chat_export(path: Path, start: str, app: str) -> Iterator[Record]:
    return conversations(_messages(path, _list_name(start), app))


def _list_name(start: str) -> str | None:
    return "messages" if start.lstrip().startswith("{") else None


def _messages(path: Path, under: str | None, app: str) -> Iterator[Message]:
    for line, message, _, chat in read_json_document(path, under):
        try:
            speaker, time, text = map(text_value, _APPS[app](message) or ("", "", ""))
        except KeyError, TypeError, AttributeError, UserError:
            raise error_at(path, line, f"this is not a message as {app} exports them.") from None
        if text.strip():
            yield Message(Turn(line, text, speaker=speaker), time, str(chat))
