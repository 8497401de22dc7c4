"""`tgeacm replies list`, `remove`, `add` and `fallback`."""

import contextlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from keras_tgeacm.atomic import require_unused
from keras_tgeacm.cli.options import Json
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import import_tensorflow_quietly

if TYPE_CHECKING:
    from keras_tgeacm.retrieval.model import Retriever
    from keras_tgeacm.retrieval.store import ReplyStore

app = Typer(help="Review and edit the replies that a retrieval model holds.", no_args_is_help=True)

Model = Annotated[Path, Argument(help="A run folder or a .keras file of tgeacm-retrieval.")]
Out = Annotated[
    Path | None,
    Option(help="A new .keras file to write. Default: change MODEL, if it is no run's."),
]
Containing = Annotated[str, Option(help="Replies that contain this text, in any case.")]


@app.command("list")
def list_replies(model: Model, containing: Containing = "", as_json: Json = False) -> None:
    """Print each different reply on a line; with --json, each stored pair as a corpus row."""
    pairs = _load(model).replies.find(containing)
    if as_json:
        lines = (json.dumps(pair._asdict(), ensure_ascii=False) for pair in pairs)
    else:
        lines = (" ".join(pair.response.split()) for pair in pairs)
    for line in dict.fromkeys(lines):
        print(line)


@app.command()
def remove(
    model: Model,
    replies: Annotated[list[str] | None, Argument(help="Whole replies.")] = None,
    containing: Containing = "",
    file: Annotated[
        Path | None, Option(help="Whole replies, one a line, as `list` prints.")
    ] = None,
    out: Out = None,
) -> None:
    """Remove stored replies."""
    from keras_tgeacm.text.files import read_lines

    unwanted = [*(replies or ()), *(read_lines(file) if file else ())]
    if not unwanted and not containing:
        raise UserError("name the replies to remove, or give --containing or --file")
    with _editing(model, out) as store:
        if containing:
            unwanted += [pair.response for pair in store.find(containing)]
        if not (count := store.remove(unwanted)):
            raise UserError(f"{model} holds no such reply. `tgeacm replies list` shows them.")
        print(f"Removed {count:,} pairs.", file=sys.stderr)


@app.command()
def add(
    model: Model,
    file: Annotated[Path, Argument(help="JSON lines with post and response, as in a corpus.")],
    out: Out = None,
) -> None:
    """Store more replies, without training."""
    from keras_tgeacm.corpus.storage import read_pairs

    if not (pairs := list(read_pairs(file))):
        raise UserError(f"{file} holds no pairs")
    with _editing(model, out) as store:
        count = store.add(pairs)
        rest = " The others were stored already, or are blocked." if count < len(pairs) else ""
        print(f"Added {count:,} of {len(pairs):,} pairs.{rest}", file=sys.stderr)


@app.command()
def fallback(
    model: Model,
    text: Annotated[str | None, Argument(help="The new line.")] = None,
    out: Out = None,
) -> None:
    """Print or set the line that the bot says when no stored reply fits."""
    if text is None:
        print(_load(model).replies.fallback)
        return
    with _editing(model, out) as store:
        store.fallback = text


@contextlib.contextmanager
def _editing(model: Path, out: Path | None) -> Iterator[ReplyStore]:
    """Yields the model's store, and saves the model afterwards."""
    if out is not None:
        require_unused(out)
    elif model.is_dir() or (model.name == "model.keras" and model.with_name("run.json").exists()):
        raise UserError(
            f"{model} belongs to a run, and training further would undo the change. "
            "Give --out FILE.keras."
        )
    retriever = _load(model)
    yield retriever.replies
    retriever.save(out or model)
    print(f"{out or model} holds {len(retriever.replies):,} pairs.", file=sys.stderr)


def _load(path: Path) -> Retriever:
    import_tensorflow_quietly()
    from keras_tgeacm.models.loading import find_export, load_live_model
    from keras_tgeacm.retrieval.model import Retriever

    if find_export(path):
        raise UserError(f"{path} is an export. Name the run or the .keras file that it came from.")
    model = load_live_model(path)
    if not isinstance(model, Retriever):
        raise UserError(f"{path} is a {model.settings.model.name} model, which stores no replies")
    return model
