"""The codec of the models that learn their own vocabulary of words or word pieces."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.text.codec import (
    Copyable,
    Prompt,
    Prompts,
    Replies,
    TextCodec,
    joined_turns,
    last_bytes,
    last_turns,
    last_values,
    merged,
)
from keras_tgeacm.text.normalization import MAX_TEXT_BYTES, sentencepiece_tokenizer
from keras_tgeacm.text.tokenizer import EMOTICON, HAN, UNKNOWN_MARKER, Tokenizer
from keras_tgeacm.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary
from keras_tgeacm.text.writer import Writer, has_unspaced_script

DICTIONARY_FILE = "segmenter.model"
_UNKNOWN_WORD_IDS = 2**30


class TextPipeline(TextCodec):
    """Training, Python and the export all use this one pipeline, so they cannot disagree."""

    pad, start, end = PAD, START, END

    def __init__(self, vocabulary: Vocabulary, settings: TextSettings) -> None:
        self.vocabulary = vocabulary
        self.settings = settings
        self.dictionary: bytes | None = None
        """The segmenter's dictionary of a saved model. A new model takes jieba's."""
        model = vocabulary.subword_model
        self.subwords = sentencepiece_tokenizer(model) if model else None
        with tf.device("CPU"):
            ids = tf.range(len(vocabulary))
            words = tf.lookup.KeyValueTensorInitializer(tf.constant(vocabulary.words), ids)
            self.table = tf.lookup.StaticHashTable(words, default_value=UNKNOWN)
            self.surfaces = tf.constant(vocabulary.surfaces)
            self.is_emoticon = self._matching(EMOTICON)
            self._has_unspaced_words = tf.reduce_any(has_unspaced_script(self.surfaces))
            share_of_chinese = np.dot(self._matching(f"{HAN}+").numpy(), vocabulary.frequencies)
            share_of_latin = np.dot(self._matching("[a-z]+").numpy(), vocabulary.frequencies)
            self.writer = Writer(vocabulary.spellings, bool(share_of_chinese > share_of_latin))

    @functools.cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.vocabulary.tokenizer_version, self.dictionary)

    @property
    def resources(self) -> list[Any]:
        subwords = [self.subwords] if self.subwords else []
        return [self.table, *subwords, *self.tokenizer.resources, *self.writer.resources]

    def tokens(self, texts: tf.Tensor) -> tf.RaggedTensor:
        """`[batch]` raw texts to `[batch, (tokens)]` strings."""
        words = self.tokenizer(texts)
        if self.subwords is None:
            return words
        return merged(words.with_values(self.pieces(words.values)))

    def pieces(self, words: tf.Tensor) -> tf.RaggedTensor:
        """`[words]` to `[words, (tokens)]`."""
        if self.subwords is None:
            return tf.RaggedTensor.from_tensor(words[:, None])
        return self.subwords.tokenize(tf.where(tf.equal(words, UNKNOWN_MARKER), "", words))

    def ids(self, tokens: tf.Tensor) -> tf.Tensor:
        """Looks tokens up. An unknown one gets a hash past the vocabulary, and "" is padding."""
        ids = self.table.lookup(tokens)
        hashes = tf.cast(tf.strings.to_hash_bucket_fast(tokens, _UNKNOWN_WORD_IDS), tf.int32)
        is_new = tf.equal(ids, UNKNOWN) & tf.not_equal(tokens, UNKNOWN_MARKER)
        ids = tf.where(is_new, len(self.vocabulary) + hashes, ids)
        return tf.where(tf.equal(tokens, ""), PAD, ids)

    def known(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.where(ids < len(self.vocabulary), ids, UNKNOWN)

    def read_prompts(self, posts: tf.Tensor, contexts: tf.Tensor) -> Prompts:
        own, rows = self.settings, tf.size(posts)
        if own.context_turns:
            turns = last_turns(contexts, own.context_turns)
            tokens = self.tokens(last_bytes(tf.concat([posts, turns.values], axis=0)))
            tokens, earlier = _split_rows(tokens, rows)
            context, marks = joined_turns(turns.with_values(earlier), own.context_length, "")
        else:
            tokens = self.tokens(last_bytes(posts))
            context, marks = tf.fill([rows, 0], ""), tf.zeros([rows, 0], tf.int32)
        cut = (tokens.row_lengths() > own.max_length) | (tf.strings.length(posts) > MAX_TEXT_BYTES)
        post = padded_posts(last_values(tokens, own.max_length), "")
        prompt = self.prompt(self.ids(post), self.ids(context), marks)
        return Prompts(prompt, tf.concat([post, context], axis=1), cut)

    def prompt(self, post: tf.Tensor, context: tf.Tensor, turns: tf.Tensor) -> Prompt:
        """Builds a prompt from padded `ids`. An empty post becomes the end token alone."""
        is_first = tf.equal(tf.range(tf.shape(post)[1]), 0)
        post = tf.where(is_first & tf.equal(post, PAD), END, post)
        parts = (self.known(post), self.known(context), turns, tf.concat([post, context], axis=1))
        return Prompt(*(tf.ensure_shape(part, [None, None]) for part in parts))

    def read_replies(self, responses: tf.Tensor) -> Replies:
        tokens = self.tokens(responses)
        words = tf.pad(tokens.to_tensor(""), [[0, 0], [0, 1]], constant_values="")
        ends = tf.one_hot(tokens.row_lengths(), tf.shape(words)[1], END, PAD)
        return Replies(self.ids(words) + ends, words)

    def finish(self, spelled: tf.Tensor) -> tf.Tensor:
        return self.writer(spelled)

    def write_settled(self, ids: tf.Tensor, copyable: Copyable | None = None) -> tf.Tensor:
        spaced = self.spell(ids, copyable)
        if self.subwords:  # The last word may grow, and byte pieces can spell any script.
            return self.writer.settled(spaced, True, last_word_is_whole=False)
        may_be_unspaced = self._has_unspaced_words
        if copyable is not None:
            may_be_unspaced |= tf.reduce_any(has_unspaced_script(copyable.words), axis=1)
        return self.writer.settled(spaced, may_be_unspaced)

    def save_assets(self, folder: str) -> None:
        Path(folder, DICTIONARY_FILE).write_bytes(self.tokenizer.dictionary)

    def load_assets(self, folder: str) -> None:
        self.dictionary = Path(folder, DICTIONARY_FILE).read_bytes()

    def _matching(self, pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(self.surfaces, f" (?:{pattern})")


def padded_posts(tokens: tf.RaggedTensor, padding: Any) -> tf.Tensor:
    """Returns `[batch, time]` with at least one column."""
    width = tf.maximum(tf.reduce_max(tokens.row_lengths()), 1)
    return tokens.to_tensor(padding, shape=[tokens.nrows(), width])


def _split_rows(rows: tf.RaggedTensor, count: tf.Tensor) -> tuple[tf.RaggedTensor, tf.RaggedTensor]:
    """`rows[:count]` and `rows[count:]`. Slicing adds checks that keep a graph out of a lane."""
    splits, middle = rows.row_splits, rows.row_splits[count]
    return (
        tf.RaggedTensor.from_row_splits(rows.values[:middle], splits[: count + 1], validate=False),
        tf.RaggedTensor.from_row_splits(
            rows.values[middle:], splits[count:] - middle, validate=False
        ),
    )
