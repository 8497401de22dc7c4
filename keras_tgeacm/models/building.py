"""From a preset and a corpus to a compiled model."""

import logging
import os
from pathlib import Path
from typing import Any

from keras_tgeacm.config.presets import Overrides, parse_overrides, read_preset, users_own
from keras_tgeacm.config.settings import Settings
from keras_tgeacm.config.validation import validate
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.decoding.blocklist import read_blocklist
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.block import precision, seeded_weights
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.loading import load_live_model, stored_settings
from keras_tgeacm.models.migrations import settings_without_topic_bonus
from keras_tgeacm.models.planning import plan_model
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.models.warm_start import warm_start
from keras_tgeacm.optimization.strategy import choose_strategy

type Preset = str | os.PathLike[str] | Settings

_SIZES = ("units", "layers", "heads", "cutoffs", "backbone")


def load_settings(preset: Preset, overrides: Overrides = ()) -> Settings:
    """Returns the checked settings of a preset name or a YAML file."""
    if isinstance(preset, Settings):
        if overrides:
            raise UserError("overrides apply to a preset or a YAML file, not to loaded settings")
        return preset
    values = read_preset(preset, overrides)
    if not isinstance(values.get("model"), dict) or "name" not in values["model"]:
        raise UserError(
            f"{preset} names no model. Set model.name, or begin with `extends: tgeacm`."
        )
    # The config.yaml of a version 1 run is a preset too, and has no version of its own.
    is_stored = isinstance(values.get("decoding"), dict) and Path(preset).is_file()
    if is_stored and "decoding.topic_bonus" not in parse_overrides(overrides):
        values = settings_without_topic_bonus(values)
    settings = checked_settings(values)
    if sizes := _sizes_to_continue_with(settings):
        given = users_own(preset, overrides)[1]
        values["model"] |= {k: size for k, size in sizes.items() if f"model.{k}" not in given}
        settings = checked_settings(values)
    return settings


def checked_settings(values: dict[str, Any]) -> Settings:
    """Validates nested `values`, and reads a blocklist file into them."""
    decoding = values.get("decoding")
    if isinstance(decoding, dict) and isinstance(decoding.get("blocklist"), str):
        decoding["blocklist"] = read_blocklist(decoding["blocklist"])
    own_settings = model_class(str(values["model"]["name"])).settings_class
    return validate(Settings[own_settings], values)  # type: ignore[valid-type]


def build_model(preset: Preset, corpus: Corpus, overrides: Overrides = ()) -> ResponseModel:
    """Returns a new model for `corpus`, compiled and ready for `fit`."""
    settings = load_settings(preset, overrides)
    training = settings.training
    choose_strategy(training.strategy)  # Workers must meet before the first op runs.
    source = load_live_model(training.warm_start) if training.warm_start else None
    model = construct_model(
        plan_model(settings, corpus, None if source is None else source.blueprint)
    )
    model.prepare_training(corpus)
    examples = corpus.examples("train", model.emotions, model.text if model.uses_words else None)
    with seeded_weights(training.seed):
        model.initialize(examples)
    if source is not None:
        warm_start(model, source)
    elif training.expects_init:
        logging.getLogger(__name__).info(
            "The paper starts this model from a trained one (--init RUN); it starts at random."
        )
    return model


def construct_model(blueprint: Blueprint) -> ResponseModel:
    """Returns the compiled model with arbitrary weights, for `build_model` or a checkpoint."""
    training = blueprint.settings.training
    strategy = choose_strategy(training.strategy)
    if training.batch_size < strategy.num_replicas_in_sync:
        raise UserError(
            f"training.batch_size is below the {strategy.num_replicas_in_sync} replicas"
        )
    chosen = model_class(blueprint.settings.model.name)
    with strategy.scope(), precision(training.precision), seeded_weights(training.seed):
        model = chosen(blueprint)
        model.compile()
    return model


def _sizes_to_continue_with(settings: Settings) -> dict[str, Any]:
    """The sizes of the model that training starts from, if it is of the same kind."""
    training = settings.training
    earlier = stored_settings(training.warm_start) if training.warm_start else None
    if earlier is None or earlier.model.name != settings.model.name:
        return {}
    return {name: size for name, size in earlier.model if name.endswith(_SIZES)}
