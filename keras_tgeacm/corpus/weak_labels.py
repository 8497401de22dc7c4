"""Labels for users with no labelled sentences: from a lexicon, or from emoticons in the text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

import emoji

from keras_tgeacm.corpus.emotions import (
    NEUTRAL,
    SIX,
    canonical_emotion,
    nearest_of_six,
    order_emotions,
)

_TAGS = {
    "like": "心 爱你 爱心 赞 强 good 给力 鼓掌 亲亲 花心 色 鲜花 玫瑰 威武 抱抱 拥抱 憧憬",
    "sad": "泪 泪流满面 悲伤 伤心 失望 委屈 可怜 难过 大哭 流泪 心碎 快哭了 蜡烛 衰 悲催 苦涩",
    "disgust": "鄙视 吐 弱 哼 左哼哼 右哼哼 白眼 黑线 懒得理你 闭嘴 嫌弃 撇嘴",
    "angry": "怒 怒骂 抓狂 愤怒 发怒 咒骂 打脸",
    "happy": "哈哈 嘻嘻 太开心 笑哈哈 偷笑 偷乐 可爱 耶 笑cry 憨笑 呲牙 愉快 大笑 坏笑 挤眼",
}
_FACES = {
    "like": "<3 🥰 💗 💓 🤗",
    "sad": ":( :-( :'( T_T T^T QAQ 😥 🙁 ☹ 🥺",
    "disgust": "🤮 🤢 🙄",
    "angry": ">:( 🤬 💢",
    "happy": ":) :-) :D :-D ;) ^_^ ^^ 🤣 😀 😃 😆 🙂 🥳",
}
_EMOTION_OF_SIGN = {f"[{tag}]": name for name, tags in _TAGS.items() for tag in tags.split()}
_EMOTION_OF_SIGN |= {face: name for name, faces in _FACES.items() for face in faces.split()}
_EMOTION_OF_SIGN |= {sign: name for sign in emoji.EMOJI_DATA if (name := nearest_of_six(sign))}
_SIGN = re.compile(
    "|".join(
        re.escape(sign) + ("(?![A-Za-z0-9])" if sign.isascii() else "")
        for sign in sorted(_EMOTION_OF_SIGN, key=len, reverse=True)
    )
)

_WORD_OR_CHARACTER = re.compile(r"[a-z0-9À-ɏ]+(?:'[a-z]+)?|\S")
_NEGATORS = frozenset(["不", "没", "别", "未", "not", "no", "never"])
_NEGATION_REACH = 2


class Labeller(Protocol):
    """Anything that `prepare` can label with. A trained classifier is one."""

    @property
    def emotions(self) -> Sequence[str]: ...

    @property
    def description(self) -> str: ...

    def label(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """Returns the emotions of each text, primary first."""


class EmoticonLabeller:
    """Votes by emoji, Weibo and WeChat tags such as [哈哈], and faces such as :)."""

    emotions = SIX
    description = "emoji and emoticon tags in the text"

    def label(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        return [_vote(_EMOTION_OF_SIGN[sign] for sign in _SIGN.findall(text)) for text in texts]


class LexiconLabeller:
    """Votes by a lexicon's words, longest match first. A negated word has no vote."""

    def __init__(self, lexicon: dict[str, str]) -> None:
        self._entries = {_units(word): canonical_emotion(name) for word, name in lexicon.items()}
        self._prefixes = {units[:n] for units in self._entries for n in range(1, len(units) + 1)}
        self.emotions = order_emotions([NEUTRAL, *self._entries.values()])
        self.description = f"a lexicon of {len(lexicon):,} words"

    def label(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        return [_vote(self._matches(_units(text))) for text in texts]

    def _matches(self, units: tuple[str, ...]) -> Iterable[str]:
        start = previous_end = 0
        while start < len(units):
            end = probe = start + 1
            while probe <= len(units) and units[start:probe] in self._prefixes:
                if units[start:probe] in self._entries:
                    end = probe
                probe += 1
            if name := self._entries.get(units[start:end]):
                before = units[max(previous_end, start - _NEGATION_REACH) : start]
                if not any(unit in _NEGATORS or unit.endswith("n't") for unit in before):
                    yield name
                previous_end = end
            start = end


def _units(text: str) -> tuple[str, ...]:
    """Splits into Latin words, so that "mad" is not in "made", and single other characters."""
    return tuple(_WORD_OR_CHARACTER.findall(text.lower().replace("’", "'")))


def _vote(names: Iterable[str]) -> tuple[str, ...]:
    """Returns the two most frequent emotions, the earlier first on a tie; with none, `other`."""
    votes = Counter(name for name in names if name != NEUTRAL)
    return tuple(name for name, _ in votes.most_common(2)) or (NEUTRAL,)
