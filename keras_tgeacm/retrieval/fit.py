"""The score by which a reply is picked from the shortlist."""

import tensorflow as tf

from keras_tgeacm.retrieval.encoder import DualEncoder, Encoded
from keras_tgeacm.retrieval.index import Query
from keras_tgeacm.retrieval.ngrams import EDGE, KINDS

# Chosen on Weibo's validation split, by recall and by model-labelled ratings of picked replies.
DENSE, LEXICAL, USUAL_MEANING, USUAL_WORDING, ECHO, UNPROMPTED = 0.2, 2.7, 0.5, 8.0, 8.0, 0.3
ECHO_FROM = 0.5
VOTE_ECHO, VOTE_ECHO_FROM, VOTE_TEMPERATURE = 12.0, 0.35, 2.0


def fit_scores(encoder: DualEncoder, query: Query, replies: Encoded, rough: tf.Tensor) -> tf.Tensor:
    """Scores `replies` for one conversation.

    The first replies are its shortlist, with their `rough` scores. The best match among many is
    often a fluke or a copy of the post, so the shortlist votes on what such a conversation is
    usually answered with, and a reply gains by being like that.
    """
    bags, lookup, weights = replies.bags, replies.lookup, query.weights
    distinct, places = tf.unique(tf.concat([bags.ids, query.ngrams], 0))
    replied, asked = places[: tf.size(bags.ids)], places[tf.size(bags.ids) :]

    def pooled(values: tf.Tensor, at: tf.Tensor) -> tf.Tensor:
        """For each n-gram of the replies, the sum of the `values` that are for the same n-gram."""
        return tf.gather(tf.math.unsorted_segment_sum(values, at, tf.size(distinct)), replied)

    topicality = lookup.spread(tf.gather(encoder.vocabulary.topicality.value, lookup.rows))
    is_content = tf.cast(tf.not_equal(bags.ids % len(KINDS), EDGE), tf.float32)
    is_shared = tf.minimum(pooled(tf.ones_like(weights), asked), 1)
    content = encoder.vocabulary.rarities(lookup) * is_content
    echo = tf.math.divide_no_nan(bags.sums(content * is_shared), bags.sums(content))

    voters = tf.size(rough)
    merit = rough - VOTE_ECHO * tf.nn.relu(echo[:voters] - VOTE_ECHO_FROM)
    votes = tf.pad(tf.nn.softmax(merit / VOTE_TEMPERATURE), [[0, bags.count - voters]])
    usual_vector = tf.linalg.matvec(replies.vectors, votes, transpose_a=True)
    tfidf = encoder.vocabulary.tfidf(bags, lookup)

    target = DENSE * query.vector + USUAL_MEANING * encoder.scale * usual_vector
    return (
        tf.linalg.matvec(replies.vectors, target)
        + LEXICAL * tf.math.log1p(bags.sums(replies.weights * pooled(weights, asked)))
        + USUAL_WORDING * bags.sums(tfidf * pooled(tfidf * bags.spread(votes), replied))
        - ECHO * tf.nn.relu(echo - ECHO_FROM)
        - UNPROMPTED * bags.sums(topicality * is_content * (1 - is_shared))
    )
