"""Requests that TF Serving runs on a new version before it sends it any traffic."""

from pathlib import Path

import tensorflow as tf
from google.protobuf.message import DecodeError
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.models.loading import GRAPH_FILE

WARMUP_FILE = Path("assets.extra", "tf_serving_warmup_requests")

_TEXTS = {
    "post": ["今天终于放假了", "i lost my keys again"],
    "context": ["", "hello\nhow are you?"],
    "response": ["太好了", "oh no"],
    "emotion": ["", ""],
}


def signature_inputs(export: Path) -> dict[str, dict[str, tf.DType]]:
    """Returns the inputs of each signature, or nothing if `export` is not a SavedModel."""
    try:
        graphs = SavedModel.FromString((export / GRAPH_FILE).read_bytes()).meta_graphs
    except FileNotFoundError, NotADirectoryError, DecodeError:
        return {}
    return {
        name: {key: tf.as_dtype(tensor.dtype) for key, tensor in signature.inputs.items()}
        for graph in graphs
        for name, signature in graph.signature_def.items()
    }


def write_warmup(export: Path, options: DecodingOptions) -> None:
    """Writes one request for each signature, since the server optimises each on its first call.

    Signatures without inputs are left out: a server that batches refuses such a request, and a
    failed warm-up keeps the version from loading.
    """
    columns = _TEXTS | {name: [value] * len(_TEXTS["post"]) for name, value in options}
    off = [0] * len(_TEXTS["post"])  # For an option that only older exports have.
    path = export / WARMUP_FILE
    path.parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as records:
        for signature, inputs in sorted(signature_inputs(export).items()):
            log = PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = signature
            for name, dtype in inputs.items():
                request.inputs[name].CopyFrom(tf.make_tensor_proto(columns.get(name, off), dtype))
            if inputs:
                records.write(log.SerializeToString())
