"""A responder and a judge whose every answer can be worked out on paper."""

import json
from collections import Counter

import numpy as np

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.answers import Reply, Scores
from keras_tgeacm.decoding.responder import Responder

PAIRS = [
    Pair("今天放假", "今天真开心", ("happy",), ("happy",)),
    Pair("今天放假", "我还要上班", ("happy",), ("sad",)),
    Pair("小猫生病了", "小猫真可怜", ("sad",), ("sad", "like")),
    Pair("几点开会", "三点", ("other",), ("other",)),
    Pair("我考上了", "太好了", ("happy",), ("happy",)),
    Pair("下雨了", "带伞", ("other",), ("happy",)),
]
DIALOGUES = [Pair(f"why {n}?", f"because w{n}", context=(f"hi {n}", f"on w{n}")) for n in range(10)]
"""Only the context tells which reply is whose."""


def write_pairs(path, pairs=PAIRS):
    rows = [json.dumps(pair._asdict(), ensure_ascii=False) + "\n" for pair in pairs]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(rows), encoding="utf-8")
    return path


class FakeModel(Responder):
    """Echoes what it reads, and adds a word when asked to be happy and an emoticon when sad."""

    def __init__(self, emotions=("other", "sad", "happy"), write=None, **attributes):
        self.emotions = list(emotions)
        shares = np.arange(len(emotions), 0, -1.0)
        self.emotion_frequencies = (shares / shares.sum()).tolist()
        self.takes_emotion, self.gives_likelihood, self.context_turns = True, True, 1
        self.default_options = DecodingOptions(search="sample", no_repeat_ngram=2)
        self.write = write or (lambda text, name: text + JUDGE_SIGNS.get(name, ""))
        self.asked, self.scored, self.ranked = Counter(), Counter(), Counter()
        self.searches, self.call_sizes = set(), []
        vars(self).update(attributes)

    def reply(self, posts, emotion=None, context=None, **options):
        texts, names = self.read(posts, context), self.checked(emotion)
        self.asked.update(zip(texts, names, strict=True))
        self.searches.add(self.default_options.changed(**options).search)
        self.call_sizes.append(len(posts))
        replies = []
        for post, text, name, row in zip(posts, texts, names, self.forecast(posts), strict=True):
            shares = dict(zip(self.emotions, row.tolist(), strict=True))
            attention = [(post[:2], 0.75), (post[2:], 0.25)]
            replies.append(
                Reply(post, self.write(text, name), shares, shares, False, attention, [])
            )
        return replies

    def score(self, posts, responses, emotion=None, context=None):
        """A character is a word, and 伞 is unknown. A token costs 2 nats, or 1 given an emotion."""
        names = self.checked(emotion)
        self.scored.update(zip(self.read(posts, context), responses, names, strict=True))
        characters = np.array([len(response) for response in responses])
        unknown = np.array([response.count("伞") for response in responses])
        nll = (characters + 1) * np.array([1.0 if name else 2.0 for name in names])
        nll *= 1 if self.gives_likelihood else np.nan
        return Scores(nll, characters + 1, characters, unknown, unknown, self.forecast(posts))

    def rank(self, posts, candidates, context=None):
        texts = self.read(posts, context)
        self.ranked.update(texts)
        return [
            np.array([len(set(text.split()) & set(reply.split())) for reply in replies])
            for text, replies in zip(texts, candidates, strict=True)
        ]

    def read(self, posts, context):
        rows = zip(posts, context, strict=True)
        return [" ".join([*turns[len(turns) - self.context_turns :], post]) for post, turns in rows]

    def checked(self, emotions):
        assert all(self.emotion_frequencies[self.emotions.index(n)] for n in emotions if n)
        return [name or "" for name in emotions]

    def forecast(self, posts):
        weights = np.ones((len(posts), len(self.emotions)))
        weights[range(len(posts)), [1 if "病" in post else 2 for post in posts]] = 2
        return weights / weights.sum(axis=1, keepdims=True)


JUDGE_SIGNS = {"happy": "开心", "sad": "[泪]"}


class FakeEncoder:
    """Counts the letters a, b and c."""

    name = "letters"

    def encode(self, texts):
        return np.array([[text.count(letter) for letter in "abc"] for text in texts], float)


class FakeJudge:
    """Finds the emotion whose sign or name a text holds; otherwise ranks emotions in order."""

    def __init__(self, emotions=("other", "sad", "happy")):
        self.emotions = list(emotions)

    def probabilities(self, texts):
        signs = [JUDGE_SIGNS.get(name, name) for name in self.emotions]
        return np.array([[1.0 + (sign in text) for sign in signs] for text in texts])
