"""The OpenAI chat-completions protocol: a body as a model's requests, and replies as an answer."""

import secrets
import time
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.answers import Reply
from keras_tgeacm.decoding.requests import Emotion, Request
from keras_tgeacm.serving.web import Refusal

_SEEDS = 2**31
_LOWEST_TEMPERATURE = 0.01


class _Object(BaseModel):
    """Unknown fields are ignored, since front ends send many that suit only other models."""

    model_config = ConfigDict(allow_inf_nan=False)


class _TextPart(_Object):
    type: Literal["text"]
    text: str


def _as_parts(content: Any) -> Any:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _as_list(stop: Any) -> Any:
    return [stop] if isinstance(stop, str) else stop


class _Message(_Object):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Annotated[list[_TextPart] | None, BeforeValidator(_as_parts)] = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content or ())


class _StreamOptions(_Object):
    include_usage: bool | None = None


class _ResponseFormat(_Object):
    type: Literal["text"]


class Completion(_Object):
    """The body of `POST /v1/chat/completions`."""

    messages: list[_Message] = Field(fail_fast=True)
    n: int | None = Field(default=None, ge=1, le=64)
    seed: int | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, ge=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    stop: Annotated[list[str] | None, BeforeValidator(_as_list)] = Field(None, max_length=16)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    emotion: str | dict[str, float] | None = Field(default=None, max_length=4096)
    emotion_strength: float | None = Field(default=None, ge=0, le=10)
    # Answering without these would break the caller, so any other value is refused.
    response_format: _ResponseFormat | None = None
    logprobs: Literal[False] | None = None
    tool_choice: Literal["none", "auto"] | None = None

    def requests(self, defaults: DecodingOptions, emotion: Emotion) -> list[Request]:
        """One request for each of the `n` choices. `emotion` serves if the body names none."""
        turns = [message for message in self.messages if message.role in ("user", "assistant")]
        if not turns or turns[-1].role != "user" or not turns[-1].text.strip():
            raise Refusal(400, "The messages must end with text from the user.", param="messages")
        *context, post = (text for turn in turns if (text := turn.text).strip())
        first = self._options(defaults)
        others = [first.changed(seed=(first.seed + i) % _SEEDS) for i in range(1, self.n or 1)]
        return [Request(post, context, self.emotion or emotion, each) for each in (first, *others)]

    def max_length(self, defaults: DecodingOptions) -> int:
        """The lowest of the model's limit and the caller's."""
        return min(filter(None, (defaults.max_length, self.max_tokens, self.max_completion_tokens)))

    def answer(self, model: str, replies: Sequence[Reply], max_length: int) -> dict[str, Any]:
        """The `chat.completion` object."""
        prompt, written = replies[0].prompt_tokens, sum(reply.reply_tokens for reply in replies)
        return {
            **heading(model, "chat.completion"),
            "choices": [self._choice(i, reply, max_length) for i, reply in enumerate(replies)],
            "usage": {
                "prompt_tokens": prompt,
                "completion_tokens": written,
                "total_tokens": prompt + written,
            },
        }

    def before_stop(self, text: str) -> str:
        stops = [text.index(stop) for stop in self.stop or () if stop and stop in text]
        return text[: min(stops, default=None)]

    def _options(self, defaults: DecodingOptions) -> DecodingOptions:
        options = defaults.changed(
            max_length=self.max_length(defaults),
            emotion_strength=self.emotion_strength,
            seed=None if self.seed is None else self.seed % _SEEDS,
        )
        if 0 in (self.temperature, self.top_p):
            search = "greedy" if options.search == "sample" else options.search
            # Unlike `changed(search="greedy")`, this keeps the model's decoding rules.
            return options.model_copy(update={"search": search, "draw_emotion": False})
        if self.temperature or (self.top_p or 1) < 1 or (self.n or 1) > 1:
            return options.changed(
                search="sample",
                temperature=self.temperature and max(self.temperature, _LOWEST_TEMPERATURE),
                top_p=self.top_p,
                seed=secrets.randbelow(_SEEDS) if self.seed is None else None,
            )
        return options

    def _choice(self, index: int, reply: Reply, max_length: int) -> dict[str, Any]:
        text = self.before_stop(reply.text)
        is_too_long = reply.reply_tokens >= max_length and text == reply.text
        choice = {
            "index": index,
            "message": {"role": "assistant", "content": text},
            "logprobs": None,
            "finish_reason": "length" if is_too_long else "stop",
            "post_emotion": reply.post_emotion,
            "response_emotion": reply.response_emotion,
        }
        if reply.matched_post is not None:
            choice["confidence"] = reply.confidence
        return choice


def heading(model: str, kind: str) -> dict[str, Any]:
    """The fields that open an answer, or each chunk of a stream."""
    identifier = f"chatcmpl-{secrets.token_hex(12)}"
    return {"id": identifier, "object": kind, "created": int(time.time()), "model": model}
