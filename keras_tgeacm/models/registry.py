"""Finds model classes by name. Packages add theirs through an entry-point group."""

from importlib.metadata import entry_points
from typing import Any

import keras

from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.models.response_model import ResponseModel

ENTRY_POINT_GROUP = "keras_tgeacm.models"
_KERAS_PACKAGE = "keras_tgeacm"

_registered: dict[str, type[ResponseModel]] = {}


def register_model(name: str, model: type[ResponseModel]) -> None:
    """Makes `model.name: NAME` work in this process, for a model that is in no package."""
    _registered[name] = keras.saving.register_keras_serializable(_KERAS_PACKAGE)(model)


def model_names() -> list[str]:
    return sorted({*_registered, *entry_points(group=ENTRY_POINT_GROUP).names})


def model_class(name: str) -> type[ResponseModel]:
    if name not in _registered:
        if name not in model_names():
            message = unknown_name("model", name, model_names())
            raise UserError(f"{message} If it is your own, name its file with --import.")
        register_model(name, entry_points(group=ENTRY_POINT_GROUP)[name].load())
    return _registered[name]


def announce_to_keras() -> None:
    """Tells Keras the name of every installed model's class, without importing any."""
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        keras.saving.get_custom_objects().setdefault(f"{_KERAS_PACKAGE}>{entry.attr}", _ByName)


class _ByName:
    """Stands in for a model's class until a file needs it."""

    @staticmethod
    def from_config(config: dict[str, Any]) -> ResponseModel:
        return model_class(config["settings"]["model"]["name"]).from_config(config)
