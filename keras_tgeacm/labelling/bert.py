"""The article's classifier: a pretrained BERT, fine-tuned whole or in its top layers."""

import functools
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.bert_layers import apply_layer, embed_tokens, mean_over_tokens
from keras_tgeacm.labelling.network import EmotionNetwork
from keras_tgeacm.labelling.settings import BertSettings

try:
    from keras_hub.models import BertBackbone, BertTokenizer
except ImportError as error:
    raise UserError(
        f"the BERT classifier needs keras-hub: install keras-tgeacm with its bert extra ({error})"
    ) from error

_SHAPE = (
    "vocabulary_size",
    "num_layers",
    "num_heads",
    "hidden_dim",
    "intermediate_dim",
    "max_sequence_length",
    "num_segments",
)


class Bert(EmotionNetwork):
    """BERT, the mean of its last layer over the real tokens, and one dense layer."""

    prediction_batch_size = 64

    def __init__(
        self,
        settings: BertSettings,
        classes: int,
        vocabulary: list[str],
        shape: dict[str, int],
        backbone: BertBackbone | None = None,
    ) -> None:
        super().__init__(learned={"vocabulary": vocabulary, "shape": shape})
        self.max_tokens = min(settings.max_tokens, shape["max_sequence_length"])
        self.frozen_layers = max(0, shape["num_layers"] - (settings.top_layers or 10**6))
        # bert-base-chinese declares itself cased, but its vocabulary has no capitals.
        self.tokenizer = BertTokenizer(vocabulary, lowercase=settings.lowercase)
        self.backbone = backbone or BertBackbone(
            **shape, dropout=settings.dropout, dtype=settings.precision
        )
        self.trains_embeddings = settings.top_layers is None
        trained = self.backbone.transformer_layers[self.frozen_layers :]
        for layer in self.backbone.layers:
            layer.trainable = self.trains_embeddings or layer in trained
        self.backbone.pooled_dense.trainable = False
        self.dropout = keras.layers.Dropout(settings.dropout, dtype=settings.precision)
        self.head = keras.layers.Dense(classes, kernel_initializer="zeros")
        self.head.build((None, shape["hidden_dim"]))
        self.built = True

    @classmethod
    def untrained(cls, settings: BertSettings, classes: int, texts: Sequence[str]) -> Bert:
        try:
            vocabulary = BertTokenizer.from_preset(settings.backbone).get_vocabulary()
            backbone = BertBackbone.from_preset(
                settings.backbone, dropout=settings.dropout, dtype=settings.precision
            )
        except (ValueError, OSError) as error:
            raise UserError(f"cannot load the BERT {settings.backbone!r}: {error}") from error
        shape = {name: getattr(backbone, name) for name in _SHAPE}
        return cls(settings, classes, list(vocabulary), shape, backbone)

    def features(self, texts: Any) -> tuple[Any, Any]:
        """Returns the frozen layers' output (token ids, if none is frozen) and the tokens' mask."""
        pieces = self.tokenizer(texts)
        column = tf.ones([tf.shape(texts)[0], 1], tf.int32)
        start, end = column * self.tokenizer.cls_token_id, column * self.tokenizer.sep_token_id
        ids = tf.concat([start, pieces[:, : self.max_tokens - 2], end], axis=1)
        hidden, mask = ids.to_tensor(), tf.sequence_mask(ids.row_lengths())
        if not self.trains_embeddings:
            hidden = embed_tokens(self.backbone, hidden)
            for layer in self.backbone.transformer_layers[: self.frozen_layers]:
                hidden = apply_layer(layer, hidden, mask)
        return hidden, mask

    def call(self, features: tuple[Any, Any], training: bool = False) -> Any:
        hidden, mask = features
        dropout = functools.partial(self.dropout, training=training)
        if self.trains_embeddings:
            hidden = dropout(embed_tokens(self.backbone, hidden))
        for layer in self.backbone.transformer_layers[self.frozen_layers :]:
            hidden = apply_layer(layer, hidden, mask, dropout)
        return self.head(mean_over_tokens(hidden, mask))[:, None]

    def token_vectors(self) -> tuple[list[str], np.ndarray]:
        return self.learned["vocabulary"], self.backbone.token_embedding.embeddings.numpy()
