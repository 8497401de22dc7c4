"""Batches of similar length. Each is a function of the seed and its step, so a run can resume."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.corpus.encoded import Examples, Labels, Rows
from keras_tgeacm.text.codec import Prompt, joined_turns, last_values
from keras_tgeacm.text.pipeline import TextPipeline, padded_posts

_POOL_BATCHES = 1024

type Reader = Callable[[tf.Tensor], Mapping[str, tf.Tensor]]
"""From `[batch]` row numbers to some fields of a batch."""


class Batch(NamedTuple):
    post: tf.Tensor
    """`[batch, time]` token ids. This and the next three are the fields of a `Prompt`."""
    context: tf.Tensor
    turns: tf.Tensor
    sources: tf.Tensor
    reply: tf.Tensor
    """`[batch, time]`: the tokens to predict, with the end token unless the reply was cut."""
    targets: tf.Tensor
    """`reply`, with unknown words as `sources` has them."""
    post_emotion: tf.Tensor
    """`[batch, emotions]`, multi-hot."""
    reply_emotion: tf.Tensor
    post_label: tf.Tensor
    """`[batch]`: the primary emotion, or -1."""
    reply_label: tf.Tensor
    weight: tf.Tensor
    """`[batch]`: 1, or 0 for the rows that only fill the last batch of an epoch."""
    seed: tf.Tensor
    """`[batch]`: the source of all randomness in that row."""

    @property
    def prompt(self) -> Prompt:
        return Prompt(self.post, self.context, self.turns, self.sources)


@dataclass(frozen=True)
class Batches:
    """The batches of a split, as graph ops. A Python generator can deadlock when collected."""

    examples: Examples
    """Its labels go into each batch, with `weight` and `seed`."""
    read_texts: Reader
    lengths: tuple[np.ndarray, np.ndarray]
    """Of each post and each reply. A batch holds rows that are alike in both."""
    settings: TrainingSettings
    shuffle: bool

    def __len__(self) -> int:
        return math.ceil(len(self.examples) / self.settings.batch_size)

    def epochs(self) -> tf.data.Dataset:
        """A dataset of one epoch. Training data comes in a new order each time that it is read."""
        numbers = tf.data.Dataset.random(self.settings.seed + 1, self.shuffle).take(1)
        return self._dataset(numbers, cardinality=len(self))

    def endless(self, first_step: int) -> tf.data.Dataset:
        """Epoch after epoch, starting at the batch that follows `first_step` others."""
        first_epoch, skipped = divmod(first_step, len(self))
        numbers = tf.data.Dataset.counter(first_epoch)
        return self._dataset(numbers, tf.data.INFINITE_CARDINALITY, skipped)

    def _dataset(
        self, epoch_numbers: tf.data.Dataset, cardinality: int, skipped: int = 0
    ) -> tf.data.Dataset:
        plain = tf.autograph.experimental.do_not_convert
        options = tf.data.Options()
        options.experimental_distribute.auto_shard_policy = (
            tf.data.experimental.AutoShardPolicy.DATA
        )
        options.autotune.enabled = False
        with tf.device("CPU"):
            readers = (
                self.read_texts,
                _label_reader("post", self.examples.post_labels),
                _label_reader("reply", self.examples.reply_labels),
            )

            def assemble(rows: tf.Tensor, weight: tf.Tensor, seed: tf.Tensor) -> dict:
                fields = {name: value for read in readers for name, value in read(rows).items()}
                return {**fields, "weight": weight, "seed": seed}

            plans = epoch_numbers.flat_map(plain(self._planner())).skip(skipped)
            batches = plans.map(plain(assemble))
        batches = batches.apply(tf.data.experimental.assert_cardinality(cardinality))
        return batches.prefetch(2).with_options(options)

    def _planner(self) -> Callable[[tf.Tensor], tf.data.Dataset]:
        """From an epoch's number to the rows, weights and seeds of each of its batches."""
        size, count = self.settings.batch_size, len(self.examples)
        post_lengths, reply_lengths = (tf.constant(each, tf.int32) for each in self.lengths)
        longest = max(int(each.max()) for each in self.lengths)
        classes = self.examples.reply_labels.primary + 1
        chances = np.cumsum(np.bincount(classes)[classes] ** -self.settings.balance)
        chances = tf.constant(chances / chances[-1])
        # Strips of similar post length, each sorted by reply length, pad neither side much.
        strip_batches = math.ceil(math.sqrt(min(len(self), _POOL_BATCHES)))

        def plan(epoch: tf.Tensor) -> tf.data.Dataset:
            seeds = tf.unstack(
                tf.random.split([tf.constant(self.settings.seed, tf.int64), epoch], 3)
            )
            places = rows = tf.range(count)
            order = tf.range(len(self))
            if self.shuffle:
                draws = tf.random.stateless_uniform([count], seeds[0], dtype=tf.float64)
                rows = (
                    tf.searchsorted(chances, draws) if self.settings.balance else tf.argsort(draws)
                )
                order = tf.argsort(tf.random.stateless_uniform([len(self)], seeds[1]))
            for lengths, batches in ((post_lengths, _POOL_BATCHES), (reply_lengths, strip_batches)):
                keys = places // (size * batches) * (longest + 1) + tf.gather(lengths, rows)
                rows = tf.gather(rows, tf.argsort(keys, stable=True))
            slots = order[:, None] * size + tf.range(size)
            return tf.data.Dataset.from_tensor_slices(
                (
                    tf.gather(rows, tf.minimum(slots, count - 1)),
                    tf.cast(slots < count, tf.float32),
                    tf.random.stateless_uniform(slots.shape, seeds[2], 0, 2**62, tf.int64),
                )
            )

        return plan


def word_batches(
    examples: Examples, text: TextPipeline, settings: TrainingSettings, shuffle: bool
) -> Batches:
    """Returns batches of `Batch` fields, from examples that hold `text.ids`."""
    own = text.settings
    with tf.device("CPU"):
        posts, replies = _ragged(examples.posts), _ragged(examples.replies)
        contexts, turns = _ragged(examples.contexts), _ragged(examples.turns)

    def read(rows: tf.Tensor) -> dict[str, tf.Tensor]:
        post = padded_posts(last_values(tf.gather(posts, rows), own.max_length), text.pad)
        context = marks = post[:, :0]
        if own.context_turns:
            numbers = tf.gather(contexts, rows)
            earlier = numbers.with_values(tf.gather(turns, numbers.values))
            context, marks = joined_turns(earlier, own.context_length, text.pad)
        reply = tf.gather(replies, rows)
        lengths = tf.cast(reply.row_lengths(), tf.int32)
        width = tf.clip_by_value(tf.reduce_max(lengths), 1, own.max_length) + 1
        targets = reply.to_tensor(text.pad, shape=[tf.size(rows), width])
        targets += tf.one_hot(lengths, width, text.end, text.pad)
        prompt = text.prompt(post, context, marks)
        return {**prompt._asdict(), "reply": text.known(targets), "targets": targets}

    post_lengths, reply_lengths = (
        rows.lengths.clip(max=own.max_length) for rows in (examples.posts, examples.replies)
    )
    return Batches(examples, read, (post_lengths, reply_lengths), settings, shuffle)


def _ragged(rows: Rows) -> tf.RaggedTensor:
    return tf.RaggedTensor.from_row_splits(rows.values, rows.offsets, validate=False)


def _label_reader(side: str, labels: Labels) -> Reader:
    sets = tf.constant(labels.sets)
    tables = {f"{side}_emotion": labels.multi_hot, f"{side}_label": labels.primary_of_set}
    return lambda rows: {
        name: tf.gather(table, tf.gather(sets, rows)) for name, table in tables.items()
    }
