"""Conversations to a backbone's ids and back, with its own tokenizer and chat template."""

import itertools
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
import tensorflow as tf

from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.lm.byte_pairs import BytePairEncoder, BytePairTables
from keras_tgeacm.lm.chat_template import ChatTemplate
from keras_tgeacm.text.codec import Prompt, Prompts, Replies, TextCodec, last_bytes, last_turns
from keras_tgeacm.text.normalization import MAX_TEXT_BYTES

_EMOJI = r" ?(?:[\x{2600}-\x{27BF}\x{1F300}-\x{1FAFF}]+)"


class ChatCodec(TextCodec):
    """The post is the user's last turn, and the roles alternate back from there.

    A prompt stops one token short of the template's end. That token is `start`, so that the
    emotion already bears on the reply's first word.
    """

    def __init__(
        self, tables: BytePairTables, template: ChatTemplate, settings: TextSettings
    ) -> None:
        self.template, self.context_turns = template, settings.context_turns
        self.limit = settings.max_length + (settings.context_length if self.context_turns else 0)
        self.start, self.end = template.after_post[-1], template.after_post[0]
        pieces = astuple(template)
        with tf.device("CPU"):
            self.encoder = BytePairEncoder(tables)
            tokens = self.encoder.token_bytes
            self.is_text = np.array([bool(token) for token in tokens])
            self.pad = min(set(np.flatnonzero(~self.is_text).tolist()).difference(*pieces))
            self.surfaces = tf.constant(tokens)
            self.is_emoticon = tf.strings.regex_full_match(self.surfaces, _EMOJI)
        self.piece_ids = list(itertools.chain(*pieces))[:-1]
        self.piece_limits = [0, *itertools.accumulate(map(len, pieces[:-1])), len(self.piece_ids)]

    @property
    def resources(self) -> list[Any]:
        return self.encoder.resources

    def read_prompts(self, posts: tf.Tensor, contexts: tf.Tensor) -> Prompts:
        ids, cut = self.prompt_ids(posts, contexts)
        padded = ids.to_tensor(self.pad)
        words = tf.strings.unicode_transcode(self.surfaces_of(padded), "UTF-8", "UTF-8")
        # The post's words come first, where they stand in the prompt, and then all the others.
        is_post = self.post_text(padded)
        words = tf.concat([tf.where(is_post, words, ""), tf.where(is_post, "", words)], axis=1)
        return Prompts(self.prompt(padded), words, cut)

    def prompt(self, ids: tf.Tensor) -> Prompt:
        return Prompt(ids, ids[:, :0], ids[:, :0], ids)

    def prompt_ids(
        self, posts: tf.Tensor, contexts: tf.Tensor
    ) -> tuple[tf.RaggedTensor, tf.Tensor]:
        """The ids of each conversation in the template, and whether its post lost its start."""
        slots = self.context_turns + 1
        earlier = last_turns(contexts, self.context_turns)
        earlier = earlier[:, ::-1].to_tensor("", shape=[tf.size(posts), self.context_turns])
        turns = tf.concat([earlier[:, ::-1], posts[:, None]], axis=1)
        text = self.encode(last_bytes(tf.reshape(turns, [-1])))
        lengths = tf.reshape(text.row_lengths(), [-1, slots])
        ends = tf.reshape(text.row_limits(), [-1, slots]) + len(self.piece_ids)
        room = self.limit - tf.cumsum(lengths, axis=1, exclusive=True, reverse=True)
        kept = tf.minimum(lengths, tf.maximum(room, 0))

        # The piece before each turn, by its place among the fields of `ChatTemplate`.
        turns_back = np.arange(slots, dtype=np.int32)[::-1]
        is_said = (tf.cumsum(kept, axis=1) > 0) | (turns_back == 0)
        is_first = tf.equal(tf.cumsum(tf.cast(is_said, tf.int32), axis=1), 1)
        piece = tf.where(is_first, turns_back % 2, 3 - turns_back % 2)
        piece_start = tf.gather(self.piece_limits, piece)
        piece_end = tf.where(is_said, tf.gather(self.piece_limits, piece + 1), piece_start)

        def in_order(of_pieces: tf.Tensor, of_turns: tf.Tensor, of_last: int) -> tf.Tensor:
            spans = tf.reshape(tf.stack([of_pieces, of_turns], axis=2), [-1, 2 * slots])
            return tf.pad(spans, [[0, 0], [0, 1]], constant_values=of_last)

        starts = in_order(piece_start, ends - kept, self.piece_limits[-2])
        limits = in_order(piece_end, ends, self.piece_limits[-1])
        places = tf.ragged.range(tf.reshape(starts, [-1]), tf.reshape(limits, [-1])).values
        ids = tf.gather(tf.concat([self.piece_ids, text.values], axis=0), places)
        sizes = tf.reduce_sum(limits - starts, axis=1)
        cut = (lengths[:, -1] > self.limit) | (tf.strings.length(posts) > MAX_TEXT_BYTES)
        return tf.RaggedTensor.from_row_lengths(ids, sizes, validate=False), cut

    def read_replies(self, responses: tf.Tensor) -> Replies:
        ids = self.reply_ids(responses).to_tensor(self.pad)
        return Replies(ids, self.surfaces_of(ids))

    def reply_ids(self, responses: tf.Tensor) -> tf.RaggedTensor:
        """The ids of each whole reply, and the end token."""
        text = self.encode(tf.strings.substr(responses, 0, MAX_TEXT_BYTES))
        rows = tf.range(tf.size(responses) + 1)
        places = tf.range(tf.size(text.values)) + text.value_rowids()
        ids = tf.fill([tf.size(text.values) + tf.size(responses)], self.end)
        ids = tf.tensor_scatter_nd_update(ids, places[:, None], text.values)
        return tf.RaggedTensor.from_row_splits(ids, text.row_splits + rows, validate=False)

    def encode(self, texts: tf.Tensor) -> tf.RaggedTensor:
        """`[batch]` texts of any bytes to ids, with no template."""
        ids, rows = self.encoder(self.finish(texts))
        lengths = tf.math.unsorted_segment_sum(tf.ones_like(rows), rows, tf.size(texts))
        return tf.RaggedTensor.from_row_lengths(ids, lengths, validate=False)

    def finish(self, spelled: tf.Tensor) -> tf.Tensor:
        """Returns valid UTF-8 on one line, with single spaces."""
        valid = tf.strings.unicode_transcode(spelled, "UTF-8", "UTF-8", errors="ignore")
        return tf.strings.strip(tf.strings.regex_replace(valid, r"[\p{Cc}\p{Z}]+", " "))

    def last_turn(self, ids: tf.Tensor) -> tf.Tensor:
        """Marks the post in `[batch, time]` prompts, with the template's tokens around it."""
        ends = tf.cumsum(tf.cast(tf.equal(ids, self.end), tf.int32), axis=1, reverse=True)
        return (ends <= 1) & tf.not_equal(ids, self.pad)

    def before_closing(self, ids: tf.Tensor) -> tf.Tensor:
        """Marks `[batch, time]` prompts up to the end of the post's text."""
        is_end = tf.cast(tf.equal(ids, self.end), tf.int32)
        return tf.cumsum(is_end, axis=1, exclusive=True, reverse=True) > 0

    def post_text(self, ids: tf.Tensor) -> tf.Tensor:
        """Marks the post's own tokens in `[batch, time]` prompts."""
        turn = self.last_turn(ids) & self.before_closing(ids)
        return turn & (tf.cumsum(tf.cast(turn, tf.int32), 1) >= len(self.template.after_assistant))

    def closings(self, remarks: Sequence[str]) -> tf.Tensor:
        """Returns, for each remark, padded ids that add it to a post and end the prompt."""
        texts = ["".join(f" {word}" for word in remark.split()) for remark in remarks]
        ids, rows = self.encoder(tf.constant(texts))
        said = tf.RaggedTensor.from_value_rowids(ids, rows, len(texts)).to_tensor(self.pad)
        return tf.concat([said, [self.template.after_post[:-1]] * len(texts)], axis=1)
