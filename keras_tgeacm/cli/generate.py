"""`tgeacm generate`"""

import itertools
import json
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from keras_tgeacm.cli import options as shared
from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import import_tensorflow_quietly, lanes_for

if TYPE_CHECKING:
    from keras_tgeacm.decoding.answers import Reply
    from keras_tgeacm.decoding.requests import Request

_CHUNK_POSTS = 4096


def generate(
    model: shared.Model,
    file: Annotated[
        Path | None, Argument(help="One post a line. By default, standard input.")
    ] = None,
    emotion: shared.Emotion = None,
    search: shared.Search = None,
    strength: shared.Strength = None,
    seed: shared.Seed = None,
    options: shared.Options = None,
    rows: Annotated[
        bool, Option("--rows", help="Read JSON lines with post, and maybe context and emotion.")
    ] = False,
    as_json: shared.Json = False,
) -> None:
    """Reply to each line of a file, one line out for each line in."""
    from keras_tgeacm.decoding.requests import Request
    from keras_tgeacm.text.files import decode_lines, require_file

    chosen = shared.decoding_options(search, strength, seed, options)
    if file is None or str(file) == "-":
        source, lines = "standard input", decode_lines(sys.stdin.buffer.read())
    else:
        require_file(file)
        source, lines = str(file), decode_lines(file.read_bytes())
    asked = _read_rows(lines, source) if rows else [Request(line) for line in lines]

    import_tensorflow_quietly(lanes=lanes_for(model))
    from keras_tgeacm.models.loading import load_model

    responder, log = load_model(model), logging.getLogger(__name__)
    if emotion and not responder.takes_emotion:
        log.warning("This model takes no emotion, so --emotion changes nothing.")
    if emotion:
        responder.reply([""], emotion, **chosen)  # A mistake in it belongs to no line.
    decoding = responder.default_options.changed(**chosen)
    asked = [each._replace(emotion=each.emotion or emotion, options=decoding) for each in asked]
    chunks = itertools.batched(asked, _CHUNK_POSTS, strict=False)
    for line, reply in enumerate(
        itertools.chain.from_iterable(map(responder.reply_each, chunks)), 1
    ):
        if isinstance(reply, UserError):
            raise UserError(f"{source}, line {line}: {reply}")
        if reply.cut:
            log.warning("line %d: the post was cut to the model's length limit.", line)
        print(_as_json(reply) if as_json else _as_text(reply))


def _read_rows(lines: list[str], source: str) -> list[Request]:
    """A blank line is an empty post, so that the output stays aligned with the input."""
    import orjson

    from keras_tgeacm.decoding.requests import Request

    asked = []
    for number, line in enumerate(lines, 1):
        try:
            row = orjson.loads(line) if line.strip() else {"post": ""}
        except orjson.JSONDecodeError as error:
            raise UserError(f"{source}, line {number}: broken JSON ({error.msg}).") from None
        row = {k.strip().lower(): v for k, v in row.items()} if isinstance(row, dict) else {}
        if not isinstance(row.get("post"), str):
            raise UserError(f"{source}, line {number}: a row needs a post, as text.")
        asked.append(Request(row["post"], row.get("context") or (), row.get("emotion")))
    return asked


def _as_text(reply: Reply) -> str:
    """In a terminal the emotion is shown too. A pipe gets the reply alone."""
    line = " ".join(reply.text.splitlines())
    return f"[{reply.chosen}] {line}" if sys.stdout.isatty() else line


def _as_json(reply: Reply) -> str:
    row: dict[str, Any] = {
        "post": reply.post,
        "response": reply.text,
        "post_emotion": reply.post_emotion,
        "response_emotion": reply.response_emotion,
        "cut": reply.cut,
    }
    if reply.confidence is not None:
        row |= {"confidence": reply.confidence, "matched_post": reply.matched_post}
    if len(reply.alternatives) > 1:
        row["alternatives"] = [{"response": t, "score": s} for t, s in reply.alternatives]
    # These three are legal inside JSON strings, but many readers take them for line breaks.
    return json.dumps(row, ensure_ascii=False).translate(
        {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    )
