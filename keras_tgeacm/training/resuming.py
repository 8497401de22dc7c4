"""Continues a run with its own settings, tokenizer and vocabulary, whatever has changed since."""

import zipfile
from dataclasses import replace
from typing import Any

from keras_tgeacm.config.presets import Overrides, flatten, users_own
from keras_tgeacm.config.settings import Settings
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.errors import UserError
from keras_tgeacm.formats import Record
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.building import (
    Preset,
    checked_settings,
    construct_model,
    load_settings,
)
from keras_tgeacm.models.loading import stored_config
from keras_tgeacm.models.planning import plan_model
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.text.pipeline import DICTIONARY_FILE
from keras_tgeacm.training.run_folder import RunFolder

BUDGET = ("training.epochs", "training.steps", "training.minutes")
_MAY_CHANGE = (
    "decoding.",
    *BUDGET,
    *(f"training.{name}" for name in ("patience", "checkpoint_seconds", "strategy", "lanes")),
)
# A version 1 run does not name its preset. These settings tell the presets apart.
_TELLING = ("model.name", "model.recognition", "model.softmax")


def named_presets(preset: Preset) -> list[str] | None:
    return None if isinstance(preset, Settings) else users_own(preset)[0]


def settings_for(run: RunFolder, preset: Preset, overrides: Overrides) -> Settings:
    """Returns a new run's settings, or a stored run's with what the user may change and did."""
    settings, record = load_settings(preset, overrides), run.record()
    if record is None:
        return settings
    stored, now = _flat(checked_settings(record["settings"])), _flat(settings)
    given = set(now if isinstance(preset, Settings) else users_own(preset, overrides)[1]) & set(now)
    given |= set(BUDGET) if given & set(BUDGET) else set()
    presets = named_presets(preset)
    is_other = record["presets"] and presets and presets != record["presets"]
    compared = given | set(() if record["presets"] and presets else _TELLING)
    changes = [f"it began as {', '.join(record['presets'])}"] if is_other else []
    changes += [
        f"{name} was {stored[name]!r} and is now {value!r}"
        for name, value in now.items()
        if name in compared
        and stored.get(name, value) != value
        and not name.startswith(_MAY_CHANGE)
    ]
    if changes:
        raise _refusal(run, "; ".join(changes))
    values: dict[str, Any] = {}
    for name, value in (stored | {name: now[name] for name in given}).items():
        section, key = name.split(".", 1)
        values.setdefault(section, {})[key] = value
    return checked_settings(values)


def stored_model(run: RunFolder, settings: Settings, corpus: Corpus) -> ResponseModel:
    """Constructs the run's model, for a checkpoint to set its weights."""
    record: Record = run.record() or {}
    if record["corpus_fingerprint"] != corpus.fingerprint:
        raise _refusal(run, "the data has changed")
    if source := next((file for file in (run.origin, run.model) if file.exists()), None):
        blueprint = Blueprint.from_json(stored_config(source), type(settings.model))
        model = construct_model(replace(blueprint, settings=settings))
        if model.uses_words:
            model.text.dictionary = zipfile.Path(source, f"assets/{DICTIONARY_FILE}").read_bytes()
    else:  # Version 1 stored no vocabulary before the first validation.
        model = construct_model(plan_model(settings, corpus, tokenizer_version=1))
    model.prepare_training(corpus)
    return model


def _flat(settings: Settings) -> dict[str, Any]:
    return flatten(settings.model_dump())


def _refusal(run: RunFolder, cause: str) -> UserError:
    return UserError(f"cannot resume {run.path}: {cause}. Choose another --out.")
