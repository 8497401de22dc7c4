"""Opens a run folder, a `.keras` file or an export."""

import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import keras

from keras_tgeacm.config.settings import Settings
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.exported_model import ExportedModel
from keras_tgeacm.models.migrations import load_version_1
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.text.normalization import sentencepiece_tokenizer
from keras_tgeacm.text.pipeline import DICTIONARY_FILE

MODEL_FILE = "model.keras"
GRAPH_FILE = "saved_model.pb"


def load_model(path: str | os.PathLike[str]) -> Responder:
    """A `ResponseModel`, or for an export an object that only replies and scores."""
    export = find_export(Path(path))
    return ExportedModel(export) if export else load_live_model(path)


def find_export(path: Path) -> Path | None:
    """`path` if it is an export, or else the newest of the numbered versions in it."""
    if (path / GRAPH_FILE).is_file():
        return path
    versions = [f.parent for f in path.glob(f"*/{GRAPH_FILE}") if f.parent.name.isdecimal()]
    return max(versions, key=lambda version: int(version.name), default=None)


def load_live_model(path: str | os.PathLike[str]) -> ResponseModel:
    """The Keras model of a run folder or a `.keras` file."""
    path = Path(path)
    file = path / MODEL_FILE if path.is_dir() else path
    if not file.is_file():
        raise UserError(
            f"{path} holds no {MODEL_FILE}" if path.is_dir() else f"{path}: no such model"
        )
    try:
        model = _open(file)
    except UserError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"{file} is damaged, or is not a keras-tgeacm model ({cause})") from error
    if not model.compiled:
        model.compile()
    return model


def stored_settings(path: str | os.PathLike[str]) -> Settings | None:
    """Returns the settings of a run folder's model or a `.keras` file, if they can be read."""
    file = Path(path, MODEL_FILE) if Path(path).is_dir() else Path(path)
    try:
        config = stored_config(file)
        chosen = model_class(config["settings"]["model"]["name"])
    except OSError, zipfile.BadZipFile, KeyError, TypeError, json.JSONDecodeError:
        return None
    return Blueprint.from_json(config, chosen.settings_class).settings


def stored_config(file: Path) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        return json.loads(archive.read("config.json"))["config"]


def _open(file: Path) -> ResponseModel:
    with zipfile.ZipFile(file) as archive, ThreadPoolExecutor(1) as beside:
        stored = json.loads(archive.read("config.json"))
        config = stored["config"]
        # Only a class that is installed here is ever constructed, whatever the file names.
        chosen = model_class(config["settings"]["model"]["name"])
        if chosen.uses_words:
            # Indexing the dictionary takes as long as the rest, and the model finds it in a cache.
            beside.submit(sentencepiece_tokenizer, archive.read(f"assets/{DICTIONARY_FILE}"))
        if config["format_version"] == 1:
            model = chosen.from_config(config)
            load_version_1(model, file)
            return model
        if stored["registered_name"] != keras.saving.get_registered_name(chosen):
            raise KeyError(stored["registered_name"])
        return keras.saving.load_model(file, safe_mode=True)
