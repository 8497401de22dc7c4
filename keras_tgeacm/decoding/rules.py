"""Rules that change the scores of the candidates for the next word.

A new rule is a class here, its place in `RULES`, and the option that it is named after.
"""

import math
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.decoding import MAX_NGRAM
from keras_tgeacm.decoding.blocklist import END_OF_REPLY
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.text.codec import Copyable

_MAX_CONTRAST = 8.0
_PLAUSIBLE_GAP = math.log(100)
_COMMON_WORDS = 100
"""Ids are in order of frequency. Any sentence has some of the first, so they are no echo."""


class Step(NamedTuple):
    model: Decodable
    post: tf.Tensor
    """`[hypotheses, time]`: the ids of `Prompt.post`."""
    history: tf.Tensor
    """`[hypotheses, time]`: the words so far."""
    words: tf.Tensor
    """`[hypotheses, candidates]`, best first."""
    likelihoods: tf.Tensor
    """Their log-probabilities."""
    baselines: Mapping[str, tf.Tensor]
    """The same, in each contrast's own run of the decoder."""
    copyable: Copyable | None
    is_last: tf.Tensor
    """`[hypotheses, 1]`: whether the length limit ends the reply after this word."""

    @property
    def earlier_uses(self) -> tf.Tensor:
        """`[hypotheses, candidates, time]`: where each candidate has already been said."""
        return tf.equal(self.words[:, :, None], self.history[:, None])


class Run(NamedTuple):
    """What one run of the decoder is given for each search."""

    prompts: tf.Tensor
    """`[searches]`: rows of the encoded prompts."""
    emotion: tf.Tensor


class Rule:
    option: ClassVar[str]
    """The decoding option that switches the rule on, and gives it its value."""

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        """Returns `[hypotheses, candidates]` to add, for the option's `[hypotheses, 1]` values."""
        raise NotImplementedError


class Contrast(Rule):
    """Rewards a word for being likelier than in another run of the decoder."""

    needs_empty_prompt = False

    def other_run(self, run: Run, unspecified: tf.Tensor, empty_prompt: tf.Tensor) -> Run:
        """Returns `run` with something withheld: either argument can stand in for it."""
        raise NotImplementedError

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        # A sure model's runners-up are noise, and the ratio of two noises must not lift them.
        is_plausible = step.likelihoods >= step.likelihoods[:, :1] - _PLAUSIBLE_GAP
        gain = step.likelihoods - step.baselines[self.option]
        most = tf.where(is_plausible, _MAX_CONTRAST, 0.0)
        return value * tf.clip_by_value(gain, -_MAX_CONTRAST, most)


class EmotionStrength(Contrast):
    """Classifier-free guidance: `log p(word | emotion) - log p(word | none)`."""

    option = "emotion_strength"

    def other_run(self, run: Run, unspecified: tf.Tensor, empty_prompt: tf.Tensor) -> Run:
        return run._replace(emotion=unspecified)


class AntiGeneric(Contrast):
    """Mutual information (Li et al. 2016): `log p(word | prompt) - log p(word | empty prompt)`."""

    option = "anti_generic"
    needs_empty_prompt = True

    def other_run(self, run: Run, unspecified: tf.Tensor, empty_prompt: tf.Tensor) -> Run:
        return run._replace(prompts=tf.fill(tf.shape(run.prompts), empty_prompt))


class NoRepeatNgram(Rule):
    """Bans a word that has already followed the last `value - 1` words."""

    option = "no_repeat_ngram"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        return _ban(_completes_ngram_of(step.history, step, value))


class NoEchoNgram(Rule):
    """Bans a word that follows the last `value - 1` words in the post (Roller et al. 2021)."""

    option = "no_echo_ngram"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        return _ban(_completes_ngram_of(step.post, step, value))


class RepetitionPenalty(Rule):
    option = "repetition_penalty"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        return -value * tf.reduce_sum(tf.cast(step.earlier_uses, tf.float32), axis=2)


class EchoPenalty(Rule):
    """Charges a word of the prompt for each one that the reply has already taken from it.

    A model that copies would otherwise say the prompt again, above all under `anti_generic`.
    """

    option = "echo_penalty"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        if step.copyable is None:
            return tf.zeros_like(value)
        sources = step.copyable.ids[:, None]

        def is_echo(words: tf.Tensor) -> tf.Tensor:
            is_in_prompt = tf.reduce_any(tf.equal(words[:, :, None], sources), axis=2)
            return tf.cast(is_in_prompt & (words >= _COMMON_WORDS), tf.float32)

        return -value * is_echo(step.words) * tf.reduce_sum(is_echo(step.history), 1, keepdims=True)


class EmoticonPenalty(Rule):
    """An emoticon is the cheapest way to show an emotion; this leaves the work to the words."""

    option = "emoticon_penalty"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        text = step.model.text
        return -value * tf.cast(tf.gather(text.is_emoticon, text.known(step.words)), tf.float32)


class BlockWords(Rule):
    """Bans a word that is on the blocklist, or that completes an entry begun by earlier ones."""

    option = "block_words"

    def __call__(self, step: Step, value: tf.Tensor) -> tf.Tensor:
        text = step.model.text
        so_far = text.spell(step.history, step.copyable)[:, None]
        continued = so_far + text.surfaces_of(step.words, step.copyable)
        is_final = step.is_last | tf.equal(step.words, text.end)
        continued += tf.where(is_final, END_OF_REPLY, "")
        return _ban(value & tf.strings.regex_full_match(continued, step.model.blocked_pattern))


RULES: list[Rule] = [
    EmotionStrength(),
    AntiGeneric(),
    NoRepeatNgram(),
    NoEchoNgram(),
    RepetitionPenalty(),
    EchoPenalty(),
    EmoticonPenalty(),
    BlockWords(),
]


def _completes_ngram_of(text: tf.Tensor, step: Step, size: tf.Tensor) -> tf.Tensor:
    """Whether each candidate, after the words so far, ends an n-gram of its row of `text`."""
    margin = [[0, 0], [MAX_NGRAM - 1, 0]]
    earlier = tf.pad(text, margin, constant_values=-1)
    latest = tf.pad(step.history, margin, constant_values=-2)
    same_context = size > 0
    for back in range(1, MAX_NGRAM):
        first = MAX_NGRAM - 1 - back
        before = earlier[:, first : first + tf.shape(text)[1]]
        same_context &= tf.equal(before, latest[:, -back, None]) | (size <= back)
    is_same = tf.equal(step.words[:, :, None], text[:, None]) & same_context[:, None]
    return tf.reduce_any(is_same, axis=2) & tf.not_equal(step.words, step.model.text.end)


def _ban(is_banned: tf.Tensor) -> tf.Tensor:
    return tf.where(is_banned, -np.inf, 0.0)
