"""`tgeacm serve`."""

import contextlib
import importlib.util
import signal
from typing import TYPE_CHECKING, Annotated

import typer

from keras_tgeacm.cli.options import Emotion, Model, Options, Search, Strength, decoding_options
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import import_tensorflow_quietly, lanes_for

if TYPE_CHECKING:
    from fastapi import FastAPI

    from keras_tgeacm.serving.web import Listener


def serve(
    model: Model,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs an API key.")
    ] = "127.0.0.1",
    api_key: Annotated[
        str | None, typer.Option(envvar="TGEACM_API_KEY", help="The key that callers must send.")
    ] = None,
    queue: Annotated[
        int, typer.Option(min=1, help="Replies that may wait before callers get 429.")
    ] = 256,
    emotion: Emotion = None,
    search: Search = None,
    strength: Strength = None,
    options: Options = None,
) -> None:
    """Serve a model on the OpenAI chat-completions protocol."""
    require_server_libraries("serve")
    from keras_tgeacm.serving.api import completions_api
    from keras_tgeacm.serving.web import Listener

    decoding = decoding_options(search, strength, None, options)
    api_key = api_key and api_key.strip()  # A key read from a file ends with a newline.
    listener = Listener(port, host=host, api_key=api_key)
    import_tensorflow_quietly(lanes=lanes_for(model))
    from keras_tgeacm.models.loading import load_model

    responder, name = load_model(model), model.resolve().name.removesuffix(".keras")
    # Reports a mistaken emotion or option now, and spares the first caller the slow first call.
    responder.reply(["你好"], emotion, **decoding)
    api = completions_api(
        responder, name, api_key=api_key, queue_size=queue, emotion=emotion, **decoding
    )
    serve_until_stopped(listener, api, f"Serving {name} at {listener.url}/v1 until Ctrl-C.")


def require_server_libraries(extra: str) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise UserError(f"this needs FastAPI and Uvicorn: pip install '.[{extra}]'")


def serve_until_stopped(listener: Listener, app: FastAPI, announcement: str) -> None:
    """Serves until Ctrl-C or SIGTERM. Both are the normal way to stop, and exit with 0."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        listener.socket.listen()  # A caller who has read the announcement is never refused.
        print(announcement, flush=True)
        listener.serve(app)
