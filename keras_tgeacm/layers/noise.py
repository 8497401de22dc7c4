"""Randomness that belongs to a row, and not to its batch, its device or the clock."""

import math
import zlib
from dataclasses import dataclass

import tensorflow as tf

from keras_tgeacm.text.vocabulary import PAD, UNKNOWN


@dataclass(frozen=True)
class Noise:
    """Draws are a hash of the row's seed and the draw's name, so there is no state to save."""

    seeds: tf.Tensor
    """`[batch]` int64"""
    training: bool = False

    @classmethod
    def none(cls) -> Noise:
        """For a pass that draws nothing."""
        return cls(tf.zeros([0], tf.int64))

    @classmethod
    def of_words(cls, words: tf.Tensor) -> Noise:
        """Seeded by each row of `[batch, time]` strings, so it is the same in any batch."""
        return cls(tf.strings.to_hash_bucket_fast(tf.strings.reduce_join(words, axis=1), 2**62))

    def fork(self, salt: tf.Tensor | int) -> Noise:
        """Independent noise for each value of `salt`, a scalar or one value a row."""
        return Noise(_mix(self.seeds + tf.cast(salt, tf.int64) * _STRIDE), self.training)

    def uniform(self, name: str, columns: int | tf.Tensor = 1) -> tf.Tensor:
        """`[batch, columns]` in (0, 1). `columns` is a count, or an integer key for each draw."""
        keys = tf.range(columns) if isinstance(columns, int) else columns
        salts = (tf.cast(keys, tf.int64) + (zlib.crc32(name.encode()) << 24)) * _STRIDE
        bits = tf.bitwise.bitwise_and(_mix(self.seeds[:, None] + salts), 2**23 - 1)
        return (tf.cast(bits, tf.float32) + 0.5) / 2**23

    def normal(self, name: str, columns: int) -> tf.Tensor:
        radius = tf.sqrt(-2 * tf.math.log(self.uniform(f"{name} radius", columns)))
        return radius * tf.cos(2 * math.pi * self.uniform(f"{name} angle", columns))

    def gumbel(self, name: str, columns: int | tf.Tensor) -> tf.Tensor:
        """The largest of `logits + gumbel` is a sample from `softmax(logits)`."""
        return -tf.math.log(-tf.math.log(self.uniform(name, columns)))

    def word_dropout(self, name: str, ids: tf.Tensor, rate: float) -> tf.Tensor:
        """Makes some real tokens of `[batch, time]` unknown, in training."""
        if not self.training or not rate:
            return ids
        is_dropped = self.uniform(f"{name} words", tf.range(tf.shape(ids)[1])) < rate
        return tf.where(is_dropped & tf.not_equal(ids, PAD), UNKNOWN, ids)

    def dropout(self, name: str, values: tf.Tensor, rate: float) -> tf.Tensor:
        """Drops the same units at every position of `[batch, ..., units]`, in training."""
        if not self.training or not rate:
            return values
        units = values.shape[-1]
        scale = tf.cast(self.uniform(name, units) >= rate, values.dtype) / (1 - rate)
        return values * tf.reshape(scale, [-1, *[1] * (values.shape.rank - 2), units])


def _signed(value: int) -> int:
    return value - 2**64


_STRIDE = _signed(0x9E3779B97F4A7C15)


def _mix(bits: tf.Tensor) -> tf.Tensor:
    """The SplitMix64 finalizer, in the signed integers that every device supports."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = _shifted_onto_itself(bits, shift) * _signed(factor)
    return _shifted_onto_itself(bits, 31)


def _shifted_onto_itself(bits: tf.Tensor, shift: int) -> tf.Tensor:
    shifted = tf.bitwise.bitwise_and(tf.bitwise.right_shift(bits, shift), 2 ** (64 - shift) - 1)
    return tf.bitwise.bitwise_xor(bits, shifted)
