"""Decides what to ask of a system, and turns its answers into statistics."""

import logging
import os
from collections.abc import Mapping, Sequence

import numpy as np

from keras_tgeacm.corpus.emotions import NEUTRAL
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.evaluation import model_metrics, text_metrics
from keras_tgeacm.evaluation.cases import Cases, Conversation
from keras_tgeacm.evaluation.judging import EmotionClassifier, Judge, without_emoticons
from keras_tgeacm.evaluation.memo import Memo
from keras_tgeacm.evaluation.similarity import Encoder, Similarity
from keras_tgeacm.evaluation.statistic import Items, Statistics
from keras_tgeacm.evaluation.systems import (
    ModelReplies,
    ModelScores,
    WrittenReplies,
    trained_emotions,
)
from keras_tgeacm.text.cleaning import unsegment
from keras_tgeacm.text.files import FilePath
from keras_tgeacm.text.lexicons import VadLexicon, read_vad_lexicon
from keras_tgeacm.text.tokenizer import segment

MOST_EMOTIONS_ASKED_OF_EVERY_POST = 10

logger = logging.getLogger("keras_tgeacm")


class Evaluator:
    """Measures every system with the same tokenizer, judge, lexicon and sentence encoder."""

    def __init__(
        self,
        judge: EmotionClassifier | FilePath | None = None,
        vad_lexicon: VadLexicon | FilePath | None = None,
        similarity: Encoder | bool = False,
    ) -> None:
        self.judge = None if judge is None else Judge(judge)
        if isinstance(vad_lexicon, str | os.PathLike):
            vad_lexicon = read_vad_lexicon(vad_lexicon)
        self.lexicon = vad_lexicon
        self.similarity = Similarity.chosen(similarity)
        self.words: Memo[str, list[str]] = Memo(_words)

    def measure_model(self, cases: Cases, replies: ModelReplies, scores: ModelScores) -> Statistics:
        """Returns every statistic that this kind of model can give."""
        model = scores.model
        judged = self.judge.known(trained_emotions(model)) if self.judge else []
        statistics = _probability_statistics(cases, scores)
        statistics |= {
            name: _pair_items(cases, [cases.pairs[row] for row in credits]).ratio(
                list(credits.values())
            )
            for name, credits in scores.recall_credits(cases).items()
            if credits
        }
        statistics |= self.measure_replies(cases, replies, trained_emotions(model))
        statistics |= _perception_statistics(cases, replies, model)
        if self.judge:
            statistics |= self._control(cases, replies, model, self.judge, judged)
            statistics |= _majority_statistics(cases, model, judged)
        return statistics

    def measure_replies(
        self, cases: Cases, system: ModelReplies | WrittenReplies, emotions: Sequence[str]
    ) -> Statistics:
        """Measures the system's own replies, and its replies with the references' emotions."""
        texts = system.texts((each, None) for each in cases.conversations)
        replies, posts = self.words(texts), self.words(each.post for each in cases.conversations)
        self.words(pair.response for pair in cases.pairs)  # Fills the memo in one batch.
        references = [self.words(group) for group in cases.references.values()]
        statistics = text_metrics.reply_statistics(posts, replies, references)
        if self.similarity:
            cosines = self.similarity(texts, list(cases.references.values()))
            statistics["embedding_similarity"] = cases.items(cases.conversations).ratio(cosines)
        if self.lexicon:
            statistics |= text_metrics.affect_statistics(replies, self.lexicon)
        if requests := cases.reference_requests(emotions):
            items, words = _items(cases, requests), self.words(system.texts(requests))
            for order in (1, 2, 3):
                ratio = text_metrics.distinct_ngrams(items, words, order)
                statistics[f"type_token_ratio_{order}"] = ratio
        if self.judge and (requests := cases.reference_requests(self.judge.known(emotions))):
            ranks = self.judge.ranks(system.texts(requests), [name for _, name in requests])
            statistics |= _top_accuracies("reference_emotion", _items(cases, requests), ranks)
        return statistics

    def _control(
        self, cases: Cases, system: ModelReplies, model: Responder, judge: Judge, judged: list[str]
    ) -> Statistics:
        emotions = [name for name in judged if name != NEUTRAL]
        of_every_post = len(model.emotions) <= MOST_EMOTIONS_ASKED_OF_EVERY_POST
        if of_every_post:
            requests = [(each, name) for name in emotions for each in cases.conversations]
        else:
            requests = cases.reference_requests(emotions)
        if not requests:
            return {}
        items, texts = _items(cases, requests), system.texts(requests)
        asked = [name for _, name in requests]
        statistics = {}
        for suffix, shown in (("", texts), ("_without_emoticons", without_emoticons(texts))):
            metric, right = f"emotion_control_accuracy{suffix}", judge.ranks(shown, asked) == 1
            statistics[metric] = items.ratio(right)
            for name in dict.fromkeys(asked):
                own = np.array(asked) == name
                statistics[f"{metric}_by_emotion/{name}"] = items.ratio(right & own, own)
        for name in emotions if of_every_post else []:
            replies = self.words(system.texts((each, name) for each in cases.conversations))
            share = text_metrics.commonest_share(cases.items(cases.conversations), replies)
            statistics[f"commonest_reply_share_by_emotion/{name}"] = share
        return statistics


def _words(texts: list[str]) -> list[list[str]]:
    """Segments afresh, so that the spaces of another segmenter change no word."""
    return list(segment(unsegment(text, segmented=True) for text in texts))


def _probability_statistics(cases: Cases, scores: ModelScores) -> Statistics:
    """Measures the likelihood of the references, and the forecast of their emotions."""
    model, pairs = scores.model, cases.pairs
    items, unguided = _pair_items(cases, pairs), scores(pairs, [None] * len(pairs))
    statistics = {}
    if model.gives_likelihood:
        statistics = model_metrics.likelihood_statistics(items, unguided)
    labels = [next(iter(pair.response_emotion), None) for pair in pairs]
    if unknown := sorted({name for name in labels if name and name not in model.emotions}):
        logger.warning("Emotion metrics leave out what the model lacks: %s", ", ".join(unknown))
    known = [place for place, name in enumerate(labels) if name in model.emotions]
    if not known:
        return statistics
    labelled = _pair_items(cases, [pairs[place] for place in known])
    truth = [model.emotions.index(str(labels[place])) for place in known]
    forecasts = {"class_frequency": np.tile(model.emotion_frequencies, (len(known), 1))}
    if model.takes_emotion:
        forecasts["emotion_selection"] = unguided.forecast[known]
    if model.takes_emotion and model.gives_likelihood:
        trained = trained_emotions(model)
        guided = scores(pairs, [name if name in trained else None for name in labels])
        statistics["perplexity_given_emotion"] = model_metrics.perplexity(items, guided)
    for prefix, forecast in forecasts.items():
        statistics |= model_metrics.selection_statistics(labelled, forecast, truth, prefix)
    return statistics


def _perception_statistics(cases: Cases, system: ModelReplies, model: Responder) -> Statistics:
    """Compares the emotion perceived in each post with the post's primary label."""
    labels: Mapping[Conversation, str] = {
        Conversation.of(pair): pair.post_emotion[0]
        for pair in reversed(cases.pairs)
        if pair.post_emotion and pair.post_emotion[0] in model.emotions
    }
    if not labels:
        return {}
    perceived = [reply.perceived for reply in system.replies((each, None) for each in labels)]
    return model_metrics.perception_statistics(cases.items(labels), perceived, [*labels.values()])


def _majority_statistics(cases: Cases, model: Responder, judged: list[str]) -> Statistics:
    """Scores a ranking of emotions by their training frequency, which ignores the reply."""
    order = np.argsort(np.negative(model.emotion_frequencies), kind="stable")
    rank = {model.emotions[index]: place for place, index in enumerate(order, 1)}
    requests = cases.reference_requests(judged)
    ranks = np.array([rank[name] for _, name in requests])
    return _top_accuracies("majority", _items(cases, requests), ranks) if requests else {}


def _top_accuracies(prefix: str, items: Items, ranks: np.ndarray) -> Statistics:
    return {f"{prefix}_top_{top}": items.ratio(ranks <= top) for top in (1, 5)}


def _items(cases: Cases, requests: Sequence[tuple[Conversation, str]]) -> Items:
    return cases.items(conversation for conversation, _ in requests)


def _pair_items(cases: Cases, pairs: Sequence[Pair]) -> Items:
    return cases.items(map(Conversation.of, pairs))
