"""The reply source of the models that write: from raw conversations to finished replies."""

from typing import Any

import tensorflow as tf

from keras_tgeacm.decoding import scoring
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.emotion_requests import settled_emotion
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.rules import Run
from keras_tgeacm.decoding.search import Hypotheses, search
from keras_tgeacm.decoding.source import Tensors
from keras_tgeacm.layers.emotion_choice import normalized
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import take
from keras_tgeacm.text.codec import Copyable, TextCodec


class Generator:
    """A `ReplySource` that searches over a model's decoding steps."""

    def __init__(self, model: Decodable) -> None:
        self.model = model

    @property
    def resources(self) -> list[Any]:
        return self.model.text.resources

    def reply(
        self, post: tf.Tensor, context: tf.Tensor, mixes: tf.Tensor, options: RowOptions
    ) -> Tensors:
        model, count = self.model, tf.size(post)
        if adds_empty := any(contrast.needs_empty_prompt for contrast in options.contrasts):
            post, context = (tf.concat([texts, [""]], axis=0) for texts in (post, context))
        prompts = model.text.read_prompts(post, context)
        noise = Noise.of_words(prompts.words)
        encoded, choice = model.read(prompts.ids, noise)
        if adds_empty:
            prompts, choice = take((prompts, choice), tf.range(count))
        noise = Noise(noise.seeds[:count]).fork(options["seed"])
        emotion = settled_emotion(choice, mixes, model.emotion_frequencies, options, noise)

        rows, search_noise = _searches(options, noise)
        own, unspecified = Run(rows, tf.gather(emotion, rows)), tf.gather(choice.unspecified, rows)
        runs = [own, *(each.other_run(own, unspecified, count) for each in options.contrasts)]
        joined = Run(*(tf.concat(parts, axis=0) for parts in zip(*runs, strict=True)))
        run_noise = Noise(tf.tile(search_noise.seeds, [len(runs)]))
        state = model.start(take(encoded, joined.prompts), joined.emotion, run_noise)

        copyable = Copyable(prompts.ids.sources, prompts.words) if model.copies else None
        ids = tf.gather(prompts.ids.post, rows)
        found = search(model, state, ids, options.take(rows), search_noise, take(copyable, rows))
        found = found._replace(search=tf.gather(rows, found.search))
        return {
            **_ranked(model.text, found, options, copyable),
            "post_emotion": choice.perceived,
            "response_emotion": normalized(emotion) if model.takes_emotion else choice.forecast,
            "post_words": prompts.words[:, : tf.shape(ids)[1]],
            "prompt_tokens": tf.reduce_sum(tf.cast(tf.not_equal(prompts.words, ""), tf.int32), 1),
            "cut": prompts.cut,
        }

    def score(
        self,
        post: tf.Tensor,
        context: tf.Tensor,
        response: tf.Tensor,
        mixes: tf.Tensor,
        exported: bool,
    ) -> Tensors:
        estimate = self.model.path_nll if exported else self.model.estimate_nll
        return scoring.score(self.model, estimate, post, context, response, mixes)

    def rank(self, post: tf.Tensor, context: tf.Tensor, response: tf.Tensor) -> tf.Tensor:
        return scoring.mutual_information(self.model, post, context, response)


def _searches(options: RowOptions, noise: Noise) -> tuple[tf.Tensor, Noise]:
    """The row and the noise of each search. Each sample to rerank is a search of its own."""
    if "sample" not in options.features:
        return tf.range(tf.size(noise.seeds)), noise.fork(0)
    samples = tf.where(options.is_search("sample"), options["samples"], 1)
    rows, numbers = tf.unstack(tf.cast(tf.where(tf.sequence_mask(samples)), tf.int32), 2, axis=1)
    return rows, Noise(tf.gather(noise.seeds, rows)).fork(numbers)


def _ranked(
    text: TextCodec, found: Hypotheses, options: RowOptions, copyable: Copyable | None
) -> Tensors:
    """Each post's best hypotheses, by their length-normalised scores."""
    is_real = tf.not_equal(found.words, text.pad)
    lengths = tf.reduce_sum(tf.cast(is_real, tf.float32), axis=1)
    scores = found.score / lengths ** tf.gather(options["length_penalty"], found.search)
    by_score = tf.math.top_k(scores, tf.size(scores)).indices
    by_post = tf.math.top_k(-tf.gather(found.search, by_score), tf.size(scores)).indices
    order = tf.gather(by_score, by_post)

    posts = tf.size(options["n_best"])
    sizes = tf.math.unsorted_segment_sum(tf.ones_like(order), found.search, posts)
    kept = tf.minimum(sizes, options["n_best"])
    ranks = tf.range(tf.reduce_max(tf.concat([kept, [1]], axis=0)))
    is_kept = ranks < kept[:, None]
    best = tf.gather(order, tf.cumsum(sizes, exclusive=True)[:, None] + tf.where(is_kept, ranks, 0))
    words, rows = take((found.words, found.search), tf.reshape(best, [-1]))
    texts = tf.reshape(text.write(words, take(copyable, rows)), tf.shape(best))
    is_word = is_real & tf.not_equal(found.words, text.end)
    return {
        "response": texts[:, 0],
        "alternatives": tf.where(is_kept, texts, ""),
        "scores": tf.where(is_kept, tf.gather(scores, best), 0.0),
        "found": kept,
        "attention": normalized(tf.gather(found.attention, best[:, 0])),
        "reply_tokens": tf.reduce_sum(tf.cast(tf.gather(is_word, best[:, 0]), tf.int32), axis=1),
    }
