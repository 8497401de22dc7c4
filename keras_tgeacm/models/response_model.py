"""The Keras model that every kind of chat model is."""

import functools
import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingSettings
from keras_tgeacm.decoding import requests
from keras_tgeacm.decoding.answers import Outputs
from keras_tgeacm.decoding.blocklist import blocked_pattern
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.export_format import Columns
from keras_tgeacm.decoding.generator import Generator
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.decoding.source import ReplySource, conversation_graph, no_text
from keras_tgeacm.errors import UserError
from keras_tgeacm.internals import skip_symbolic_build
from keras_tgeacm.layers.block import blank_weights, precision
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.learning import Learning
from keras_tgeacm.models.live_graphs import LiveGraphs
from keras_tgeacm.models.saving import write_export, write_keras_file
from keras_tgeacm.optimization import steps
from keras_tgeacm.optimization.rate_schedule import RateSchedule
from keras_tgeacm.optimization.tally import Tally
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.tokenizer import as_tensor


class ResponseModel(keras.Model, Responder, Decodable, Learning):
    """Joins the parts of a model to Keras's interface.

    A subclass supplies the methods of `Learning`, and either those of `Decodable` or a `source` of
    its own. One that does not use words also sets `text`, if it needs a codec.
    """

    takes_emotion = True
    takes_listeners = True
    text: Any
    """A `TextCodec`: a `TextPipeline` if the model uses words."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(autocast=False)
        self.blueprint = blueprint
        self.settings = blueprint.settings
        self.default_options = blueprint.settings.decoding
        self.context_turns = blueprint.settings.text.context_turns
        self.corpus_fingerprint = blueprint.corpus_fingerprint
        # Keras would wrap plain lists in its own tracking kind.
        self.__dict__.update(
            emotions=blueprint.emotions, emotion_frequencies=blueprint.emotion_frequencies
        )
        if self.uses_words:
            self.text = TextPipeline(blueprint.vocabulary, blueprint.settings.text)
        self.source: ReplySource = Generator(self)
        self.graphs = LiveGraphs(self)
        self.tally = Tally()
        self.built = True
        skip_symbolic_build(self)

    # Replies

    def run(self, signature: str, inputs: Columns) -> Outputs:
        self.refresh()
        return self.graphs.run(signature, inputs)

    def call(self, posts: tf.Tensor) -> dict[str, tf.Tensor]:
        """Turns raw posts into the outputs of the `serving_default` signature."""
        posts = tf.reshape(posts, [-1])
        return conversation_graph(self, posts, no_text(posts), no_text(posts))

    def predict(self, x: Any, *arguments: Any, **options: Any) -> Any:
        self.refresh()
        if not tf.is_tensor(x) and not isinstance(x, tf.data.Dataset):
            x = as_tensor(requests.texts(np.ravel(x) if hasattr(x, "shape") else x, "post"))
        return super().predict(x, *arguments, **options)

    def emotion_views(self, posts: Sequence[str], responses: Sequence[str]) -> Outputs:
        """`emotion_vectors` of raw pairs. A diagnostic: some of them have seen the reply."""
        return self.graphs.emotion_views(posts, responses) if self.uses_words else {}

    @functools.cached_property
    def blocked_pattern(self) -> str:  # type: ignore[override]
        return blocked_pattern(self.settings.decoding)

    # Training

    def compile(self, optimizer: Any = None, **options: Any) -> None:
        """With no optimizer, uses the preset's, and `fit` then follows the preset's schedule."""
        if options.get("jit_compile", "auto") == "auto":
            options["jit_compile"] = False  # XLA would compile again for every sequence length.
        self.follows_schedule = optimizer is None
        with self.distribute_strategy.scope():
            super().compile(optimizer or steps.preset_optimizer(self.settings.training), **options)

    def build_optimizer(self) -> None:
        if not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.trainable_variables)

    def make_train_function(self, force: bool = False) -> None:
        self.build_optimizer()
        super().make_train_function(force)

    def fit(self, *data: Any, callbacks: Sequence[Any] | None = None, **options: Any) -> Any:
        callbacks = list(callbacks or ())
        schedule = RateSchedule(self.settings.training)
        if self.follows_schedule and not any(isinstance(c, RateSchedule) for c in callbacks):
            callbacks.insert(0, schedule)
        try:
            return super().fit(*data, callbacks=callbacks, **{"shuffle": False, **options})
        finally:
            schedule.restore()

    train_step = steps.train_step
    test_step = steps.test_step

    @property
    def metrics(self) -> list[keras.metrics.Metric]:
        return [self.tally]

    @property
    def metrics_names(self) -> list[str]:
        return self.tally.log_names

    # Saving

    def get_config(self) -> dict[str, Any]:
        return self.blueprint.to_json()

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        with blank_weights():
            return cls(Blueprint.from_json(config, cls.settings_class))

    def get_compile_config(self) -> dict[str, Any]:
        if not self.compiled:
            return {}
        return {**super().get_compile_config(), "follows_schedule": self.follows_schedule}

    def compile_from_config(self, config: dict[str, Any]) -> None:
        options = keras.saving.deserialize_keras_object(config)
        follows_schedule = options.pop("follows_schedule")
        self.compile(**options)
        self.follows_schedule = follows_schedule
        self.build_optimizer()

    def save(
        self,
        filepath: str | os.PathLike[str],
        overwrite: bool = True,
        include_optimizer: bool = True,
    ) -> None:
        """Writes a `.keras` file atomically. Without the optimizer it is a third of the size."""
        if not overwrite and Path(filepath).exists():
            raise FileExistsError(filepath)
        write_keras_file(self, filepath, include_optimizer)

    def save_assets(self, folder: str) -> None:
        if self.uses_words:
            self.text.save_assets(folder)

    def load_assets(self, folder: str) -> None:
        if self.uses_words:
            self.text.load_assets(folder)

    def export(
        self,
        filepath: str | os.PathLike[str],
        format: str = "tf_saved_model",
        verbose: bool | None = None,
    ) -> None:
        """Writes a SavedModel from raw text to text, which runs without this package."""
        if format != "tf_saved_model":
            raise UserError(f"cannot export as {format!r}: only tf_saved_model holds the text ops")
        write_export(self, filepath)
        if verbose:
            print(f"Exported to {filepath}")

    def with_decoding(self, decoding: DecodingSettings) -> Self:
        """Returns a float32 copy on the CPU, whose default decoding is `decoding`."""
        self.refresh()
        settings = self.settings.model_copy(update={"decoding": decoding})
        with tf.device("CPU"), precision("float32"), blank_weights():
            copy = type(self)(replace(self.blueprint, settings=settings))
            copy.set_weights(self.get_weights())
            with tempfile.TemporaryDirectory() as assets:
                self.save_assets(assets)
                copy.load_assets(assets)
        copy.compile()
        return copy
