"""`tgeacm chat`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keras_tgeacm.cli.options import Emotion, Options, Search, Seed, Strength, decoding_options
from keras_tgeacm.cli.serve import require_server_libraries, serve_until_stopped
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import import_tensorflow_quietly, lanes_for

if TYPE_CHECKING:
    from keras_tgeacm.decoding.responder import Responder

_PAGE_PORTS = range(7860, 7960)


def chat(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL|URL", help="A run folder, a .keras file, an export, or TF Serving's URL."
        ),
    ],
    web: Annotated[bool, typer.Option("--web", help="Serve a page on this machine.")] = False,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The page's port. [default: the first free from 7860]"),
    ] = None,
    emotion: Emotion = None,
    search: Search = None,
    strength: Strength = None,
    seed: Seed = None,
    options: Options = None,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for a server.")] = 30,
) -> None:
    """Talk to a model, in the terminal or a browser."""
    if port and not web:
        raise UserError("--port needs --web.")
    decoding = decoding_options(search, strength, seed, options)
    if web:
        require_server_libraries("web")
        from keras_tgeacm.serving.web import Listener

        listener = Listener(port) if port else Listener(*_PAGE_PORTS)
    responder = _responder(model, timeout)
    # Reports a mistaken emotion or option now, and spares the first message the slow first call.
    responder.reply(["你好"], emotion, **decoding)
    if web:
        from keras_tgeacm.serving.page import chat_page

        page = chat_page(responder, emotion, **decoding)
        serve_until_stopped(listener, page, f"The chat page is at {listener.url}/ until Ctrl-C.")
    else:
        from keras_tgeacm.serving.terminal import TerminalChat

        TerminalChat(responder, emotion, **decoding).run()


def _responder(model: str, timeout: float) -> Responder:
    from keras_tgeacm.serving.client import Client, is_url

    if is_url(model):
        return Client(model, timeout)
    import_tensorflow_quietly(lanes=lanes_for(Path(model)))
    from keras_tgeacm.models.loading import load_model

    return load_model(model)
