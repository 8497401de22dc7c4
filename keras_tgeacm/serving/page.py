"""The chat page's routes. The tab holds the conversation, so the server keeps no state."""

import secrets
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Response
from fastapi import Request as HTTPRequest
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel, Field

from keras_tgeacm.decoding.requests import Request
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.serving.batcher import Batcher
from keras_tgeacm.serving.panels import Panels
from keras_tgeacm.serving.web import new_app, read_body, require_access

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:"


class _Message(BaseModel):
    post: str
    context: list[str]
    ticked: list[str]
    strength: float | None = Field(ge=0, le=10)


def chat_page(model: Responder, emotion: str | None = None, **options: Any) -> FastAPI:
    """Returns an app that serves the page. `emotion` applies while no emotion is ticked."""
    app, batcher, panels = new_app(), Batcher(model), Panels(model)
    defaults = model.default_options.changed(**options)
    names = model.emotions if model.takes_emotion else []
    server = secrets.token_hex(8)  # By this a tab can tell that the server was restarted.

    @app.get("/")
    async def page(request: HTTPRequest) -> Response:
        require_access(request)
        html = panels.page(server, emotion, defaults.emotion_strength)
        return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})

    @app.get("/page.{suffix}")
    async def asset(suffix: Literal["css", "js"]) -> Response:
        file = Path(__file__).with_suffix(f".{suffix}")
        return FileResponse(file, headers={"Cache-Control": "no-cache"})

    @app.post("/turn")
    async def turn(request: HTTPRequest) -> dict[str, str]:
        require_access(request)
        message = await read_body(request, _Message)
        chosen = defaults.changed(emotion_strength=message.strength)
        # As mappings, so that a name is never read as a mix.
        emotions = [dict.fromkeys(message.ticked, 1.0) or emotion, *({name: 1.0} for name in names)]
        reply, *others = await batcher.reply(
            [Request(message.post, message.context, each, chosen) for each in emotions]
        )
        return {
            "server": server,
            "text": reply.text,
            "turn": panels.turn(reply),
            "reading": panels.reading(reply),
            "alternatives": panels.alternatives(dict(zip(names, others, strict=True)), reply),
        }

    return app
