"""Brings the settings and weights that earlier releases stored up to date."""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import keras

from keras_tgeacm.formats import Format, Record

_NESTED_SINCE_VERSION_2 = ("selector", "network", "latent")


def settings_without_topic_bonus(settings: Record) -> Record:
    """Version 1 to 2: copying replaced `decoding.topic_bonus`."""
    decoding = {k: v for k, v in settings.get("decoding", {}).items() if k != "topic_bonus"}
    return {**settings, "decoding": decoding}


def _version_2(config: Record) -> Record:
    return {
        **config,
        "settings": settings_without_topic_bonus(config["settings"]),
        "vocabulary": {**config["vocabulary"], "tokenizer_version": 1},
    }


MODEL_FORMAT = Format(_version_2)


def load_version_1(model: keras.Model, file: Path) -> None:
    """Loads a version 1 `.keras` file into the `model` that its config describes.

    Keras finds weights by their attributes' paths, and version 1 had its parts' layers directly on
    the model. A stand-in holds the same layers in that way.
    """
    with zipfile.ZipFile(file) as archive, TemporaryDirectory() as folder:
        compile_config = json.loads(archive.read("config.json")).get("compile_config")
        model.load_assets(str(Path(archive.extract("assets/segmenter.model", folder)).parent))
        stand_in = keras.Model()
        _lift_layers(model, stand_in)
        if compile_config:
            model.compile_from_config(compile_config)
            stand_in.optimizer = model.optimizer
        stand_in.built = True
        stand_in.load_weights(archive.extract("model.weights.h5", folder))


def _lift_layers(owner: keras.layers.Layer, stand_in: keras.Model) -> None:
    for name, member in vars(owner).items():
        is_policy = type(member).__name__ == "EmotionPolicy"
        if name in _NESTED_SINCE_VERSION_2 and member is not None and not is_policy:
            _lift_layers(member, stand_in)
        elif isinstance(member, keras.layers.Layer | list) and not name.startswith("_"):
            if hasattr(member, "generic"):  # ECM's plain softmax came first, and was then gated.
                stand_in.output_layer = member.generic
            setattr(stand_in, name, member)
