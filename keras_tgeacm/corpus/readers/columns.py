"""Which column holds what: the headers that name each field, and checks of the values below."""

import re
from collections.abc import Mapping, Sequence
from itertools import dropwhile

from keras_tgeacm.corpus.emotions import is_known_emotion, parse_emotions
from keras_tgeacm.text.tables import HEADER_SEARCH_ROWS, header_key

_EMOTION = "emotion emotions label labels condition 情绪 情感 标签 情绪标签 情感标签 类别 sentiment"
# These head a person's words as often as the person's name.
_ASKERS = "user human customer client 用户 客户 顾客"
_ANSWERERS = "assistant bot agent gpt ai 客服"
_AUTHORS = "author user username user_name name nickname character 昵称 用户 用户名 姓名"
HEADERS = {
    field: names.split()
    for field, names in {
        "post": "post posts question questions query prompt input source src message q 问题 問題 "
        "提问 问 帖子 原帖 上文 输入 消息 微博 text utterance content body title "
        f"内容 文本 正文 标题 {_ASKERS}",
        "response": "response responses reply answer answers output target tgt completion comment "
        f"a 回复 回覆 回答 答案 答复 答 评论 下文 输出 {_ANSWERERS}",
        "post_emotion": "post_emotion post_emotions post_label question_emotion query_emotion "
        "问题情绪 问题情感 问题标签 提问情绪 帖子情绪 帖子情感 上文情绪",
        "response_emotion": "response_emotion response_emotions response_label reply_emotion "
        "reply_label answer_emotion 回复情绪 回复情感 回复标签 回答情绪 "
        f"回答情感 评论情绪 {_EMOTION}",
        "context": "context history",
        "text": "text utterance sentence content value message body review 文本 句子 内容 消息 "
        "消息内容 评论 微博",
        "emotion": _EMOTION,
        "dialogue": "dialogue_id dialog_id conversation_id conv_id session_id thread_id chat_id "
        "scene_id ticket_id 对话编号 对话id 会话id",
        "season": "season season_id",
        "episode": "episode episode_id",
        "position": "utterance_id utterance_idx turn turn_id 轮次",
        "speaker": "speaker speakers speaker_idx speaker_id role from sender sender_name sender_id "
        f"说话人 发送者 发送人 发言人 角色 {_AUTHORS}",
        "time": "timestamp datetime date_time created_at sent_at date time 时间 发送时间 日期",
        "clock": "time 时间",
        "split": "split 划分",
    }.items()
}

_KNOWN_HEADERS = {header_key(name) for names in HEADERS.values() for name in names} | {"id"}
_PEOPLE = {*_ASKERS.split(), *_ANSWERERS.split(), "source", "src"}
_ID = re.compile(
    r"[-+\d.,:/ T]+|(?=(?:\D*\d){3})[\w-]+|[a-z]+[_-]\w*\d\w*|\S+@\S+|https?://\S+", re.ASCII
)
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严張劉陳楊黃趙吳小老阿"
)
_NAME = re.compile(
    rf"[A-ZÀ-Þ][\w.'-]*(?: [A-ZÀ-Þ\d][\w.'-]*){{0,3}}|[@A-Za-z0-9_.#-]+"
    rf"|[{_SURNAMES}][\u4e00-\u9fff]{{1,2}}|(?:用户|客户|顾客|访客|客服) ?\w{{1,8}}"
)


def not_free_text(values: Sequence[str]) -> str | None:
    """Returns what a column holds, if that is plainly not what people said."""
    if not values:
        return "nothing"
    if _nearly_all([bool(_ID.fullmatch(value[:200])) for value in values]):
        return "numbers or ids"
    if _nearly_all([_is_label(value) for value in values]):
        return "labels"
    if len(values) >= 10 and len(set(values)) == 1:
        return "one repeated value"
    return None


def unlike_messages(values: Sequence[str]) -> str | None:
    """As `not_free_text`, but also doubts a column that may hold names or categories."""
    if found := not_free_text(values):
        return found
    if len(values) > 1 and len(set(values)) == 1:
        return "one repeated value"
    few_and_short = 2 * len(set(values)) <= len(values) and max(map(len, values)) <= 6
    # People choose odd names, so many may fail the pattern.
    names = sum(bool(_NAME.fullmatch(" ".join(value[:200].split()))) for value in values)
    return "names" if few_and_short or 3 * names >= 2 * len(values) else None


def message_columns(
    candidates: Sequence[str], sample: Mapping[str, Sequence[str]], others: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """Returns the candidates that hold messages, and what each of the rest holds.

    Short messages look like names. So a column is doubted only under a header like `user`, or
    where one of the candidates or of the `others` looks more like messages.
    """
    flaws = {header: unlike_messages(sample[header]) for header in candidates}
    if all(flaws.values()):
        rivals = (header for header in others if header_key(header) not in _PEOPLE)
        rival = any(not unlike_messages(sample[header]) for header in rivals)
        for header in candidates:
            if not (rival and header_key(header) in _PEOPLE):
                flaws[header] = not_free_text(sample[header])
    fit = [header for header, flaw in flaws.items() if not flaw]
    return fit, {header: flaw for header, flaw in flaws.items() if flaw}


def takes_turns(header: str, values: Sequence[str]) -> bool:
    """Whether a column names speakers. An `author` who seldom recurs wrote separate texts."""
    return header_key(header) not in map(header_key, _AUTHORS.split()) or (
        1 < len(set(values)) <= max(2, len(values) / 2)
    )


def has_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table names its columns, perhaps under a title or in words that we do not know."""
    first, *below = dropwhile(lambda cells: sum(map(bool, cells)) < 2, rows)
    known = [sum(header_key(cell) in _KNOWN_HEADERS for cell in cells) for cells in (first, *below)]
    if known[0] or max(known[:HEADER_SEARCH_ROWS]) > 1:
        return True
    if not all(re.fullmatch(r"[A-Za-z][\w ]{0,29}", cell, re.ASCII) for cell in first):
        return False
    in_english = any(cell.isascii() for cells in below for cell in cells)
    return any("_" in cell for cell in first) or (bool(below) and not in_english)


def _is_label(value: str) -> bool:
    names = parse_emotions(value) if len(value) < 40 else ()
    return bool(names) and all(is_known_emotion(name) and name.isascii() for name in names)


def _nearly_all(flags: list[bool]) -> bool:
    return sum(flags) >= 0.9 * len(flags)
