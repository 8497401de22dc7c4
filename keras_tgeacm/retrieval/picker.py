"""The reply source of the retriever: from raw conversations to stored replies, in the graph."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.emotion_requests import settled_emotion
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.source import Tensors
from keras_tgeacm.layers.block import IMPOSSIBLE
from keras_tgeacm.layers.emotion_choice import EmotionChoice, normalized
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.retrieval.calibration import Calibration
from keras_tgeacm.retrieval.encoder import DualEncoder, Encoded
from keras_tgeacm.retrieval.feelings import Feelings
from keras_tgeacm.retrieval.fit import fit_scores
from keras_tgeacm.retrieval.index import Query, ReplyIndex, free_variable
from keras_tgeacm.retrieval.ngrams import NgramReader, newest_first
from keras_tgeacm.text.codec import MAX_CONTEXT_BYTES, last_turns
from keras_tgeacm.text.normalization import MAX_TEXT_BYTES

_SHORTLIST, _STEERED_SHORTLIST = 200, 100
_ASKED_WEIGHT, _SELECTED_WEIGHT = 10.0, 1.5
"""An emotion that was asked for or drawn decides; a forecast only tips the balance."""
_MOST_ALTERNATIVES = 64
_POST_EMPHASIS = 0.6
"""Extra weight for the post's words. Without it, a whole thread tends to get one reply."""


class _Conversations(NamedTuple):
    turns: tf.Tensor
    encoded: Encoded
    choice: EmotionChoice
    post_tfidf: tf.Tensor
    said: tf.RaggedTensor


class _Pick(NamedTuple):
    rows: tf.Tensor
    """Stored replies, best first, padded to `_MOST_ALTERNATIVES`."""
    scores: tf.Tensor
    fit: tf.Tensor
    """Of the first."""
    best_fit: tf.Tensor
    """Of the reply that would be first with no emotion asked for and no sampling."""


class Picker:
    """A `ReplySource`. It answers one conversation at a time, so memory stays that of one."""

    def __init__(
        self,
        encoder: DualEncoder,
        feelings: Feelings,
        frequencies: Sequence[float],
        default_options: DecodingOptions,
    ) -> None:
        self.encoder, self.feelings, self.reader = encoder, feelings, NgramReader()
        self.frequencies, self.default_options = list(frequencies), default_options
        self.index = ReplyIndex(encoder.units, len(frequencies))
        self.fallback = free_variable("", [])
        self.calibration = free_variable(list(Calibration()), [len(Calibration._fields)])

    @property
    def resources(self) -> list[Any]:
        return self.reader.resources

    def reply(
        self, post: tf.Tensor, context: tf.Tensor, mixes: tf.Tensor, options: RowOptions
    ) -> Tensors:
        asked, index = self._read(post, context), self.index
        noise = Noise.of_words(asked.turns).fork(options["seed"])
        emotion = normalized(settled_emotion(asked.choice, mixes, self.frequencies, options, noise))
        is_committed = tf.reduce_any(mixes > 0, axis=1) | options["draw_emotion"]
        weights = tf.where(is_committed, _ASKED_WEIGHT, _SELECTED_WEIGHT)
        weights *= 1 + options["emotion_strength"]
        picks = self._picks(asked, weights[:, None] * (emotion - self.frequencies), options, noise)
        slope, intercept, least_fit = tf.unstack(self.calibration.read_value())
        first, is_found = picks.rows[:, 0], picks.scores > IMPOSSIBLE / 2
        falls_back = (picks.best_fit < least_fit) | ~is_found[:, 0]

        found = tf.minimum(tf.reduce_sum(tf.cast(is_found, tf.int32), axis=1), options["n_best"])
        found = tf.where(falls_back, 1, found)
        width = tf.reduce_max(tf.concat([found, [1]], 0))
        is_kept = tf.range(width) < found[:, None]
        texts = tf.gather(index["responses"], picks.rows[:, :width])
        texts = tf.where(falls_back[:, None], self.fallback.read_value(), texts)
        turn_tokens = self.reader.token_counts(tf.reshape(asked.turns, [-1]))
        return {
            "response": texts[:, 0],
            "alternatives": tf.where(is_kept, texts, ""),
            "scores": tf.where(is_kept & is_found[:, :width], picks.scores[:, :width], 0.0),
            "found": found,
            "confidence": tf.where(is_found[:, 0], tf.sigmoid(slope * picks.fit + intercept), 0.0),
            "matched_post": tf.where(falls_back, "", tf.gather(index["posts"], first)),
            "post_emotion": asked.choice.perceived,
            "response_emotion": tf.where(
                (is_committed | falls_back)[:, None], emotion, tf.gather(index["emotions"], first)
            ),
            # A retriever has no attention to show.
            "post_words": tf.fill([tf.size(post), 1], ""),
            "attention": tf.zeros([tf.size(post), 1]),
            "prompt_tokens": tf.reduce_sum(tf.reshape(turn_tokens, tf.shape(asked.turns)), axis=1),
            "reply_tokens": self.reader.token_counts(texts[:, 0]),
            "cut": tf.strings.length(post) > MAX_TEXT_BYTES,
        }

    def score(
        self,
        post: tf.Tensor,
        context: tf.Tensor,
        response: tf.Tensor,
        mixes: tf.Tensor,
        exported: bool,
    ) -> Tensors:
        plain = tf.strings.regex_replace(self.reader.normalize(response), " ", "")
        none = tf.zeros([tf.size(post)], tf.int32)
        return {
            "nll": tf.fill([tf.size(post)], float("nan")),
            "tokens": self.reader.token_counts(response),
            "characters": tf.strings.length(plain, unit="UTF8_CHAR"),
            "unknown_words": none,
            "unknown_characters": none,
            "forecast": self._read(post, context).choice.forecast,
        }

    def rank(self, post: tf.Tensor, context: tf.Tensor, response: tf.Tensor) -> tf.Tensor:
        """The score that `reply` picks by with the default options. Any text can have one."""
        keys = tf.strings.join([tf.as_string(tf.strings.length(post)), post, context], " ")
        distinct, numbers = tf.unique(keys)
        firsts = tf.math.unsorted_segment_min(tf.range(tf.size(post)), numbers, tf.size(distinct))
        asked = self._read(tf.gather(post, firsts), tf.gather(context, firsts))
        shifts = self._default_shifts(asked)
        given = self.reader.bags(response)

        def score_candidates(number: tf.Tensor, scores: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            rows = tf.cast(tf.where(tf.equal(numbers, number)), tf.int32)
            query = self._query(asked, number)
            shortlist = _top(self.index.rough_scores(query), _SHORTLIST)
            stored = self.index.bags(shortlist.indices)
            replies = self.encoder.replies(stored.followed_by(given.take(rows[:, 0])))
            fits = fit_scores(self.encoder, query, replies, shortlist.values)
            fits += tf.linalg.matvec(self.feelings.of_replies(replies), shifts[number])
            return number + 1, tf.tensor_scatter_nd_update(scores, rows, fits[stored.count :])

        start = (0, tf.zeros([tf.size(post)]))
        return tf.while_loop(lambda n, _: n < tf.size(distinct), score_candidates, start)[1]

    def default_picks(self, post: tf.Tensor, context: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the vector and the fit of each conversation's best reply, for calibration."""
        asked = self._read(post, context)
        options = RowOptions.constant(DecodingOptions(), tf.size(post))
        picks = self._picks(
            asked, self._default_shifts(asked), options, Noise.of_words(asked.turns)
        )
        return self.encoder.replies(self.index.bags(picks.rows[:, 0])).vectors, picks.fit

    def _read(self, post: tf.Tensor, context: tf.Tensor) -> _Conversations:
        turns = newest_first(post, context, self.encoder.turns - 1)
        bags = self.reader.bags(tf.reshape(turns, [-1]))
        encoded, said = self.encoder.conversations(bags), last_turns(context, MAX_CONTEXT_BYTES)
        choice = self.feelings.choice(bags, encoded)
        is_post = tf.cast(tf.equal(bags.texts % self.encoder.turns, 0), tf.float32)
        post_tfidf = self.encoder.vocabulary.tfidf(bags, encoded.lookup) * is_post
        encoded = encoded._replace(weights=encoded.weights * (1 + _POST_EMPHASIS * is_post))
        said = said.with_values(self.reader.fingerprints(said.values))
        return _Conversations(turns, encoded, choice, post_tfidf, said)

    def _default_shifts(self, asked: _Conversations) -> tf.Tensor:
        """`[batch, emotions]`: what a reply gains by each emotion when none is asked for."""
        weight = _SELECTED_WEIGHT * (1 + self.default_options.emotion_strength)
        return weight * (normalized(asked.choice.vector) - self.frequencies)

    def _query(self, asked: _Conversations, number: tf.Tensor) -> Query:
        encoded, said = asked.encoded, asked.said
        own = slice(*tf.unstack(tf.searchsorted(encoded.bags.texts, [number, number + 1]), 2))
        return Query(
            self.encoder.scale * encoded.vectors[number],
            encoded.bags.ids[own],
            encoded.weights[own],
            asked.post_tfidf[own],
            said.values[said.row_splits[number] : said.row_splits[number + 1]],
        )

    def _picks(
        self, asked: _Conversations, shifts: tf.Tensor, options: RowOptions, noise: Noise
    ) -> _Pick:
        usual_shifts = self._default_shifts(asked)
        temperatures = tf.where(options.is_search("sample"), options["temperature"], 0.0)
        draws = temperatures[:, None] * noise.gumbel("reply", _SHORTLIST + _STEERED_SHORTLIST)
        top_k = tf.where(options.is_search("sample"), options["top_k"], _MOST_ALTERNATIVES)

        def pick(number: tf.Tensor) -> _Pick:
            query, index = self._query(asked, number), self.index
            rough = self.index.rough_scores(query)
            shift = index.products("emotions", shifts[number])
            shortlist, steered = _top(rough, _SHORTLIST), _top(rough + shift, _STEERED_SHORTLIST)
            rows = tf.unique(tf.concat([shortlist.indices, steered.indices], 0)).y
            replies = self.encoder.replies(index.bags(rows))
            fits = fit_scores(self.encoder, query, replies, shortlist.values)
            fits = tf.where(tf.gather(rough, rows) > IMPOSSIBLE / 2, fits, IMPOSSIBLE)
            usual = fits + tf.linalg.matvec(
                tf.gather(index["emotions"], rows), usual_shifts[number]
            )

            scores = fits + tf.gather(shift, rows)
            best = _best_of_each_text(scores, tf.gather(index["fingerprints"], rows))
            best = best[: top_k[number]]
            drawn = tf.gather(scores, best) + draws[number, : tf.size(best)]
            best = tf.gather(best, _top(drawn, _MOST_ALTERNATIVES).indices)
            return _Pick(
                _padded(tf.gather(rows, best), 0),
                _padded(tf.gather(scores, best), IMPOSSIBLE),
                fits[best[0]],
                fits[tf.argmax(usual)],
            )

        row, number = [_MOST_ALTERNATIVES], tf.TensorSpec([])
        signature = _Pick(tf.TensorSpec(row, tf.int32), tf.TensorSpec(row), number, number)
        pick = tf.autograph.experimental.do_not_convert(pick)
        return tf.map_fn(pick, tf.range(tf.shape(shifts)[0]), fn_output_signature=signature)


def _top(scores: tf.Tensor, most: int | tf.Tensor) -> Any:
    return tf.math.top_k(scores, tf.minimum(most, tf.size(scores)))


def _best_of_each_text(scores: tf.Tensor, fingerprints: tf.Tensor) -> tf.Tensor:
    """Places in `scores`, best first, without those that repeat a better one's text."""
    order = _top(scores, tf.size(scores)).indices
    texts, numbers = tf.unique(tf.gather(fingerprints, order))
    firsts = tf.math.unsorted_segment_min(tf.range(tf.size(order)), numbers, tf.size(texts))
    return tf.gather(order, firsts)


def _padded(values: tf.Tensor, filler: float) -> tf.Tensor:
    padding = [[0, _MOST_ALTERNATIVES - tf.size(values)]]
    return tf.ensure_shape(tf.pad(values, padding, constant_values=filler), [_MOST_ALTERNATIVES])
