"""What training needs from a model."""

from collections.abc import Sequence
from typing import Any, ClassVar

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.config.settings import ModelSettings
from keras_tgeacm.corpus.batching import Batch, word_batches
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term
from keras_tgeacm.models.blueprint import Blueprint


class Learning:
    """A model supplies `loss_terms`, and may replace any other member."""

    settings_class: ClassVar[type[ModelSettings]] = ModelSettings
    uses_words: ClassVar[bool] = True
    """Whether a vocabulary is counted for it. If not, it supplies `batches` and `initialize`."""
    batch_class: ClassVar[Any] = Batch
    """A named tuple of the fields that `batches` gives, among them `weight` and `seed`."""

    blueprint: Blueprint
    text: Any
    output_layer: Any

    def loss_terms(self, batch: Any, noise: Noise) -> dict[str, Term]:
        """Returns the named losses and measures. `noise.training` is false in validation."""
        raise NotImplementedError

    def token_term(self, costs: tf.Tensor, reply: tf.Tensor, weight: float | None = 1.0) -> Term:
        """Turns `[batch, time]` costs into a term that is averaged over the tokens of replies."""
        tokens = tf.reduce_sum(tf.cast(tf.not_equal(reply, self.text.pad), tf.float32), axis=1)
        return Term(tf.reduce_sum(costs, axis=1), tokens, weight and weight * self.per_token)

    @property
    def per_token(self) -> float:
        """One over the corpus's mean reply length. A batch's own would favour short replies."""
        return 1 / self.blueprint.mean_reply_length

    def batches(self, corpus: Corpus, split: str) -> Any:
        """Returns a split's `Batches`, or anything with their length and public members."""
        examples = corpus.examples(split, self.blueprint.emotions, self.text, known_only=False)
        return word_batches(examples, self.text, self.blueprint.settings.training, split == "train")

    @classmethod
    def study(cls, blueprint: Blueprint, examples: Examples) -> dict[str, Any]:
        """Returns JSON facts about the training data, for the constructor's `blueprint.facts`.

        The given blueprint has the facts of the model that training starts from, if any.
        """
        return {}

    def initialize(self, examples: Examples) -> None:
        """Sets the starting weights of a new model."""
        self.output_layer.start_from_frequencies(self.blueprint.vocabulary.frequencies)

    def prepare_training(self, corpus: Corpus) -> None:
        """Gets what a checkpoint leaves out, such as a reward, for a new or a resumed run."""

    def is_checkpointed(self, weight: keras.Variable) -> bool:
        """False for a weight that `prepare_training` can set again."""
        return True

    def inherited(self, name: str, value: np.ndarray, source: Any) -> np.ndarray | None:
        """The `value` of a weight in the `source` of a warm start, as this model numbers things.

        None if it means nothing here.
        """
        return value

    def after_warm_start(self, taken: Sequence[str]) -> None:
        """Derives further weights from the named ones, which another model supplied."""

    def refresh(self) -> None:
        """Updates what is derived from the weights, such as an index, before a reply or a save."""

    def emotion_vectors(self, post: tf.Tensor, reply: tf.Tensor) -> dict[str, tf.Tensor]:
        """Returns named `[batch, emotions]` predictions of the reply's emotion, for a picture."""
        return {}

    def word_tables(self) -> dict[str, dict[str, dict[str, float]]]:
        """Returns learned values worth showing in a report, by title, word and column."""
        return {}
