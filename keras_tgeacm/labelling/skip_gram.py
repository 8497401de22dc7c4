"""word2vec's skip-gram with negative sampling (Mikolov et al. 2013).

The corpus is cut into blocks of consecutive words that share their negative samples.
All the pairs of a block are then scored by one product of matrices.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.labelling.numbered_corpus import NumberedCorpus
from keras_tgeacm.labelling.word_table import WordTable

WINDOW = 5
NEGATIVES_PER_PAIR = 5

_SUBSAMPLING_THRESHOLD = 1e-3
_NOISE_POWER = 0.75
_BLOCK_WORDS = 32
_BLOCK_NEGATIVES = 16
_MAX_BATCH_BLOCKS = 64
_MIN_STEPS = 100
_LEARNING_RATE = 0.1
_INITIAL_ACCUMULATOR = 0.1
_PADDING = -1


def train_skip_gram(corpus: NumberedCorpus, size: int, epochs: int, seed: int) -> np.ndarray:
    """Returns the vectors of `corpus.words`, trained with AdaGrad."""
    rng = np.random.default_rng(seed)
    shape = (len(corpus.words), size)
    centres, contexts = (
        WordTable(initial, _LEARNING_RATE, _INITIAL_ACCUMULATOR)
        for initial in (rng.uniform(-1 / size, 1 / size, shape), np.zeros(shape))
    )
    step = _train_step(centres, contexts)
    counts = np.bincount(corpus.tokens)[: len(corpus.words)]
    noise = counts**_NOISE_POWER / np.sum(counts**_NOISE_POWER)
    for epoch in range(1, epochs + 1):
        words, texts = _subsampled_blocks(corpus, counts, rng)
        negatives = rng.choice(len(noise), (len(words), _BLOCK_NEGATIVES), p=noise).astype(np.int32)
        steps = min(len(words), max(_MIN_STEPS, len(words) // _MAX_BATCH_BLOCKS))
        batches = np.array_split(rng.permutation(len(words)), steps)
        total = sum(float(step(words[rows], texts[rows], negatives[rows])) for rows in batches)
        print(f"epoch {epoch}/{epochs}: loss {total / words.size:.3f}", file=sys.stderr)
    return centres.vectors.numpy()


def skip_gram_loss(centres: Any, targets: Any, texts: Any) -> Any:
    """Returns the loss summed over blocks, in expectation over word2vec's random window.

    `centres` is `[blocks, words, size]`. `targets` holds the same words' context vectors, then
    those of the block's negative samples. `texts`, `[blocks, words]`, numbers each word's text.
    """
    words = centres.shape[1]
    distance = np.abs(np.arange(words) - np.arange(words)[:, None])
    in_window = np.where(distance > 0, np.maximum(0, 1 - (distance - 1) / WINDOW), 0)
    same_text = (texts[:, :, None] == texts[:, None, :]) & (texts[:, :, None] != _PADDING)
    pairs = tf.cast(same_text, tf.float32) * in_window.astype(np.float32)
    scores = tf.matmul(centres, targets, transpose_b=True)
    true, noise = tf.split(scores, [words, -1], axis=2)
    noise_loss = NEGATIVES_PER_PAIR * tf.reduce_mean(tf.nn.softplus(noise), 2, keepdims=True)
    return tf.reduce_sum(pairs * (tf.nn.softplus(-true) + noise_loss))


def _subsampled_blocks(
    corpus: NumberedCorpus, counts: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Returns `[blocks, words]` of word and of text numbers, with frequent words thinned."""
    rarity = _SUBSAMPLING_THRESHOLD * counts.sum() / counts
    chance = np.append(np.sqrt(rarity) + rarity, 0).astype(np.float32)  # Words with no vector go.
    kept = rng.random(len(corpus.tokens), np.float32) < chance[corpus.tokens]
    texts = np.repeat(np.arange(len(corpus.lengths), dtype=np.int32), corpus.lengths)
    # A random offset moves the cuts, so that a pair lost in one epoch is seen in another.
    offset = int(rng.integers(1, _BLOCK_WORDS))
    padding = (offset, -(offset + int(kept.sum())) % _BLOCK_WORDS)
    return (
        np.pad(corpus.tokens[kept], padding).reshape(-1, _BLOCK_WORDS),
        np.pad(texts[kept], padding, constant_values=_PADDING).reshape(-1, _BLOCK_WORDS),
    )


def _train_step(centres: WordTable, contexts: WordTable) -> Callable[[Any, Any, Any], Any]:
    widths = (_BLOCK_WORDS, _BLOCK_WORDS, _BLOCK_NEGATIVES)

    @tf.function(
        input_signature=[tf.TensorSpec([None, width], tf.int32) for width in widths],
        autograph=False,
    )
    def step(words: Any, texts: Any, negatives: Any) -> Any:
        targets = tf.concat([words, negatives], axis=1)
        vectors = [centres.lookup(words), contexts.lookup(targets)]
        with tf.GradientTape() as tape:
            tape.watch(vectors)
            loss = skip_gram_loss(vectors[0], vectors[1], texts)
        centre_gradient, target_gradient = tape.gradient(loss, vectors)
        centres.update(words, centre_gradient)
        contexts.update(targets, target_gradient)
        return loss

    return step
