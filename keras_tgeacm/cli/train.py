"""`tgeacm train`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from keras_tgeacm.runtime import import_tensorflow_quietly


def train(
    preset: Annotated[str, Argument(help="auto, a preset such as tgeacm, or a YAML file.")],
    data: Annotated[Path, Option(help="A folder with train.jsonl and valid.jsonl.")],
    out: Annotated[Path | None, Option(help="The run's folder. By default, runs/PRESET.")] = None,
    minutes: Annotated[float | None, Option(help="A budget in minutes.")] = None,
    steps: Annotated[int | None, Option(help="A budget in steps.")] = None,
    epochs: Annotated[float | None, Option(help="A budget in epochs.")] = None,
    init: Annotated[Path | None, Option(help="A trained run to take weights from.")] = None,
    changes: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="KEY=VALUE", help="A setting, such as model.units=128. Repeatable."
        ),
    ] = None,
) -> None:
    """Train a model. The same command continues a run that was stopped."""
    from keras_tgeacm.config.presets import parse_overrides, read_preset

    budget = {"training.minutes": minutes, "training.steps": steps, "training.epochs": epochs}
    # A budget on the command line replaces the preset's whole budget.
    given = budget if any(value is not None for value in budget.values()) else {}
    overrides = given | parse_overrides(changes or []) | ({"training.init": init} if init else {})
    if preset != "auto":
        read_preset(preset, overrides)  # A mistyped name should not wait for TensorFlow.
    out = out or Path("runs", preset.removesuffix(".yaml").replace("/", "-"))

    import_tensorflow_quietly()
    from keras_tgeacm.corpus.storage import read_pairs
    from keras_tgeacm.evaluation.verdict import verdict
    from keras_tgeacm.optimization.strategy import is_chief
    from keras_tgeacm.training.train import train

    model = train(preset, data, out, overrides)
    if is_chief(model.distribute_strategy):
        print(verdict(model, read_pairs(data / "valid.jsonl")), file=sys.stderr)
    print(out)
