"""Answers concurrent requests together, in one call of the model."""

import asyncio
import logging
import traceback
from collections import deque
from collections.abc import Sequence

from keras_tgeacm.decoding.answers import Reply
from keras_tgeacm.decoding.requests import Request
from keras_tgeacm.decoding.responder import BATCH_SIZE, Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import LANES
from keras_tgeacm.serving.client import ServerError
from keras_tgeacm.serving.web import Refusal

QUEUE_SIZE = 256

_MAX_ROWS = BATCH_SIZE * LANES
_GATHER_SECONDS = 0.002

type _Outcome = Reply | UserError | Refusal


class Batcher:
    """A queue in front of a model. Requests that arrive during one batch make up the next."""

    def __init__(self, model: Responder, queue_size: int = QUEUE_SIZE) -> None:
        self.model = model
        self.queue_size = queue_size
        self.waiting: deque[tuple[Request, asyncio.Future[_Outcome]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def reply(self, requests: Sequence[Request]) -> list[Reply]:
        """Returns a reply for each request, or raises the first one's error."""
        if len(self.waiting) >= self.queue_size:
            message = "The server's queue is full. Try again shortly."
            raise Refusal(429, message, "rate_limit_exceeded", headers={"Retry-After": "1"})
        futures = [asyncio.get_running_loop().create_future() for _ in requests]
        self.waiting.extend(zip(requests, futures, strict=True))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        outcomes = [await future for future in futures]
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome
        return outcomes

    async def _work(self) -> None:
        while self.waiting:
            await self._gather()
            rows = [self.waiting.popleft() for _ in range(min(len(self.waiting), _MAX_ROWS))]
            outcomes = await asyncio.to_thread(self._answer, [request for request, _ in rows])
            for (_, future), outcome in zip(rows, outcomes, strict=True):
                if not future.cancelled():
                    future.set_result(outcome)

    async def _gather(self) -> None:
        """Waits while requests keep arriving. A larger batch costs less for each reply."""
        seen = 0
        while seen < len(self.waiting) < _MAX_ROWS:
            seen = len(self.waiting)
            await asyncio.sleep(_GATHER_SECONDS)

    def _answer(self, requests: list[Request]) -> Sequence[_Outcome]:
        try:
            return self.model.reply_each(requests)
        except ServerError as error:
            return [Refusal(502, str(error)) for _ in requests]
        except Exception as error:
            # The error's message may quote a post, so neither the log nor a caller gets it.
            stack = "".join(traceback.format_tb(error.__traceback__)).rstrip()
            logging.getLogger(__name__).error("The model raised %s:\n%s", type(error), stack)
            return [Refusal(500, "The model failed. See the server's log.") for _ in requests]
