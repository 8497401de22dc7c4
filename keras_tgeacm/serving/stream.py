"""An answer as server-sent events, sent while the model writes it."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from typing import Any

import orjson
from fastapi.responses import StreamingResponse

from keras_tgeacm.decoding.requests import Request
from keras_tgeacm.errors import UserError
from keras_tgeacm.serving.completions import Completion, heading
from keras_tgeacm.serving.web import Refusal, error_body

type _Answer = dict[str, Any]


class Stream:
    def __init__(self, completion: Completion, model: str) -> None:
        self._completion = completion
        self._heading = heading(model, "chat.completion.chunk")
        self._sent: dict[int, str] = {}
        self._news: asyncio.Queue[tuple[int, str] | None] = asyncio.Queue()
        """The index of a choice with its text so far, and None once the answer is complete."""

    async def response(
        self,
        requests: Sequence[Request],
        answer: Callable[[Sequence[Request]], Coroutine[Any, Any, _Answer]],
    ) -> StreamingResponse:
        """Waits for the first token, so that a refused request still gets its HTTP status."""
        loop = asyncio.get_running_loop()

        def hear(index: int, text: str) -> None:
            loop.call_soon_threadsafe(self._news.put_nowait, (index, text))

        heard = [r._replace(listener=functools.partial(hear, i)) for i, r in enumerate(requests)]
        whole = asyncio.create_task(answer(heard))
        whole.add_done_callback(lambda _: self._news.put_nowait(None))
        if (first := await self._news.get()) is None:
            whole.result()
        return StreamingResponse(self._events(first, whole), media_type="text/event-stream")

    async def _events(
        self, news: tuple[int, str] | None, whole: asyncio.Task[_Answer]
    ) -> AsyncIterator[bytes]:
        # The end of a text may be the start of a stop string.
        held = max([1, *map(len, self._completion.stop or ())]) - 1
        while news:
            index, text = news
            safe = self._completion.before_stop(text)[: max(len(text) - held, 0)]
            if len(safe) > len(self._sent.get(index, "")):
                yield self._text_event(index, safe)
            news = await self._news.get()
        try:
            answer = whole.result()
        except (Refusal, UserError) as error:
            yield _event(error_body(error))
            return
        for choice in answer["choices"]:
            yield self._text_event(choice["index"], choice.pop("message")["content"])
            yield self._chunk([choice | {"delta": {}}])
        if self._completion.stream_options and self._completion.stream_options.include_usage:
            yield self._chunk([], answer["usage"])
        yield b"data: [DONE]\n\n"

    def _text_event(self, index: int, text: str) -> bytes:
        """Sends what `text` adds to the choice."""
        role = {} if index in self._sent else {"role": "assistant"}
        delta = {**role, "content": text[len(self._sent.get(index, "")) :]}
        self._sent[index] = text
        return self._chunk([{"index": index, "delta": delta, "finish_reason": None}])

    def _chunk(self, choices: list[dict[str, Any]], usage: dict[str, int] | None = None) -> bytes:
        return _event({**self._heading, "choices": choices, "usage": usage})


def _event(data: dict[str, Any]) -> bytes:
    return b"data: %s\n\n" % orjson.dumps(data)
