"""One invented chat, as each app exports it."""

from datetime import UTC, datetime

import pytest

# It runs past noon and past midnight. A text of `None` is a picture.
CHAT = [
    (datetime(2025, 3, 1, 11, 58), "Ann", "Café at noon?"),
    (datetime(2025, 3, 1, 12, 1), "Bo", "Yes: gladly"),
    (datetime(2025, 3, 1, 12, 2), "Ann", None),
    (datetime(2025, 3, 1, 13, 3), "Bo", "I am here"),
    (datetime(2025, 3, 1, 23, 59), "Ann", "晚安"),
    (datetime(2025, 3, 2, 0, 1), "Bo", "Sleep well"),
]
EXPECTED = [("Café at noon?", "Yes: gladly I am here"), ("晚安", "Sleep well")]


def seconds(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def telegram():
    messages = [{"id": 0, "type": "service", "date": "2025-03-01T11:00:00", "text": ""}]
    for time, name, text in CHAT:
        runs = [text[:1], {"type": "bold", "text": text[1:]}] if text else ""
        messages.append({"type": "message", "date": time.isoformat(), "from": name, "text": runs})
    return {"name": "Bo", "type": "personal_chat", "messages": messages}


def discord():
    return [
        {
            "type": "Default" if text else "ChannelPinnedMessage",
            "timestamp": f"{time.isoformat()}.12+02:00",
            "content": text or "Pinned a message.",
            "author": {"id": name, "name": name},
        }
        for time, name, text in CHAT
    ]


def messenger():
    messages = [
        {"sender_name": name, "timestamp_ms": 1000 * seconds(time)}
        | ({"content": text.encode().decode("latin-1")} if text else {"photos": []})
        for time, name, text in reversed(CHAT)
    ]
    return {"participants": [{"name": "Ann"}, {"name": "Bo"}], "messages": messages}


EXPORTS = {
    "telegram.json": telegram(),
    "telegram-account.json": {"about": "", "chats": {"list": [{"messages": []}, telegram()]}},
    "discord.json": {"guild": {"id": "1"}, "messages": discord(), "messageCount": 6},
    "discord-list.json": discord()[::-1],
    "messenger.json": messenger(),
    "discord.csv": "AuthorID,Author,Date,Content,Attachments\n"
    + "".join(f"1,{name},{time:%d-%b-%y %I:%M %p},{text or ''},\n" for time, name, text in CHAT),
    "wechat.csv": "TalkerId,Type,IsSender,CreateTime,StrContent\n"
    + "".join(
        f"1,{1 if text else 3},{int(name == 'Bo')},{seconds(time)},{text or '<msg/>'}\n"
        for time, name, text in CHAT
    ),
    "qq.txt": "".join(f"{time} {name}\n{text or '[图片]'}\n\n" for time, name, text in CHAT),
}


def pairs_of(corpus):
    assert not corpus.dropped
    return [(row["post"], row["response"]) for row in corpus.train]


@pytest.mark.parametrize("name", EXPORTS)
def test_export(write, prepared, name):
    corpus = prepared(write(name, EXPORTS[name]), held_out=0)
    assert pairs_of(corpus) == EXPECTED
    assert name.startswith(corpus.description["sources"][0]["format"])


@pytest.mark.parametrize(
    "stamp",
    [
        "{0.month}/{0.day}/{0:%y}, {0:%I:%M}\u202f{0:%p} - ",
        "{0:%d/%m/%Y, %H:%M} - ",
        "{0:%d.%m.%y, %H:%M} - ",
        "{0:%d-%m-%Y %H.%M} - ",
        "{0:%Y/%m/%d} {half}{0:%I:%M} - ",
        "[{0:%d/%m/%Y, %H:%M:%S}] ",
        "[{0:%m/%d/%y, %I:%M:%S %p}] ",
        "[{0:%Y-%m-%d, %I:%M:%S} {dotted}] ",
        "[{0:%H:%M, %d.%m.%Y}] ",
    ],
)
def test_whatsapp(write, prepared, stamp):
    def start(time):
        late = time.hour >= 12
        return stamp.format(time, half=["上午", "下午"][late], dotted=["a.m.", "p.m."][late])

    iphone = stamp.startswith("[")
    notice = "Bo: \u200eMessages are encrypted." if iphone else 'Bo named the group "Us: two"'
    picture = "\u200eimage omitted" if iphone else "<Media omitted>"
    lines = [f"{start(time)}{name}: {text or picture}" for time, name, text in CHAT]
    text = "\r\n".join([start(CHAT[0][0]) + notice, *lines]).replace("Sleep well", "Sleep\n\nwell")
    assert pairs_of(prepared(write("chat.txt", text), held_out=0)) == EXPECTED


def test_chats_of_one_export_do_not_answer_each_other(write, prepared):
    first, second = telegram(), telegram()
    del first["messages"][2:], second["messages"][:2]
    corpus = prepared(write("a.json", {"chats": {"list": [first, second]}}), held_out=0)
    assert [row["post"] for row in corpus.train] == ["晚安"]
