"""Lets a decoder read the earlier turns of a conversation, and point at words to copy."""

from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.layers import groups
from keras_tgeacm.layers.block import IMPOSSIBLE, Block
from keras_tgeacm.layers.copying import Copying
from keras_tgeacm.layers.linear import Linear
from keras_tgeacm.layers.state import Shared
from keras_tgeacm.layers.word_embedding import WordEmbedding
from keras_tgeacm.text.codec import Prompt
from keras_tgeacm.text.vocabulary import END, PAD, UNKNOWN

_RARITIES = 22
"""One for each power of two of a word's rank, and one for unknown words."""
_FIRST_SENTINEL = 5.0


class PromptMemory(NamedTuple):
    """The tokens of a post, and then those of its context."""

    values: tf.Tensor
    """`[batch, tokens, units]`"""
    biases: tf.Tensor
    """`[batch, 2, tokens]`: how much each token is worth reading, and copying."""
    sources: tf.Tensor
    """`[batch, tokens]`: the ids to copy."""
    summary: tf.Tensor
    """`[batch, units]`"""


class PromptReader(Block):
    """Attention over the whole prompt, with a pointer and its sentinel (Merity et al. 2017).

    A token is described by its word, the word before it, its rarity, its turn and its speaker.
    Nothing recurs, so a long context costs about as much as a short post does in a GRU.
    """

    def __init__(
        self,
        word_units: int,
        state_units: int,
        decoder_units: int,
        units: int,
        turns: int,
        copies: bool,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.copies = units, copies
        self.word = Linear(word_units, 2 * units)
        self.rarity = WordEmbedding(_RARITIES, units)
        self.turn = WordEmbedding(turns + 1, units)
        self.speaker = WordEmbedding(2, units)
        self.post_state = Linear(state_units, units, use_bias=False)
        self.worth = Linear(units, 3, use_bias=False)
        self.queries = Linear(decoder_units + units, 2 * units, use_bias=False)
        self.hidden = Linear(decoder_units + 2 * units, decoder_units)
        # Zero at first, so that a warm-started model begins with its source's states.
        self.first_state = Linear(units, state_units, False, initializer="zeros")
        self.correction = Linear(decoder_units, decoder_units, False, initializer="zeros")
        if copies:
            self.sentinel = Linear(decoder_units, 1, initializer="zeros")

    def remember(
        self, prompt: Prompt, embedding: WordEmbedding, post_states: tf.Tensor
    ) -> PromptMemory:
        """Describes every token of `prompt`. `post_states` are the encoder's."""
        ids = tf.concat([prompt.post, prompt.context], axis=1)
        turns = tf.concat([tf.zeros_like(prompt.post), prompt.turns], axis=1)
        # A batch has far fewer distinct words and marks than tokens.
        words, places = tf.unique(tf.reshape(ids, [-1]))
        places = tf.reshape(places, tf.shape(ids))
        as_itself, as_previous = tf.split(self.word(embedding(words)), 2, axis=1)
        every_turn = tf.range(self.turn.table.shape[0])
        marks = self.turn(every_turn) + self.speaker(every_turn % 2)
        # The first token of a turn follows nothing, for which a row of zeros stands.
        follows = tf.equal(turns, _shifted(turns, -1))
        previous = tf.where(follows, _shifted(places, 0), tf.size(words))
        values = tf.tanh(
            tf.gather(as_itself + self.rarity(_rarities(words)), places)
            + tf.gather(tf.pad(as_previous, [[0, 1], [0, 0]]), previous)
            + tf.gather(marks, turns)
            + tf.pad(self.post_state(post_states), [[0, 0], [0, tf.shape(prompt.turns)[1]], [0, 0]])
        )
        worth = tf.transpose(tf.cast(self.worth(values), tf.float32), [0, 2, 1])
        is_real = tf.not_equal(ids, PAD)
        worth += tf.where(tf.stack([is_real, is_real, prompt.sources > END], 1), 0.0, IMPOSSIBLE)
        summary = tf.matmul(self.computed(tf.nn.softmax(worth[:, :1])), values)[:, 0]
        return PromptMemory(values, worth[:, 1:], prompt.sources, summary)

    def call(self, features: tf.Tensor, prompt: Shared) -> tf.Tensor | Copying:
        """Returns `[batch, time, decoder_units]` features, corrected by a `PromptMemory`."""
        values = tf.expand_dims(prompt.value.values, 1)
        memory = Shared(prompt.value._replace(values=None), prompt.rows).aligned()
        multiply = groups.multiply if prompt.rows is None else groups.Groups(prompt.rows).multiply
        rows, time = tf.unstack(tf.shape(features))[:2]
        summary = tf.tile(memory.summary[:, None], [1, time, 1])
        queries = self.queries(tf.concat([features, summary], axis=2))
        scores = multiply(tf.reshape(queries, [rows, 1, 2 * time, self.units]), values, True)
        tokens = tf.shape(values)[2]
        scores = tf.reshape(tf.cast(scores, tf.float32), [rows, time, 2, tokens]) * self.units**-0.5
        reading, pointing = tf.unstack(scores + memory.biases[:, None], 2, axis=2)
        read = multiply(tf.expand_dims(self.computed(tf.nn.softmax(reading)), 1), values, False)
        read = tf.reshape(read, [rows, time, self.units])
        hidden = tf.nn.relu(self.hidden(tf.concat([features, summary, read], axis=2)))
        features += self.correction(hidden)
        if not self.copies:
            return features
        sentinel = tf.cast(self.sentinel(hidden), tf.float32) + _FIRST_SENTINEL
        shares = tf.nn.softmax(tf.concat([sentinel, pointing], axis=2))
        sources = tf.tile(memory.sources[:, None], [1, time, 1])
        return Copying(features, shares[:, :, 0], shares[:, :, 1:], sources)


def _shifted(values: tf.Tensor, first: int) -> tf.Tensor:
    return tf.pad(values[:, :-1], [[0, 0], [1, 0]], constant_values=first)


def _rarities(words: tf.Tensor) -> tf.Tensor:
    """The bit length of each id, as ids are in order of frequency."""
    lengths = tf.reduce_sum(tf.cast(words[:, None] >= 2 ** tf.range(_RARITIES - 2), tf.int32), 1)
    return tf.where(tf.equal(words, UNKNOWN), _RARITIES - 1, lengths)
