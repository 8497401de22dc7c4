"""What a comparison will train and score, checked before any of it starts."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.config.presets import flatten, parse_overrides, preset_names
from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.evaluation.names import named_sources
from keras_tgeacm.models.building import load_settings
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.text.files import FilePath

DECODINGS: dict[str, dict[str, Any]] = {
    "greedy": {"search": "greedy"},
    "own": {},
    "beam": {"search": "beam"},
    "sample": {"search": "sample"},
}
_VOCABULARY = ("text.vocabulary_size", "text.max_length", "text.subwords")
BUDGET = ("epochs", "steps", "minutes")
_BUDGET = tuple(f"training.{name}" for name in BUDGET)


@dataclass(frozen=True)
class Run:
    """One model to score. The runs of one system differ in their seed."""

    system: str
    path: Path
    preset: str | None = None
    """None for a model that is already trained."""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    init: Run | None = None
    """The run of this comparison that this one starts from."""

    def metrics(self) -> dict[str, Any]:
        """Returns what training recorded; empty for a model outside a run folder."""
        file = self.path / "metrics.json"
        return json.loads(file.read_bytes()) if file.is_file() else {}


def plan_runs(
    systems: Sequence[FilePath],
    folder: Path,
    overrides: Mapping[str, Any],
    seeds: Sequence[int],
    warm_start: bool,
) -> tuple[list[Run], list[str]]:
    """Returns the runs in training order, and notes on what was changed to match them."""
    entries = _entries(systems)
    presets = {name: source for name, source in entries if _is_preset(source)}
    changes, notes = _matched_overrides(presets, overrides)
    runs: list[Run] = []
    for name, source in entries:
        if name not in presets:
            runs.append(Run(name, Path(source)))
            continue
        donors = [run for run in runs if run.system == entries[0][0]] if warm_start else []
        for place, seed in enumerate(seeds):
            own = changes[name] | {"training.seed": seed}
            training = load_settings(source, own).training
            if training.warm_start and not Path(training.warm_start).exists():
                raise UserError(f"{training.init} does not exist, so {name} cannot start from it.")
            is_warm = donors and training.use_init and not training.init and _uses_words(source)
            donor = donors[place % len(donors)] if is_warm else None
            own |= {"training.init": str(donor.path.resolve())} if donor else {}
            usual = folder / quote(name, safe=" ").replace("%2F", "+") / f"seed-{seed}"
            path = _run_folder(usual, load_settings(source, own).training)
            runs.append(Run(name, path, source, own, donor))
    return runs, notes


def parse_decodings(decodings: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Parses names in DECODINGS, and changes to a model's own: `search=beam,beam_width=3`."""
    parsed = {}
    for text in decodings:
        if "=" not in text and text not in DECODINGS:
            raise UserError(unknown_name("decoding", text, DECODINGS))
        parsed[text] = parse_overrides(text.split(",")) if "=" in text else DECODINGS[text]
        DecodingOptions.model_validate({"max_length": 200}).changed(**parsed[text])
    if not parsed:
        raise UserError("name at least one decoding.")
    return parsed


def _run_folder(usual: Path, training: TrainingSettings) -> Path:
    """Returns `usual`, or `usual-2` and so on if it holds a run with another budget or donor.

    Training on would replace the earlier model, and its learning rate has already decayed.
    """
    others = (usual.with_name(f"{usual.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([usual], others) if _suits(path, training))


def _suits(run: Path, training: TrainingSettings) -> bool:
    config = run / "config.yaml"
    if not config.is_file():
        return True
    stored = yaml.safe_load(config.read_bytes())["training"]
    # Training rewrites config.yaml even when a smaller budget leaves it nothing to do.
    overshot = (
        training.steps is not None and Run("", run).metrics().get("steps", 0) > training.steps
    )
    keys = (*BUDGET, "patience", "init")
    return not overshot and all(stored.get(key) == getattr(training, key) for key in keys)


def _uses_words(preset: str) -> bool:
    """Whether a preset counts its vocabulary from the corpus. The others bring their own."""
    return model_class(load_settings(preset).model.name).uses_words


def _is_preset(source: str) -> bool:
    if source.lower().endswith((".yaml", ".yml")) or source in preset_names():
        return True
    if Path(source).exists():
        return False
    raise UserError(f"{unknown_name('preset', source, preset_names())} No run has that path.")


def _entries(systems: Sequence[FilePath]) -> list[tuple[str, str]]:
    """Returns each name and source. Only trained models may share a name, as its seeds."""
    if not systems:
        raise UserError("name at least one preset or run to compare.")
    entries = named_sources(systems, preset_names())
    for name, source in entries:
        namesakes = [other for other_name, other in entries if other_name == name]
        if namesakes.count(source) > 1 or (len(namesakes) > 1 and _is_preset(source)):
            raise UserError(f"{name!r} is named twice. Tell them apart as NAME={source}.")
    return entries


def _matched_overrides(
    presets: Mapping[str, str], overrides: Mapping[str, Any]
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """Gives every preset the first one's vocabulary and budget, then its share of `overrides`."""
    shared = {key: value for key, value in overrides.items() if ":" not in key}
    personal: dict[str, dict[str, Any]] = {name: {} for name in presets}
    for key in overrides.keys() - shared.keys():
        name, _, setting = key.rpartition(":")
        if name not in presets:
            raise UserError(unknown_name("preset of this comparison", name, presets))
        personal[name][setting] = overrides[key]
    if any(key in shared for key in _BUDGET):
        shared = dict.fromkeys(_BUDGET) | shared
    own = {name: flatten(load_settings(source).model_dump()) for name, source in presets.items()}
    known = {key for settings in own.values() for key in settings}
    worded = [name for name, source in presets.items() if _uses_words(source)]
    budget = {key: settings[key] for settings in list(own.values())[:1] for key in _BUDGET}
    vocabulary = {key: own[name][key] for name in worded[:1] for key in _VOCABULARY}
    changes, notes = {}, []
    for name, settings in own.items():
        # A setting that only other models have is theirs. One that none has is refused later.
        applicable = {k: v for k, v in shared.items() if k in settings or k not in known}
        asked = applicable | personal[name]
        matched = vocabulary | budget if name in worded else budget
        forced = {k: v for k, v in matched.items() if settings[k] != v and k not in asked}
        changes[name] = forced | asked
        if forced:
            listed = ", ".join(f"{key}={value}" for key, value in forced.items())
            notes.append(f"To match the first preset, {name} was trained with {listed}.")
    return changes, notes
