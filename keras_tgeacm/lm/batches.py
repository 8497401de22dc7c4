"""Batches of chat-template ids that hold the same rows in every epoch."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import tensorflow as tf

from keras_tgeacm.config.settings import Settings
from keras_tgeacm.corpus.batching import Batches
from keras_tgeacm.corpus.encoded import Examples, Rows
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.requests import spelled_context
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.lm.codec import ChatCodec
from keras_tgeacm.text.tokenizer import as_tensor

_CHUNK_PAIRS = 512


class RepeatedBatches:
    """Repeats the first epoch of `batches` with new seeds, so that frozen work is reused."""

    def __init__(self, batches: Batches) -> None:
        self.batches, self.examples = batches, batches.examples

    def __len__(self) -> int:
        return len(self.batches)

    def epochs(self) -> tf.data.Dataset:
        """A dataset of one epoch. Training data has new seeds each time that it is read."""
        salts = tf.data.Dataset.random(self.batches.settings.seed + 1, self.batches.shuffle)
        return self._seeded(self._first_epoch(), salts)

    def endless(self, first_step: int) -> tf.data.Dataset:
        """Epoch after epoch, starting at the batch that follows `first_step` others."""
        batches = self._first_epoch().repeat().skip(first_step % len(self))
        return self._seeded(batches, tf.data.Dataset.counter(first_step))

    def _first_epoch(self) -> tf.data.Dataset:
        return self.batches.endless(0).take(len(self))

    def _seeded(self, batches: tf.data.Dataset, salts: tf.data.Dataset) -> tf.data.Dataset:
        @tf.autograph.experimental.do_not_convert
        def reseed(fields: dict[str, tf.Tensor], salt: tf.Tensor) -> dict[str, tf.Tensor]:
            return {**fields, "seed": Noise(fields["seed"]).fork(salt).seeds}

        return tf.data.Dataset.zip(batches, salts).map(reseed)


def chat_batches(
    examples: Examples, codec: ChatCodec, settings: Settings, shuffle: bool
) -> RepeatedBatches:
    def encoded(pairs: Sequence[Pair]) -> tuple[tf.RaggedTensor, tf.RaggedTensor]:
        posts = as_tensor([pair.post for pair in pairs])
        contexts = as_tensor([spelled_context(pair.context) for pair in pairs])
        replies = codec.reply_ids(as_tensor([pair.response for pair in pairs]))
        return codec.prompt_ids(posts, contexts)[0], replies[:, : settings.text.max_length + 1]

    with tf.device("CPU"):
        chunks = map(encoded, itertools.batched(examples.pairs(), _CHUNK_PAIRS, strict=False))
        prompts, replies = (tf.concat(parts, axis=0) for parts in zip(*chunks, strict=True))

    def read(rows: tf.Tensor) -> dict[str, tf.Tensor]:
        prompt, reply = (tf.gather(ids, rows).to_tensor(codec.pad) for ids in (prompts, replies))
        return {**codec.prompt(prompt)._asdict(), "reply": reply, "targets": reply}

    # Prompts are packed, so only the replies' lengths cost padding.
    lengths = replies.row_lengths().numpy()
    return RepeatedBatches(Batches(examples, read, (lengths, lengths), settings.training, shuffle))


def thinned(examples: Examples, most: int) -> Examples:
    """Returns at most `most` evenly spaced examples."""
    stride = -(-len(examples) // most)
    sides = {"post_labels": examples.post_labels, "reply_labels": examples.reply_labels}
    labels: dict = {name: replace(side, sets=side.sets[::stride]) for name, side in sides.items()}
    no_text = Rows.empty(len(labels["post_labels"].sets))
    return replace(
        examples,
        posts=no_text,
        replies=no_text,
        contexts=no_text,
        pairs=lambda: itertools.islice(examples.pairs(), 0, None, stride),
        **labels,
    )
