"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Model = Annotated[Path, Argument(help="A run folder, a .keras file or an export.")]
Emotion = Annotated[
    str | None,
    Option(help="An emotion, or a mix such as sad=0.7,like=0.3. By default the model chooses."),
]
Search = Annotated[
    str | None,
    Option(help="greedy (plain decoding, with no rule but the blocklist), beam or sample."),
]
Strength = Annotated[float | None, Option(help="How strongly replies are steered to the emotion.")]
Seed = Annotated[int | None, Option(help="Another seed gives other sampled replies.")]
Options = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A decoding option, such as top_k=10. Repeatable."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def decoding_options(
    search: str | None, strength: float | None, seed: int | None, options: list[str] | None
) -> dict[str, Any]:
    """Keyword arguments for `reply`, checked before any model is loaded."""
    from keras_tgeacm.config.decoding import DecodingOptions
    from keras_tgeacm.config.presets import parse_overrides

    chosen = {k.removeprefix("decoding."): v for k, v in parse_overrides(options or []).items()}
    chosen |= {
        name: value
        for name, value in {"search": search, "emotion_strength": strength, "seed": seed}.items()
        if value is not None
    }
    DecodingOptions(max_length=200).changed(**chosen)
    return chosen
