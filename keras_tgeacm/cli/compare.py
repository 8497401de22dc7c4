"""`tgeacm compare`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from keras_tgeacm.cli.evaluate import Judge, Limit, Similarity, Split, VadLexicon
from keras_tgeacm.errors import UserError


def compare(
    systems: Annotated[
        list[str],
        Argument(help="Presets, YAML files or trained models, each optionally as NAME=SOURCE."),
    ],
    data: Annotated[Path, Option(help="A corpus folder.")],
    out: Annotated[Path, Option(help="The folder for the runs, the results and the report.")],
    minutes: Annotated[float | None, Option(help="Train each run for this long.")] = None,
    steps: Annotated[int | None, Option(help="Train each run for this many steps.")] = None,
    overrides: Annotated[
        list[str] | None,
        Option("--set", metavar="[NAME:]KEY=VALUE", help="Change a setting, of all or of one."),
    ] = None,
    seeds: Annotated[
        str | None, Option(help="How many seeds to train with, or which: 3, or 0,1,2.")
    ] = None,
    warm_start: Annotated[
        bool, Option("--warm-start", help="Start the later presets from the first one's run.")
    ] = False,
    init: Annotated[Path | None, Option(help="Start every preset from this run.")] = None,
    decodings: Annotated[
        list[str] | None,
        Option(
            "--decoding",
            help="greedy, own, beam, sample or KEY=VALUE,...; repeatable. Default: greedy and own.",
        ),
    ] = None,
    judge: Judge = None,
    vad_lexicon: VadLexicon = None,
    similarity: Similarity = False,
    split: Split = "test",
    limit: Limit = None,
    allow_other_data: Annotated[
        bool, Option("--allow-other-data", help="Accept models trained on other data, with a note.")
    ] = False,
) -> None:
    """Train and score models alike, and write a report. The same command resumes."""
    from keras_tgeacm.config.presets import parse_overrides
    from keras_tgeacm.runtime import import_tensorflow_quietly

    flags = {"training.minutes": minutes, "training.steps": steps, "training.init": init}
    changes = parse_overrides(overrides or ()) | {k: v for k, v in flags.items() if v is not None}
    chosen_seeds = None if seeds is None else _seeds(seeds)
    import_tensorflow_quietly()
    from keras_tgeacm.evaluation import comparison
    from keras_tgeacm.evaluation.tables import format_comparison

    results = comparison.compare(
        systems,
        data,
        out,
        changes,
        seeds=chosen_seeds,
        warm_start=warm_start,
        decodings=decodings or comparison.DEFAULT_DECODINGS,
        judge=judge,
        vad_lexicon=vad_lexicon,
        similarity=similarity,
        split=split,
        limit=limit,
        allow_other_data=allow_other_data,
    )
    if results["systems"]:
        print(format_comparison(results))
    print(
        f"Wrote {out / 'report.html'}, and results.json, .csv and .tex beside it.", file=sys.stderr
    )
    if failures := results["failures"]:
        names = ", ".join(dict.fromkeys(failure["system"] for failure in failures))
        print(f"Failed: {names}. Run the same command to try again.", file=sys.stderr)
        raise Exit(2 if any(failure["bad_input"] for failure in failures) else 1)


def _seeds(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if parts and all(part.isdecimal() for part in parts):
        if len(parts) > 1 or "," in text:
            return list(map(int, parts))
        if 1 <= int(parts[0]) <= 100:
            return list(range(int(parts[0])))
    raise UserError(f"--seeds takes a count from 1 to 100 or a list such as 0,1,2, not {text!r}.")
