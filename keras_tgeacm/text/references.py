"""Links and @-mentions: finds them, and detaches those at the ends of a text."""

import re

LINK, MENTION = "link", "mention"

_URL_TEXT = r"[!#-&(-;=?-~]"
# Segmenters put spaces inside addresses too. A bare amazon.com is a name, and no link.
_LINK = (
    rf"(?ai:(?:https?|ftp)://[\w-]+(?!\w| ?\. [a-z]{{2,3}}\b){_URL_TEXT}*(?<![.,!?)])"
    r"|(?:https? ?: ?/(?: ?/)?|www ?\. ) ?[\w-]+(?: ?[./] ?[\w%=&?-]+)*"
    rf"|www\.[\w-]+\.{_URL_TEXT}+(?<![.,!?)])"
    rf"|(?<![\w.@-])(?:[\w-]+\.)+(?-i:[a-z]{{2,6}})/{_URL_TEXT}+(?<![.,!?)])"
    r"|\balink\b|网页链接)"
)
_ANY_LINK = re.compile(_LINK)

# A price or a time, a face such as @_@, and the Chinese verb are not mentions.
_AT = r"[@＠](?![\d.:]+(?:[ap]m|k|元|块|点)?(?!\w)|_+(?!\w)|(?:[我你他她]们?|一下)[吧啊了]?(?!\w))"
_ANY_MENTION = re.compile(rf"{_AT}\w")
# Nothing but a colon or a space shows where a Chinese name ends.
_HANDLE = r"(?:[A-Za-z0-9_-]{1,30}|[\w-]{1,10})"
_REPLY = r"(?:/ ?/ ?|回复 ?|回覆 ?|RT |\.)?"
_LEADING = re.compile(
    rf"{_REPLY}{_AT}(?:[\w-]{{1,30}} ?[:：](?![()])|[A-Za-z0-9_]{{1,30}}[,，]|{_HANDLE}(?: |$)) ?"
    rf"|(?>{_LINK})(?: |$)"
)
_LEADING_SEGMENTED = re.compile(rf"{_REPLY}[@＠][\w -]{{1,40}}[:：] ?|(?>{_LINK})(?: |$)")
_REPOSTS = re.compile(r" ?/ ?/ ?[@＠].*")
_LAST_MENTION = re.compile(rf" ?{_AT}{_HANDLE}$")
_MAX_MENTION_LENGTH = 32
_IS_SUBJECT = re.compile(r"(?:is|was|has|and|said|says|told|&)\b[^?]*$|是[我个]|[和的]")
_DANGLING = re.compile(
    r"""(?:[是在到见見看戳上去和的给給跟与(（]|点击|访问|打开|登录|网址|地址|链接|谢谢|感谢
      | \b(?:at|to|on|in|from|of|for|with|by|via|is|are|the|a|my|and|or|see|visit|try|use|open
           |click|check|out|read|watch|follow)
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


def may_hold_reference(text: str) -> bool:
    """A cheap test that passes every text with a link or a mention."""
    has_link = "/" in text or "ww" in text or "WW" in text or "alink" in text or "网页链接" in text
    return has_link or "@" in text or "＠" in text


def reference_kind(text: str) -> str | None:
    """Returns `LINK` or `MENTION` if the text holds one."""
    if _ANY_LINK.search(text):
        return LINK
    return MENTION if _ANY_MENTION.search(text) else None


def without_outer_references(text: str, segmented: bool) -> str:
    """Returns the text without quoted reposts, and links and mentions that no sentence needs."""
    leading, start = _LEADING_SEGMENTED if segmented else _LEADING, 0
    while match := leading.match(text, start):
        start = match.end()
    is_addressed = text[:start].rstrip().endswith((":", "：", ",", "，"))
    if is_addressed or not _IS_SUBJECT.match(text, start):
        text = text[start:]
    text = _without_trailing_mentions(_REPOSTS.sub("", text))
    kept = text
    for link in reversed(list(_ANY_LINK.finditer(text))):
        if kept[link.end() :].strip(" .。"):
            break
        kept = kept[: link.start()].rstrip()
    if kept is text or _DANGLING.search(kept[-10:]):
        return text
    return _without_trailing_mentions(kept.rstrip(" :：,，-"))


def _without_trailing_mentions(text: str) -> str:
    end = len(text)
    while match := _LAST_MENTION.search(text, max(end - _MAX_MENTION_LENGTH, 0), end):
        end = match.start()
    kept = text[:end]
    if end == len(text) or _DANGLING.search(kept[-10:]):
        return text
    # In "I met @ann" the name is the object. Chinese sets a name apart only if it is not.
    if kept[-1:].isalnum() and (kept[-1].isascii() or text[end] != " "):
        return text
    return kept.rstrip(" ,，")
