"""A responder without a network, whose replies show what it was asked."""

import threading

import numpy as np

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.responder import Responder

LONGEST_POST = 20


class Parrot(Responder):
    """Replies `context>post/emotion/strength`. It perceives sad, and chooses like unless told."""

    def __init__(self, takes_emotion=True, context_turns=2, retrieves=False, **options):
        self.emotions = ["other", "like", "sad", "disgust", "angry", "happy"]
        self.takes_emotion = takes_emotion
        self.context_turns = context_turns
        self.retrieves = retrieves
        self.default_options = DecodingOptions(emotion_strength=2, **options)
        self.batches = []
        self.awake = threading.Event()
        self.awake.set()

    def options(self):
        """The decoding options of each row of the last batch."""
        rows = _rows(self.batches[-1])
        return [{name: row[name] for name in DecodingOptions.model_fields} for row in rows]

    def run(self, signature, inputs):
        self.batches.append(inputs)
        self.awake.wait()
        rows = [self._answer(**row) for row in _rows(inputs)]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def _answer(self, post, context, emotion, emotion_strength, max_length, **_):
        if post.startswith("crash"):
            raise RuntimeError(post)
        parts = [part.partition("=") for part in (emotion or "like").split(",")]
        mix = {name: float(weight or 1) for name, _, weight in parts}
        text = f"{'>'.join([*context.splitlines(), post])}/{'+'.join(mix)}/{emotion_strength:g}"
        row = {
            "response": text,
            "post_emotion": [0.1, 0, 0.9, 0, 0, 0],
            "response_emotion": [mix.get(name, 0) / sum(mix.values()) for name in self.emotions],
            "cut": len(post) > LONGEST_POST,
            "post_words": [post[:1], post[1:]],
            "attention": [0.25, 0.75],
            "alternatives": [text],
            "scores": [0.0],
            "found": 1,
            "prompt_tokens": 2,
            "reply_tokens": min(3, max_length),
            "error": f"cannot answer {post}" if post.startswith("fail") else "",
        }
        if self.retrieves:
            row |= {"matched_post": f"stored {post}", "confidence": 0.75}
        return row


def _rows(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
