"""What MojiTalk's Reinforced CVAE adds: a classifier rewards the right emoji."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.search import search
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.classifier import NeuralClassifier, load_classifier
from keras_tgeacm.labelling.training import train_classifier
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import State, without_gradient
from keras_tgeacm.layers.term import Term
from keras_tgeacm.models.response_model import ResponseModel

type Judge = Callable[[tf.Tensor], tf.Tensor]
"""`[batch]` texts to `[batch, emotions]` probabilities. It is frozen, and never saved."""


def load_judge(
    path: str | None, corpus: Corpus, emotions: Sequence[str], frequencies: Sequence[float]
) -> Judge:
    """Opens the classifier at `path`, or trains one on `corpus`."""
    if path:
        classifier = load_classifier(path)
    else:
        logging.getLogger(__name__).info("No model.reward_classifier was given: training one.")
        with tempfile.TemporaryDirectory() as folder:
            classifier = train_classifier("bilstm", corpus.folder, Path(folder, "reward"))
    if not isinstance(classifier, NeuralClassifier) or classifier.settings.kind != "bilstm":
        raise UserError(f"{path}: the reward must come from a bilstm classifier")
    learned = [name for name, share in zip(emotions, frequencies, strict=True) if share]
    if missing := [name for name in learned if name not in classifier.emotions]:
        raise UserError(f"the classifier {path} does not know {', '.join(missing)}")
    is_same = [[float(ours == theirs) for ours in emotions] for theirs in classifier.emotions]
    return lambda texts: classifier.graph_probabilities(texts) @ tf.constant(is_same)


def policy_gradient_terms(
    model: ResponseModel, judge: Judge, state: State, batch: Batch, emotion: tf.Tensor, noise: Noise
) -> dict[str, Term]:
    """`-lambda * J'`, where `J' = alpha * (R - r) * log p(roll-out)`."""
    rollout = _roll_out(model, state, batch.post, noise)
    generated, human = (judge(model.text.write(ids)) for ids in (rollout, batch.reply))
    reward, baseline = (tf.reduce_sum(p * emotion, axis=1) for p in (generated, human))
    rank = 1 + tf.reduce_sum(tf.cast(generated > reward[:, None], tf.int32), axis=1)
    advantage = tf.stop_gradient(rank_weight(rank) * (reward - baseline))
    has_emotion = tf.reduce_sum(emotion, axis=1)
    terms = {"reward": Term(reward, has_emotion), "baseline": Term(baseline, has_emotion)}
    if noise.training:
        nll = tf.reduce_sum(model.forced_nll(state, rollout, noise), axis=1)
        weight = model.settings.model.reward_weight * model.per_token
        terms["policy_gradient"] = Term(advantage * nll, weight=weight)
    return terms


def rank_weight(rank: tf.Tensor) -> tf.Tensor:
    """Alpha: a reply whose emoji already ranks high has less to learn."""
    return tf.where(rank == 1, 0.0, tf.where(rank <= 5, 0.5, 1.0))


def _roll_out(model: ResponseModel, state: State, post: tf.Tensor, noise: Noise) -> tf.Tensor:
    """`[batch, time]`: a sampled reply for each row, padded after its end token."""
    options = DecodingOptions(
        search="sample",
        top_k=model.settings.model.rollout_top_k,
        min_length=0,
        max_length=model.settings.text.max_length,
    )
    rows = RowOptions.constant(options, tf.shape(post)[0])
    found = search(model, without_gradient(state), post, rows, noise)
    longest = tf.reduce_max(tf.math.count_nonzero(found.words, axis=1))
    return tf.gather(found.words, tf.argsort(found.search))[:, :longest]
