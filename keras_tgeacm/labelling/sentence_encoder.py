"""A pretrained multilingual sentence encoder (Reimers and Gurevych 2020)."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.bert_layers import apply_layer, embed_tokens, mean_over_tokens
from keras_tgeacm.layers.block import seeded_weights
from keras_tgeacm.text.batches import batches_by_length

try:
    from huggingface_hub import hf_hub_download
    from keras_hub.models import BertBackbone
    from tokenizers import Tokenizer
except ImportError as error:
    raise UserError(
        f"the sentence encoder needs the lm extra: pip install '.[lm]' ({error})"
    ) from error

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_CHARACTERS = 2048

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MAX_TOKENS = 128
_BATCH_SIZE = 32


class SentenceEncoder:
    """Maps texts of any of 50 languages to vectors that are close when the meanings are."""

    name = MODEL

    def __init__(self) -> None:
        folder = _download()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)
        with seeded_weights(0):
            self.backbone = BertBackbone.from_preset(str(folder))
        signature = [tf.TensorSpec([None, None], tf.int32), tf.TensorSpec([None], tf.int32)]
        self._forward = tf.function(self._layer_means, input_signature=signature, autograph=False)

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """Returns unit vectors `[texts, width]`, so that a dot product is a cosine."""
        vectors = self.layer_means(texts, [self.backbone.num_layers])[:, 0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def layer_means(self, texts: Iterable[str], layers: list[int]) -> np.ndarray:
        """Returns each text's mean state after each of `layers`; layer 0 is the embeddings."""
        # Half a surrogate pair, which JSON allows, is dropped.
        valid = (text[:MAX_CHARACTERS].encode(errors="ignore").decode() for text in texts)
        ids = [self.tokenizer.encode(text).ids for text in valid]
        means = np.zeros((len(ids), len(layers), self.backbone.hidden_dim), np.float32)
        for rows in batches_by_length([len(row) for row in ids], _BATCH_SIZE):
            lengths = np.array([len(ids[row]) for row in rows], np.int32)
            padded = np.array([np.resize(ids[row], lengths.max()) for row in rows], np.int32)
            means[rows] = self._forward(padded, lengths).numpy()[:, layers]
        return means

    def _layer_means(self, ids: Any, lengths: Any) -> Any:
        mask = tf.sequence_mask(lengths)
        states = [embed_tokens(self.backbone, ids)]
        for layer in self.backbone.transformer_layers:
            states.append(apply_layer(layer, states[-1], mask))
        return tf.stack([mean_over_tokens(hidden, mask) for hidden in states], axis=1)


def _download() -> Path:
    """Returns the model's folder in the Hugging Face cache, which the first call fills."""
    try:
        files = [hf_hub_download(MODEL, file) for file in _FILES]
    except Exception as error:  # The hub lets its HTTP client's own errors through.
        raise UserError(
            f"cannot download the sentence encoder {MODEL} (480 MB) from huggingface.co "
            f"({type(error).__name__}). Check the connection and the free disk space, or set "
            "HF_ENDPOINT to a mirror."
        ) from error
    return Path(files[0]).parent
