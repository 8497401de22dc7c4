"""The `tgeacm` command. Commands import their work when they run, so that help is instant."""

import io
import logging
import signal
import sys
import warnings
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import keras_tgeacm
from keras_tgeacm.cli import (
    chat,
    classifier,
    compare,
    demo,
    embed,
    evaluate,
    export,
    generate,
    prepare,
    rate,
    replies,
    serve,
    train,
)
from keras_tgeacm.cli.user_modules import import_user_modules
from keras_tgeacm.errors import Interrupted, UserError


class _Commands(TyperGroup):
    """Gives every command the group's `--import`, so that it may also follow the command's name."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        shared = [option for option in self.params if "--import" in option.opts]
        commands = list(self.commands.values())
        for command in commands:
            command.params += shared
            commands += getattr(command, "commands", {}).values()


app = typer.Typer(
    cls=_Commands,
    help="Chat models that read the feeling in a message and answer with a fitting one.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    prepare.prepare,
    train.train,
    generate.generate,
    chat.chat,
    serve.serve,
    evaluate.evaluate,
    compare.compare,
    export.export,
    embed.embed,
):
    app.command()(command)
app.add_typer(classifier.app, name="classifier")
app.add_typer(rate.app, name="rate")
app.add_typer(replies.app, name="replies")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"keras-tgeacm {keras_tgeacm.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    modules: Annotated[
        list[str] | None,
        typer.Option(
            "--import",
            metavar="MODULE",
            help="A module or .py file to run first, which registers your own model. Repeatable.",
            callback=import_user_modules,
            expose_value=False,
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Declares the options that come before a command. Their callbacks do the work."""


def _warning_line(message: Warning | str, *_: Any, **__: Any) -> str:
    """Formats a warning without the source line, which means nothing to a command's user."""
    return f"warning: {message}\n"


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    notices = logging.getLogger("keras_tgeacm")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    notices.propagate = False
    warnings.formatwarning = _warning_line
    # Unwinding removes half-written files, which the default action would leave.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except Interrupted as stop:
        print(stop, file=sys.stderr)
        sys.exit(stop.exit_code)
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
