"""`tgeacm rate write` and `tgeacm rate score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from keras_tgeacm.cli.evaluate import Split
from keras_tgeacm.cli.options import Json, Options, Search, Strength, decoding_options
from keras_tgeacm.errors import UserError

app = Typer(
    help="Blind rating, by people or a model: write sheets, then score them.", no_args_is_help=True
)


@app.command()
def write(
    systems: Annotated[
        list[str], Argument(help="Models or files of replies, each optionally as NAME=PATH.")
    ],
    data: Annotated[Path, Option(help="A file of pairs, or a corpus folder.")],
    out: Annotated[Path, Option(help="The folder for the sheets and the key.")],
    protocol: Annotated[
        str,
        Option(
            help="paper (semantic and emotion), sensible (sensible and specific), likert or ab."
        ),
    ] = "paper",
    raters: Annotated[int, Option(help="How many sheets to write.")] = 3,
    posts: Annotated[int, Option(help="How many posts to draw.")] = 200,
    turns: Annotated[int, Option(help="How many turns before a post the raters see.")] = 3,
    seed: Annotated[int, Option(help="Decides the draw and the shuffles.")] = 0,
    split: Split = "test",
    search: Search = None,
    strength: Strength = None,
    options: Options = None,
) -> None:
    """Write a shuffled sheet for each rater, and the key that unblinds them."""
    from keras_tgeacm.evaluation.names import named_sources
    from keras_tgeacm.evaluation.rating import KEY_FILE, SHEETS_FOLDER, is_model, write_study
    from keras_tgeacm.runtime import import_tensorflow_quietly

    named = dict(named_sources(systems))
    if len(named) < len(systems):
        raise UserError("two systems have the same name. Tell them apart as NAME=PATH.")
    decoding = decoding_options(search, strength, None, options)
    if any(map(is_model, named.values())):
        import_tensorflow_quietly()
    key = write_study(
        named,
        data,
        out,
        protocol=protocol,
        raters=raters,
        posts=posts,
        turns=turns,
        seed=seed,
        split=split,
        decoding=decoding,
    )
    rows = f"{len(key.rows):,} {'pairs of replies' if key.matchups else 'replies'}"
    print(f"{rows} to {len(key.posts):,} posts, for each of {raters} raters.")
    print(f"Hand out {out / SHEETS_FOLDER}, and keep {out / KEY_FILE} to yourself.")
    print("People fill in the .xlsx or .csv. Give a model the .txt, and save its answer as .csv.")


@app.command()
def score(
    study: Annotated[Path, Argument(help="The folder that `rate write` wrote, or its key file.")],
    sheets: Annotated[
        list[Path] | None, Argument(help="Filled sheets. Default: those in the folder.")
    ] = None,
    rated_by: Annotated[
        str | None, Option(help="people or model. The result says which it was.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score the filled sheets."""
    from keras_tgeacm.evaluation.rating_scores import format_study, score_study

    results = score_study(study, sheets or (), rated_by=rated_by)
    print(json.dumps(results, ensure_ascii=False) if as_json else format_study(results))
