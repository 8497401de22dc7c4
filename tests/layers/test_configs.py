"""Every layer can be named, rebuilt from its config, and used in a Keras model of one's own."""

import importlib
import inspect
import json
import pkgutil

import keras
import numpy as np
import pytest

import keras_tgeacm.layers
from keras_tgeacm.layers.adaptive_softmax import AdaptiveSoftmax
from keras_tgeacm.layers.block import Block
from keras_tgeacm.layers.self_attention_encoder import SelfAttentionEncoder

LAYERS = [
    member
    for module in pkgutil.iter_modules(keras_tgeacm.layers.__path__, "keras_tgeacm.layers.")
    for member in vars(importlib.import_module(module.name)).values()
    if inspect.isclass(member) and issubclass(member, Block) and member.__module__ == module.name
    if member is not Block
]
NOT_SIZES = {
    "frequencies": [0.25, 0.75],
    "importance": "local",
    "word_lists": [[1], [2, 3]],
    "network": {"inputs": 4, "units": 4, "layers": 1, "frequencies": [0.5, 0.5]},
    "end": 9,
}


@pytest.mark.parametrize("kind", LAYERS, ids=lambda kind: kind.__name__)
def test_a_layer_is_rebuilt_from_its_config(kind):
    given = NOT_SIZES | {"generic": AdaptiveSoftmax(4, 4)}
    parameters = inspect.signature(kind.__init__).parameters
    needed = [name for name, each in parameters.items() if each.default is each.empty][1:-1]
    layer = kind(**{name: given.get(name, 4) for name in needed}, name="mine")
    stored = json.dumps(keras.saving.serialize_keras_object(layer))
    again = keras.saving.deserialize_keras_object(json.loads(stored))
    assert type(again) is kind and again.name == "mine"
    assert [w.shape for w in again.weights] == [w.shape for w in layer.weights]


def test_a_layer_in_a_functional_model_is_saved_and_reloaded(tmp_path):
    words, real = keras.Input((None, 3)), keras.Input((None,), dtype="bool")
    model = keras.Model([words, real], SelfAttentionEncoder(3, 4, 1)(words, real))
    model.save(tmp_path / "own.keras")
    inputs = [np.random.default_rng(0).normal(size=(2, 5, 3)), np.ones((2, 5), bool)]
    np.testing.assert_array_equal(
        keras.models.load_model(tmp_path / "own.keras")(inputs), model(inputs)
    )
