"""What turns text into a model's ids and back, inside the graph."""

from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.text.normalization import MAX_TEXT_BYTES

MAX_CONTEXT_BYTES = 65_536


class Prompt(NamedTuple):
    """A conversation as `[batch, time]` ids, padded on the right."""

    post: tf.Tensor
    """At least one token a row. A codec with a chat template puts the whole prompt here."""
    context: tf.Tensor
    """The tokens of the turns before the post, oldest first. It may have no columns."""
    turns: tf.Tensor
    """How many turns before the post each of those was said."""
    sources: tf.Tensor
    """`post` and then `context`, with ids past the vocabulary's for unknown words."""


class Prompts(NamedTuple):
    ids: Prompt
    words: tf.Tensor
    """The text of each token of `ids.sources`, or "" for padding."""
    cut: tf.Tensor
    """`[batch]`: whether the post lost its start."""


class Replies(NamedTuple):
    ids: tf.Tensor
    """`[batch, time]`, whole and with the end token. Unknown words are as in `Prompt.sources`."""
    words: tf.Tensor


class Copyable(NamedTuple):
    """The ids that each row may copy, and their text."""

    ids: tf.Tensor
    words: tf.Tensor


class TextCodec:
    """A subclass sets these attributes and supplies the three methods that are left open."""

    pad: int
    start: int
    """What the decoder reads before the first word."""
    end: int
    surfaces: tf.Tensor
    """What each token adds to a text. Special tokens add nothing."""
    is_emoticon: tf.Tensor

    @property
    def resources(self) -> list[Any]:
        """The tables and tokenizers that an export must carry."""
        return []

    def read_prompts(self, posts: tf.Tensor, contexts: tf.Tensor) -> Prompts:
        """Reads `[batch]` posts, and contexts with a turn a line. The oldest tokens are cut."""
        raise NotImplementedError

    def read_replies(self, responses: tf.Tensor) -> Replies:
        raise NotImplementedError

    def finish(self, spelled: tf.Tensor) -> tf.Tensor:
        """Turns `[batch]` joined surfaces into texts as a person writes them."""
        raise NotImplementedError

    def known(self, ids: tf.Tensor) -> tf.Tensor:
        """Replaces the ids of unknown words, which only copying tells apart, with one token."""
        return ids

    def surfaces_of(self, ids: tf.Tensor, copyable: Copyable | None = None) -> tf.Tensor:
        """`[batch, time]` ids to what each adds to a text."""
        known = self.known(ids)
        surfaces = tf.gather(self.surfaces, known)
        if copyable is None:
            return surfaces
        copies = tf.where(tf.not_equal(known, ids))
        rows, wanted = copies[:, 0], tf.gather_nd(ids, copies)
        matches = tf.equal(tf.gather(copyable.ids, rows), wanted[:, None])
        places = tf.stack([rows, tf.argmax(tf.cast(matches, tf.float32), axis=1)], axis=1)
        words = " " + tf.gather_nd(copyable.words, places)
        return tf.tensor_scatter_nd_update(surfaces, copies, words)

    def spell(self, ids: tf.Tensor, copyable: Copyable | None = None) -> tf.Tensor:
        """`[batch, time]` ids to `[batch]` joined surfaces."""
        return tf.strings.reduce_join(self.surfaces_of(ids, copyable), axis=1)

    def write(self, ids: tf.Tensor, copyable: Copyable | None = None) -> tf.Tensor:
        """`[batch, time]` ids to `[batch]` finished texts."""
        return self.finish(self.spell(ids, copyable))

    def write_settled(self, ids: tf.Tensor, copyable: Copyable | None = None) -> tf.Tensor:
        """The start of each text that `write` will give, whatever ids follow these."""
        return self.write(ids, copyable)

    def save_assets(self, folder: str) -> None:
        """Writes what the codec needs and the model's config does not hold."""

    def load_assets(self, folder: str) -> None:
        """Reads what `save_assets` wrote."""


def last_bytes(texts: tf.Tensor, limit: int = MAX_TEXT_BYTES) -> tf.Tensor:
    """Returns the last `limit` bytes of each text, which may start inside a character."""
    starts = tf.maximum(tf.strings.length(texts) - limit, 0)
    return tf.strings.substr(texts, starts, tf.fill(tf.shape(starts), limit))


def last_turns(contexts: tf.Tensor, count: int) -> tf.RaggedTensor:
    """`[batch]` texts with a turn a line, to `[batch, (turns)]`: the last `count` of each."""
    lines = tf.compat.v1.string_split(last_bytes(contexts, MAX_CONTEXT_BYTES), "\n")
    turns = tf.RaggedTensor.from_value_rowids(
        lines.values, lines.indices[:, 0], lines.dense_shape[0], validate=False
    )
    return last_values(turns, count)


def last_values(rows: tf.RaggedTensor, count: int) -> tf.RaggedTensor:
    """Returns the last `count` values of each row."""
    ends = rows.row_splits[1:]
    places = tf.ragged.range(tf.maximum(rows.row_splits[:-1], ends - count), ends)
    return places.with_values(tf.gather(rows.values, places.values))


def merged(nested: tf.RaggedTensor) -> tf.RaggedTensor:
    """`nested.merge_dims(1, 2)`, without the checks that would keep a graph out of a lane."""
    splits = tf.gather(nested.values.row_splits, nested.row_splits)
    return tf.RaggedTensor.from_row_splits(nested.flat_values, splits, validate=False)


def joined_turns(turns: tf.RaggedTensor, limit: int, padding: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """`[batch, (turns), (tokens)]` to each row's last `limit` tokens, and `Prompt.turns`."""
    ends = tf.repeat(turns.row_splits[1:], turns.row_lengths())
    turns_back = tf.cast(ends - tf.range(tf.size(ends, tf.int64)), tf.int32)
    marks = tf.repeat(turns_back, turns.values.row_lengths())
    tokens = merged(turns)
    return (
        last_values(tokens, limit).to_tensor(padding),
        last_values(tokens.with_values(marks), limit).to_tensor(0),
    )
