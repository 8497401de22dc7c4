"""Tables that their headers give away: Alpaca, WeChat, Discord and EmpatheticDialogues."""

import re
from collections.abc import Iterator
from pathlib import Path

from keras_tgeacm.corpus.readers.fields import Fields, Layout, Rows, located, pair_from, read_log
from keras_tgeacm.corpus.readers.records import Record
from keras_tgeacm.text.json_rows import text_value

_WECHAT_TEXT = ("", "1", "1.0", "文本", "text")
_DISCORD_NOTICE = re.compile(
    r"Pinned a message\.|Joined the server\.|Started a (?:call|thread).*\.|Left the group\."
    r"|(?:Added .+ to|Removed .+ from) the group\.|Changed the channel (?:name|icon).*"
)


def _alpaca_pair(line: int, fields: Fields) -> Record:
    post = f"{text_value(fields.get('instruction'))} {text_value(fields.get('input'))}"
    return pair_from(line, {**fields, "post": post.strip()})


def _read_wechat(path: Path, rows: Rows) -> Iterator[Record]:
    """Pictures, calls and notices have other types, and XML in place of text."""

    def typed() -> Rows:
        for line, fields in rows:
            is_xml = str(fields.get("text")).startswith(("<msg", "<?xml", "<sysmsg"))
            if str(fields.get("type", "")).lower() in _WECHAT_TEXT and not is_xml:
                # In a group, everyone but the owner has the same IsSender.
                yield line, {**fields, "speaker": f"{fields.get('speaker')} {fields.get('member')}"}

    return read_log(path, typed())


def _read_discord(path: Path, rows: Rows) -> Iterator[Record]:
    texts = ((line, fields, str(fields.get("text") or "")) for line, fields in rows)
    typed = (row[:2] for row in texts if row[2] and not _DISCORD_NOTICE.fullmatch(row[2]))
    return read_log(path, typed)


def _read_empathetic(path: Path, rows: Rows) -> Iterator[Record]:
    """The speaker has the odd turns and the listener the even ones. Commas are `_comma_`."""

    def turn(line: int, fields: Fields) -> tuple[int, Fields]:
        listens = text_value(fields.get("position")).endswith(tuple("02468"))
        text = text_value(fields.get("text")).replace("_comma_", ",")
        return line, {**fields, "text": text, "speaker": "listener" if listens else "speaker"}

    return read_log(path, located(path, rows, turn), whole=True)


ALPACA = Layout(
    "alpaca",
    ("instruction", "response"),
    ("input", "context", "post_emotion", "response_emotion", "split"),
    lambda path, rows: located(path, rows, _alpaca_pair),
    {"instruction": ["instruction"], "input": ["input"]},
)
WECHAT = Layout(
    "wechat",
    ("text", "speaker"),
    ("type", "time", "dialogue", "member", "emotion"),
    _read_wechat,
    {
        "text": ["StrContent", "msg", "content"],
        "speaker": ["IsSender", "IsSend"],
        "type": ["type_name", "Type"],
        "time": ["CreateTime", "StrTime"],
        "dialogue": ["TalkerId", "StrTalker", "room_name"],
        "member": ["Sender", "talker"],
    },
)
DISCORD = Layout(
    "discord",
    ("text", "speaker", "author_id", "time"),
    ("emotion",),
    _read_discord,
    {"text": ["Content"], "speaker": ["Author"], "author_id": ["AuthorID"], "time": ["Date"]},
)
EMPATHETIC = Layout(
    "empatheticdialogues",
    ("dialogue", "position", "emotion", "text"),
    (),
    _read_empathetic,
    {
        "dialogue": ["conv_id"],
        "position": ["utterance_idx"],
        "emotion": ["context"],
        "text": ["utterance"],
    },
    {
        "labels": "each conversation's label in the file, given to all its turns",
        "replier": "listener",
    },
    quoted=False,  # The files leave quotation marks unbalanced.
)
