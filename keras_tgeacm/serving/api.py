"""The routes of `tgeacm serve`."""

import time
from collections.abc import Sequence
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response

from keras_tgeacm.decoding.requests import Emotion
from keras_tgeacm.decoding.requests import Request as ModelRequest
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.serving.batcher import QUEUE_SIZE, Batcher
from keras_tgeacm.serving.completions import Completion
from keras_tgeacm.serving.stream import Stream
from keras_tgeacm.serving.web import Refusal, new_app, read_body, require_access


def completions_api(
    model: Responder,
    name: str,
    *,
    api_key: str | None = None,
    queue_size: int = QUEUE_SIZE,
    emotion: Emotion = None,
    **options: Any,
) -> FastAPI:
    """Returns an app that serves `model` on the OpenAI chat-completions protocol.

    `emotion` and the decoding `options` apply wherever a request does not set its own.
    """
    app, batcher = new_app(), Batcher(model, queue_size)
    defaults = model.default_options.changed(**options)
    card = {
        "id": name,
        "object": "model",
        "created": int(time.time()),
        "owned_by": "keras-tgeacm",
        "emotions": list(model.emotions) if model.takes_emotion else [],
    }

    async def complete(request: Request) -> Response:
        require_access(request, api_key)
        completion = await read_body(request, Completion)
        requests = completion.requests(defaults, emotion)

        async def answer(requests: Sequence[ModelRequest]) -> dict[str, Any]:
            replies = await batcher.reply(requests)
            return completion.answer(name, replies, completion.max_length(defaults))

        if completion.stream:
            return await Stream(completion, name).response(requests, answer)
        return Response(orjson.dumps(await answer(requests)), media_type="application/json")

    # A plain route skips FastAPI's dependency solving, which this one does not need.
    app.add_route("/v1/chat/completions", complete, methods=["POST"])

    @app.get("/v1/models")
    async def models(request: Request) -> dict[str, Any]:
        require_access(request, api_key)
        return {"object": "list", "data": [card]}

    @app.get("/v1/models/{asked}")
    async def one_model(request: Request, asked: str) -> dict[str, Any]:
        require_access(request, api_key)
        if asked != name:
            raise Refusal(404, f"This server's one model is {name!r}.", "model_not_found", "model")
        return card

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "waiting": len(batcher.waiting)}

    return app
