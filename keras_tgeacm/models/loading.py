"""Opens a run folder, a `.keras` file or an export."""

import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras

from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.layers.block import blank_weights
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.models.response_model import DICTIONARY_FILE, ResponseModel
from keras_tgeacm.models.signatures import ExportedModel
from keras_tgeacm.runtime import configure_devices
from keras_tgeacm.text.tokenizer import sentencepiece_tokenizer

MODEL_FILE = "model.keras"
GRAPH_FILE = "saved_model.pb"


def load_model(path: str | os.PathLike[str]) -> Responder:
    """A `ResponseModel`, or for an export an object that only replies and scores."""
    configure_devices()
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
    configure_devices()
    path = Path(path)
    file = path / MODEL_FILE if path.is_dir() else path
    if not file.is_file():
        raise UserError(
            f"{path} holds no {MODEL_FILE}" if path.is_dir() else f"{path}: no such model"
        )
    try:
        with zipfile.ZipFile(file) as archive:
            config = json.loads(archive.read("config.json"))
            dictionary = archive.read(f"assets/{DICTIONARY_FILE}")
        chosen = model_class(config["config"]["settings"]["model"]["name"])
        # Only a class that is installed here is ever constructed, whatever the file names.
        if config["registered_name"] != keras.saving.get_registered_name(chosen):
            raise KeyError(config["registered_name"])
        # Indexing the dictionary takes as long as the rest, and the model finds it in a cache.
        with ThreadPoolExecutor(1) as beside, blank_weights():
            beside.submit(sentencepiece_tokenizer, dictionary)
            model = keras.saving.load_model(file, safe_mode=True)
    except UserError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"{file} is damaged, or is not a keras-tgeacm model ({cause})") from error
    if not model.compiled:
        model.compile()
    return model
