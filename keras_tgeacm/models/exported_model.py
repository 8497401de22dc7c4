"""An export, as Python sees it."""

import json
from pathlib import Path

import tensorflow as tf
import tensorflow_text  # noqa: F401  It registers the ops that an export uses.

from keras_tgeacm.decoding.answers import Outputs
from keras_tgeacm.decoding.export_format import Columns
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.lanes import unoptimized
from keras_tgeacm.text.tokenizer import as_tensor


class ExportedModel(Responder):
    def __init__(self, folder: Path) -> None:
        self.loaded = tf.saved_model.load(str(folder))
        self.signatures = self.loaded.signatures
        self.adopt(json.loads(self.run("describe", {"post": [""]})["description"][0]))

    def run(self, signature: str, inputs: Columns) -> Outputs:
        graph = self.signatures[signature]
        tensors = {
            name: as_tensor(inputs[name])
            if spec.dtype == tf.string
            else tf.constant(inputs[name], spec.dtype)
            for name, spec in graph.structured_input_signature[1].items()
        }
        try:
            with unoptimized():
                outputs = graph(**tensors)
        except tf.errors.InvalidArgumentError as error:
            raise UserError(f"the export refused the request: {error.message[-300:]}") from error
        return {name: value.numpy() for name, value in outputs.items()}
