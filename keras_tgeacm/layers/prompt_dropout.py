"""Withholds parts of training prompts."""

import tensorflow as tf

from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.text.codec import Prompt
from keras_tgeacm.text.vocabulary import END, PAD


def corrupted(
    prompt: Prompt, noise: Noise, word_rate: float, prompt_rate: float, context_rate: float
) -> Prompt:
    """In training, makes some words unknown, and leaves out some contexts and whole prompts."""
    if not noise.training:
        return prompt
    post = noise.word_dropout("post", prompt.post, word_rate)
    context = noise.word_dropout("context", prompt.context, word_rate)
    is_empty = noise.uniform("empty post") < prompt_rate
    is_first = is_empty | (noise.uniform("no context") < context_rate)
    width = tf.shape(post)[1]
    nothing = tf.one_hot([0], width, END, PAD)
    sources = [
        tf.where(is_empty, nothing, prompt.sources[:, :width]),
        tf.where(is_first, PAD, prompt.sources[:, width:]),
    ]
    return Prompt(
        tf.where(is_empty, nothing, post),
        tf.where(is_first, PAD, context),
        prompt.turns,
        tf.concat(sources, axis=1),
    )
