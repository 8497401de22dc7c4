"""`tgeacm evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from keras_tgeacm.cli.options import Json, Options, Search, Seed, Strength, decoding_options
from keras_tgeacm.errors import UserError

Judge = Annotated[
    str | None,
    Option(help="A classifier's folder, or auto, to measure emotion control.", metavar="DIR"),
]
Similarity = Annotated[
    bool,
    Option(
        "--similarity",
        help="Measure embedding similarity. Needs the lm extra, and downloads an encoder once.",
    ),
]
VadLexicon = Annotated[Path | None, Option(help="A VAD lexicon, to count affect-rich words.")]
Limit = Annotated[int | None, Option(help="Test only the first N pairs.", metavar="N")]
Split = Annotated[str, Option(help="The part of a corpus folder to test on: test or valid.")]


def evaluate(
    data: Annotated[Path, Option(help="A file of pairs, or a corpus folder.")],
    model: Annotated[
        Path | None, Argument(help="A run folder, a .keras file or an export.")
    ] = None,
    replies: Annotated[
        Path | None, Option(help="Score this file, one reply a line, instead of a model.")
    ] = None,
    judge: Judge = None,
    vad_lexicon: VadLexicon = None,
    similarity: Similarity = False,
    split: Split = "test",
    limit: Limit = None,
    balanced: Annotated[
        bool, Option("--balanced", help="Test up to 200 pairs of each emotion, equally many.")
    ] = False,
    include_seen: Annotated[
        bool, Option("--include-seen", help="Also test the posts that the run was trained on.")
    ] = False,
    search: Search = None,
    strength: Strength = None,
    seed: Seed = None,
    options: Options = None,
    as_json: Json = False,
) -> None:
    """Score a model, or another system's replies, on held-out pairs."""
    from keras_tgeacm.runtime import import_tensorflow_quietly

    if (model is None) == (replies is None):
        raise UserError("give either a MODEL or --replies FILE.")
    decoding = decoding_options(search, strength, seed, options)
    if replies and decoding:
        raise UserError("decoding options need a MODEL: the replies in a file are already written.")
    import_tensorflow_quietly()
    from keras_tgeacm.evaluation import evaluate as scoring

    common: dict[str, Any] = {
        "split": split,
        "limit": limit,
        "balanced": balanced,
        "vad_lexicon": vad_lexicon,
        "similarity": similarity,
    }
    if model:
        results = scoring.evaluate(
            model, data, judge, include_seen=include_seen, **common, **decoding
        )
    elif replies:
        results = scoring.evaluate_replies(replies, data, judge, **common)
    print(json.dumps(results, ensure_ascii=False) if as_json else scoring.format_results(results))
