"""A frozen backbone whose top layers, while they write a reply, are tuned and told its emotion."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.layers.block import Block
from keras_tgeacm.lm.adapters import Adapters
from keras_tgeacm.lm.architecture import Architecture
from keras_tgeacm.lm.attention import PromptCache, ReplyAttention, ReplyCache
from keras_tgeacm.lm.backbone import Backbone
from keras_tgeacm.lm.packing import Packing


class Frozen(NamedTuple):
    """All that training needs of a batch and never changes. The prompts' part is in float16."""

    cache: tf.Tensor
    """`[packed tokens, 2, tuned layers, key heads, head width]`: keys and values."""
    prompt_states: tf.Tensor
    """`[packed tokens, width]`: the top layer's normalized output."""
    reply_states: tf.Tensor
    """`[rows, time, width]`: the input of the lowest tuned layer."""


class TunedBackbone(Block):
    def __init__(self, architecture: Architecture, layers: int, rank: int, emotions: int) -> None:
        super().__init__()
        self.tuned_layers = range(-min(layers, architecture.layers), 0)
        self.frozen_layers = range(-architecture.layers, self.tuned_layers.start)
        self.backbone = Backbone(architecture)
        self.adapters = Adapters(architecture, len(self.tuned_layers), rank, emotions)

    def load(self, weights: Iterable[tuple[str, np.ndarray]]) -> None:
        self.backbone.load(weights)
        for update in self.adapters.updates:
            update.scale_to(self.backbone.tensor(update.name))

    def extend(
        self, words: tf.Tensor, emotion: tf.Tensor, attention: ReplyAttention
    ) -> tuple[tf.Tensor, ReplyCache, tf.Tensor]:
        """Reads `[rows, time, width]` embeddings.

        Returns their features, the longer past, and `[rows, prompt time]` summed attention.
        """
        hidden, passes = _flat(words), []
        emotion = _for_each_token(emotion, words)
        tuning = self.adapters.tuning(emotion)
        for layers, adapted in ((self.frozen_layers, None), (self.tuned_layers, tuning)):
            if layers:
                passes.append(self.backbone.run(hidden, attention, layers, adapted))
                hidden = passes[-1].hidden
        return (
            self._features(hidden, emotion, words),
            attention.grown([(each.keys, each.values) for each in passes]),
            tf.ensure_shape(tf.add_n([each.attention for each in passes]), [None, None]),
        )

    def freeze(self, ids: tf.Tensor, packing: Packing, words: tf.Tensor) -> Frozen:
        """The frozen part of teacher forcing, for prompts and their replies' embeddings."""
        hidden, prompts = self.backbone.read(ids, packing)
        if self.frozen_layers:
            done = self.backbone.run(_flat(words), _forced(prompts, words), self.frozen_layers)
            words = _shaped_like(done.hidden, words)
        cache = [tf.cast(part[self.tuned_layers.start :], tf.float16) for part in prompts[:2]]
        cache = packing.pack(tf.transpose(tf.stack(cache), [2, 4, 0, 1, 3, 5]))
        return Frozen(cache, tf.cast(self.backbone.normalize(hidden), tf.float16), words)

    def teach(self, frozen: Frozen, packing: Packing, emotion: tf.Tensor) -> tf.Tensor:
        """The rest of teacher forcing. Returns the features of each reply token."""
        cache = tf.cast(tf.transpose(packing.unpack(frozen.cache), [2, 3, 0, 4, 1, 5]), tf.float32)
        words = frozen.reply_states
        emotion = _for_each_token(emotion, words)
        attention = _forced(PromptCache(cache[0], cache[1], packing.real), words)
        hidden = self.backbone.run_unrolled(_flat(words), attention, self.adapters.tuning(emotion))
        return self._features(hidden, emotion, words)

    def _features(self, hidden: tf.Tensor, emotion: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        return _shaped_like(self.backbone.features(hidden) + self.adapters.shift(emotion), words)


def all_real(words: tf.Tensor) -> tf.Tensor:
    """A mask for `[rows, time, width]`. Padding at the end needs none: no real token sees it."""
    return tf.fill([tf.shape(words)[0], tf.shape(words)[1]], True)


def _forced(prompts: PromptCache, words: tf.Tensor) -> ReplyAttention:
    return ReplyAttention(prompts, tf.range(tf.shape(words)[0]), None, all_real(words))


def _for_each_token(emotion: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
    return tf.reshape(tf.tile(emotion, [1, tf.shape(words)[1]]), [-1, emotion.shape[1]])


def _flat(words: tf.Tensor) -> tf.Tensor:
    return tf.reshape(words, [-1, words.shape[2]])


def _shaped_like(flat: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
    return tf.reshape(flat, [tf.shape(words)[0], tf.shape(words)[1], words.shape[2]])
