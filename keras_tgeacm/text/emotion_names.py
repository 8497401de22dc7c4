"""The many spellings of an emotion, which corpora and lexicons share."""

import re
import unicodedata
from functools import lru_cache

# Only other words for the same class. Neighbours such as "furious" stay classes of their own.
_SPELLINGS = {
    "other": "others neutral none null no-emotion 其他 其它 中性 中立 无 无情绪 无情感 無",
    "like": "liking likes 喜欢 喜好 喜爱 喜歡 喜愛 好",
    "sad": "sadness 悲伤 伤心 难过 悲哀 悲傷 傷心 難過 哀 悲",
    "disgust": "disgusted 厌恶 讨厌 厭惡 討厭 恶",
    "angry": "anger 愤怒 生气 憤怒 生氣 怒",
    "happy": "happiness joy joyful 开心 高兴 快乐 喜悦 開心 高興 快樂 乐 喜",
    "fear": "afraid fearful scared 恐惧 害怕 恐懼 惧",
    "surprise": "surprised 惊讶 惊奇 吃惊 驚訝 惊",
    "positive": "积极 正面",
    "negative": "消极 负面",
}
_NAME_OF = {word: name for name, words in _SPELLINGS.items() for word in words.split()}

# Variation selectors, skin tones, and halves of an emoji that was cut in two.
_EMOJI_STYLE = re.compile("[\ud800-\udfff\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")


@lru_cache(maxsize=4096)
def canonical_emotion(label: str) -> str:
    """Returns the one spelling of a label: `Happiness`, `joy` and `开心` are all `happy`."""
    name = _EMOJI_STYLE.sub("", unicodedata.normalize("NFKC", label)).strip().casefold()
    return _NAME_OF.get(re.sub(r"[\s_]+", "-", name), name)
