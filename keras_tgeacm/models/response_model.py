"""The contract of every model, and all that is not particular to a paper."""

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions, DecodingSettings
from keras_tgeacm.config.settings import ModelSettings
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.decoding.blocklist import blocked_pattern
from keras_tgeacm.decoding.contract import EmotionChoice
from keras_tgeacm.decoding.responder import Outputs, Responder
from keras_tgeacm.layers.block import blank_weights, precision
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.output_layer import OutputLayer
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.live_graphs import LiveGraphs
from keras_tgeacm.models.saving import write_export, write_keras_file
from keras_tgeacm.optimization.summed_loss_model import SummedLossModel
from keras_tgeacm.optimization.terms import Term
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.vocabulary import PAD, START

DICTIONARY_FILE = "segmenter.model"


class ResponseModel(SummedLossModel, Responder):
    """A model sets `output_layer`, and supplies `loss_terms` and the five methods below.

    States are any nests of tensors with one row for each row of the batch. `post` and `reply`
    are `[batch, time]` ids padded on the right; `emotion` is `[batch, emotions]`.
    """

    settings_class: ClassVar[type[ModelSettings]] = ModelSettings
    takes_emotion = True
    output_layer: OutputLayer

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.settings.training)
        self.blueprint = blueprint
        self.settings = blueprint.settings
        self.default_options = blueprint.settings.decoding
        self.corpus_fingerprint = blueprint.corpus_fingerprint
        self.text = TextPipeline(blueprint.vocabulary, blueprint.settings.text.max_length)
        self.graphs = LiveGraphs(self)
        # Dividing by the batch's own tokens would overweight the batches of short replies.
        self.per_token = 1 / blueprint.mean_reply_length
        # Keras would wrap plain lists in its own tracking kind.
        self.__dict__.update(
            emotions=blueprint.emotions, emotion_frequencies=blueprint.emotion_frequencies
        )

    def choose_emotion(self, post: tf.Tensor) -> EmotionChoice:
        """Perceives the post's emotion and picks the reply's, from the post alone."""
        raise NotImplementedError

    def encode(self, post: tf.Tensor, noise: Noise) -> Any:
        """All work on the post that does not depend on the reply's emotion."""
        raise NotImplementedError

    def start(self, encoded: Any, emotion: tf.Tensor, noise: Noise) -> Any:
        """The decoder's state before the first word."""
        raise NotImplementedError

    def embed(self, words: tf.Tensor) -> tf.Tensor:
        """Ids of any shape to the vectors that `step` reads."""
        raise NotImplementedError

    def step(self, word: tf.Tensor, state: Any) -> tuple[tf.Tensor, Any, tf.Tensor]:
        """The features for `output_layer`, the next state, and `[batch, post time]` attention."""
        raise NotImplementedError

    # A model may also replace any of the next eight.

    def teach(self, words: tf.Tensor, state: Any, noise: Noise) -> tf.Tensor:
        """The features of every step, from the vectors of the true previous words."""
        return self.unroll(words, state)[0]

    def estimate_nll(
        self, post: tf.Tensor, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """`[batch]`: the negative log-likelihood of whole replies, or an upper bound on it."""
        return self.nll_from_post(post, reply, emotion, noise)

    @classmethod
    def study(cls, blueprint: Blueprint, examples: Examples) -> dict[str, Any]:
        """JSON facts about the training data that the constructor needs, as `blueprint.facts`."""
        return {}

    def initialize(self, examples: Examples) -> None:
        """Sets the starting weights of a new model."""
        self.output_layer.start_from_frequencies(self.text.vocabulary.frequencies)

    def prepare_training(self, corpus: Corpus) -> None:
        """Gets what only training needs and the saved model leaves out, such as a reward."""

    def after_warm_start(self, taken: Sequence[str]) -> None:
        """Derives further weights from the named ones, which another model supplied."""

    def emotion_vectors(self, post: tf.Tensor, reply: tf.Tensor) -> dict[str, tf.Tensor]:
        """Named `[batch, emotions]` predictions of the reply's emotion, for the PCA picture."""
        return {}

    def word_tables(self) -> dict[str, dict[str, dict[str, float]]]:
        """Learned values worth showing in a report, by title, word and column."""
        return {}

    # The rest is shared.

    def unroll(
        self, words: tf.Tensor, state: Any, watch: Callable[[Any], tf.Tensor] | None = None
    ) -> list[tf.Tensor]:
        """Calls `step` along `[batch, time, units]`. Gives all features and `watch(state)`."""
        steps = tf.shape(words)[1]
        inputs = tf.TensorArray(words.dtype, steps).unstack(tf.transpose(words, [1, 0, 2]))

        def advance(time: tf.Tensor, state: Any, records: list[tf.TensorArray]) -> Any:
            features, following, _ = self.step(inputs.read(time), state)
            tf.nest.map_structure(lambda new, old: new.set_shape(old.shape), following, state)
            seen = [features, watch(following)] if watch else [features]
            return (
                time + 1,
                following,
                [r.write(time, x) for r, x in zip(records, seen, strict=True)],
            )

        records = [tf.TensorArray(words.dtype, steps) for _ in range(2 if watch else 1)]
        records = tf.while_loop(lambda time, *_: time < steps, advance, (0, state, records))[2]
        return [tf.transpose(record.stack(), [1, 0, 2]) for record in records]

    def previous_words(self, reply: tf.Tensor) -> tf.Tensor:
        """The vectors that teacher forcing reads to predict `reply`."""
        return self.embed(tf.pad(reply[:, :-1], [[0, 0], [1, 0]], constant_values=START))

    def token_nll(self, features: tf.Tensor, reply: tf.Tensor, score: Any = None) -> tf.Tensor:
        """`[batch, time]`, zero at padding, which never reaches the output layer (or `score`)."""
        places = tf.cast(tf.where(tf.not_equal(reply, PAD)), tf.int32)
        score = self.output_layer if score is None else score
        scores = score(tf.gather_nd(features, places), tf.gather_nd(reply, places))
        return tf.scatter_nd(places, -scores, tf.shape(reply))

    def forced_nll(self, state: Any, reply: tf.Tensor, noise: Noise) -> tf.Tensor:
        """`[batch, time]`: the cost of each token of `reply`, decoded from `state`."""
        return self.token_nll(self.teach(self.previous_words(reply), state, noise), reply)

    def nll_from_post(
        self, post: tf.Tensor, reply: tf.Tensor, emotion: tf.Tensor, noise: Noise
    ) -> tf.Tensor:
        """`[batch]`: the cost of `reply` along the path that generation takes."""
        state = self.start(self.encode(post, noise), emotion, noise)
        return tf.reduce_sum(self.forced_nll(state, reply, noise), axis=1)

    def token_term(self, costs: tf.Tensor, reply: tf.Tensor, weight: float | None = 1.0) -> Term:
        """`[batch, time]` costs as a term that is averaged over the tokens of replies."""
        tokens = tf.math.count_nonzero(reply, axis=1, dtype=tf.float32)
        return Term(tf.reduce_sum(costs, axis=1), tokens, weight and weight * self.per_token)

    def call(self, posts: tf.Tensor) -> dict[str, tf.Tensor]:
        """Raw posts to the outputs of the `serving_default` signature, as `predict` gives them."""
        return self.graphs.default(posts)

    def run_reply(self, *batch: list[str], options: DecodingOptions) -> Outputs:
        return self.graphs.reply(*batch, options=options)

    def run_score(self, responses: list[str], posts: list[str], emotions: list[str]) -> Outputs:
        return self.graphs.score(posts, responses, emotions)

    def emotion_views(self, posts: list[str], responses: list[str]) -> dict[str, np.ndarray]:
        """`emotion_vectors` of raw pairs. A diagnostic: some of them have seen the reply."""
        return self.graphs.emotion_views(posts, responses)

    @functools.cached_property
    def blocked_pattern(self) -> str:
        return blocked_pattern(self.settings.decoding)

    def get_config(self) -> dict[str, Any]:
        return self.blueprint.to_json()

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(Blueprint.from_json(config, cls.settings_class))

    def with_decoding(self, decoding: DecodingSettings) -> Self:
        """A float32 copy on the CPU, whose default decoding is `decoding`."""
        settings = self.settings.model_copy(update={"decoding": decoding})
        with tf.device("CPU"), precision("float32"), blank_weights():
            copy = type(self)(replace(self.blueprint, settings=settings))
            copy.set_weights(self.get_weights())
        copy.text.dictionary = self.text.dictionary
        copy.compile()
        return copy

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
        Path(folder, DICTIONARY_FILE).write_bytes(self.text.tokenizer.dictionary)

    def load_assets(self, folder: str) -> None:
        self.text.dictionary = Path(folder, DICTIONARY_FILE).read_bytes()

    def export(self, filepath: str | os.PathLike[str]) -> None:
        """Writes a SavedModel from raw text to text, which runs without this package."""
        write_export(self, filepath)
