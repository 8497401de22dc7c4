"""The one decoding loop. Greedy search and sampling are beams of width one."""

from typing import Any, NamedTuple

import tensorflow as tf

from keras_tgeacm.decoding.candidates import candidates
from keras_tgeacm.decoding.contract import Decodable
from keras_tgeacm.decoding.listeners import tell
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.selection import (
    best_of_each_hypothesis,
    best_of_each_search,
    sampling_ranks,
)
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import changing_parts, take, with_changing_parts
from keras_tgeacm.text.codec import Copyable


class Hypotheses(NamedTuple):
    search: tf.Tensor
    """`[hypotheses]`: the row that each grew from."""
    words: tf.Tensor
    """`[hypotheses, time]`, with the end token if it came before the length limit."""
    score: tf.Tensor
    attention: tf.Tensor
    """`[hypotheses, post time]`, summed over the steps."""


def search(
    model: Decodable,
    state: Any,
    post: tf.Tensor,
    options: RowOptions,
    noise: Noise,
    copyable: Copyable | None = None,
) -> Hypotheses:
    """Runs one search for each row of `post`, and returns all finished hypotheses.

    `state` holds a row for each search, and then as many again for each contrast. A finished
    hypothesis leaves the batch and narrows its beam, so no work is spent on it.
    """
    text, runs = model.text, 1 + len(options.contrasts)
    width = tf.where(options.is_search("beam"), options["beam_width"], 1)
    count = tf.maximum(width, options["top_k"]) if options.needs_shortlist else width
    longest = tf.reduce_max(tf.concat([options["max_length"], [1]], axis=0))

    def advance(
        previous: tf.Tensor, live: Hypotheses, parts: Any, room: tf.Tensor, done: Hypotheses
    ) -> Any:
        time, size = tf.shape(live.words)[1], tf.size(previous)
        own = options.take(live.search)
        vectors = model.embed(tf.tile(text.known(previous), [runs]))
        features, following, attention = model.step(vectors, with_changing_parts(state, parts))
        words, scores = candidates(
            model,
            _output_inputs_by_run(model, features, following, runs),
            tf.gather(post, live.search),
            live.words,
            take(copyable, live.search),
            own,
            tf.gather(count, live.search),
        )

        ranks = scores
        if "sample" in options.features:
            own_noise = Noise(tf.gather(noise.seeds, live.search)).fork(time)
            ranks = sampling_ranks(words, scores, own, own_noise)
        if "beam" in options.features:
            chosen = best_of_each_search(live.score[:, None] + ranks, live.search, room)
        else:
            chosen = best_of_each_hypothesis(ranks)

        parents, word = chosen[:, 0], tf.gather_nd(words, chosen)
        grown = take(live._replace(attention=live.attention + attention[:size]), parents)
        grown = grown._replace(
            words=tf.concat([grown.words, word[:, None]], axis=1),
            score=grown.score + tf.gather_nd(scores, chosen),
        )
        ends = tf.equal(word, text.end) | (time + 1 >= tf.gather(own["max_length"], parents))
        going, ended = tf.where(~ends)[:, 0], take(grown, tf.where(ends)[:, 0])
        padding = [[0, 0], [0, longest - time - 1]]
        ended = ended._replace(words=tf.pad(ended.words, padding, constant_values=text.pad))
        if options.tickets is not None:
            so_far = text.write_settled(grown.words, take(copyable, grown.search))
            with tf.control_dependencies([tell(tf.gather(options.tickets, grown.search), so_far)]):
                going = tf.identity(going)
        survivors = tf.gather(parents, going) + size * tf.range(runs)[:, None]
        return (
            tf.gather(word, going),
            take(grown, going),
            take(changing_parts(following), tf.reshape(survivors, [-1])),
            tf.tensor_scatter_nd_sub(room, ended.search[:, None], tf.ones_like(ended.search)),
            tf.nest.map_structure(lambda *parts: tf.concat(parts, axis=0), done, ended),
        )

    # Grappler mistakes a size that it knows on entry for one that never changes, so these are
    # computed from the data.
    none = tf.minimum(tf.reduce_min(post), 0)
    every = tf.range(tf.shape(post)[0] + none)

    def unstarted(rows: tf.Tensor, time: tf.Tensor) -> Hypotheses:
        size = tf.size(rows)
        attention = tf.zeros([size, tf.shape(post)[1]])
        return Hypotheses(rows, tf.zeros([size, time], tf.int32), tf.zeros([size]), attention)

    state = take(state, tf.range(runs * tf.size(every)))
    first = (
        tf.fill(tf.shape(every), text.start),
        unstarted(every, none),
        changing_parts(state),
        width,
        unstarted(every[:none], longest),
    )
    any_hypotheses = Hypotheses(*(tf.TensorShape([None] * rank) for rank in (1, 2, 1, 2)))
    any_rows = tf.TensorShape([None])
    any_state = [any_rows + part.shape[1:] for part in first[2]]
    return tf.while_loop(
        lambda previous, *_: tf.size(previous) > 0,
        advance,
        first,
        shape_invariants=(any_rows, any_hypotheses, any_state, any_rows, any_hypotheses),
        parallel_iterations=1,
    )[-1]


def _output_inputs_by_run(model: Decodable, features: tf.Tensor, state: Any, runs: int) -> list:
    """What the output layer reads at this step, apart for each run of the decoder."""
    inputs = model.output_inputs(tf.expand_dims(features, 1), state)
    parts = [tf.split(tf.squeeze(part, 1), runs) for part in tf.nest.flatten(inputs)]
    return [tf.nest.pack_sequence_as(inputs, list(run)) for run in zip(*parts, strict=True)]
