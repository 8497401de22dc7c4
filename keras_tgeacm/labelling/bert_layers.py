"""The forward pass of a KerasHub BERT, one layer at a time and faster on a CPU."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf


def embed_tokens(backbone: Any, ids: Any) -> Any:
    """Returns the input of BERT's first layer, `[batch, tokens, width]`."""
    tokens = backbone.token_embedding(ids)
    positions = backbone.position_embedding(tokens)
    segments = backbone.segment_embedding(tf.zeros_like(ids))
    return backbone.embeddings_layer_norm(tokens + positions + segments)


def apply_layer(
    layer: Any, hidden: Any, mask: Any, dropout: Callable[[Any], Any] = tf.identity
) -> Any:
    """Applies a `TransformerEncoder`, without attention dropout, as products of 2-D matrices.

    oneDNN fuses bias and GELU into those, but not into the layer's own batched products,
    which take almost twice as long on a CPU.
    """
    weights = {"/".join(weight.path.split("/")[-2:]): weight.value for weight in layer.weights}
    batch, tokens, width = tf.shape(hidden)[0], tf.shape(hidden)[1], hidden.shape[-1]
    head_size = width // layer.num_heads

    def dense(name: str, inputs: Any, columns: int = width) -> Any:
        kernel = tf.reshape(tf.cast(weights[f"{name}/kernel"], hidden.dtype), [columns, -1])
        bias = tf.reshape(tf.cast(weights[f"{name}/bias"], hidden.dtype), [-1])
        return tf.nn.bias_add(tf.reshape(inputs, [-1, columns]) @ kernel, bias)

    def heads(name: str) -> Any:
        split = tf.reshape(dense(name, hidden), [batch, tokens, layer.num_heads, head_size])
        return tf.transpose(split, [0, 2, 1, 3])

    def add_and_normalize(name: str, inputs: Any, update: Any) -> Any:
        total = tf.cast(inputs + dropout(tf.reshape(update, [batch, tokens, width])), tf.float32)
        mean, variance = tf.nn.moments(total, -1, keepdims=True)
        normal = (total - mean) * tf.math.rsqrt(variance + layer.layer_norm_epsilon)
        return tf.cast(normal * weights[f"{name}/gamma"] + weights[f"{name}/beta"], hidden.dtype)

    scores = tf.matmul(heads("query"), heads("key"), transpose_b=True) * head_size**-0.5
    attention = tf.nn.softmax(scores - 1e9 * tf.cast(~mask, hidden.dtype)[:, None, None, :])
    attended = dense("attention_output", tf.transpose(attention @ heads("value"), [0, 2, 1, 3]))
    hidden = add_and_normalize("self_attention_layer_norm", hidden, attended)

    inner = layer.activation(dense("feedforward_intermediate_dense", hidden))
    update = dense("feedforward_output_dense", inner, layer.intermediate_dim)
    return add_and_normalize("feedforward_layer_norm", hidden, update)


def mean_over_tokens(hidden: Any, mask: Any) -> Any:
    """Averages `[batch, tokens, width]` over the tokens that are not padding."""
    weights = tf.cast(mask, tf.float32)[..., None]
    total = tf.reduce_sum(tf.cast(hidden, tf.float32) * weights, axis=1)
    return total / tf.reduce_sum(weights, axis=1)
