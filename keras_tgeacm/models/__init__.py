"""The models. Importing this package lets `keras.models.load_model` open their files."""

from keras_tgeacm.models.registry import announce_to_keras

announce_to_keras()
