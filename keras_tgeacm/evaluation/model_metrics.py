"""Metrics of a model's probabilities: likelihood, and emotion selection and perception."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from keras_tgeacm.decoding.answers import Scores
from keras_tgeacm.evaluation.statistic import Items, Statistic, Statistics, quotient

_SMALLEST_PROBABILITY = 1e-7


def likelihood_statistics(items: Items, scores: Scores) -> Statistics:
    return {
        "perplexity": perplexity(items, scores),
        "bits_per_character": items.ratio(scores.bits, scores.characters + 1),
        "unknown_word_rate": items.ratio(scores.unknown_words, scores.tokens - 1),
    }


def perplexity(items: Items, scores: Scores) -> Statistic:
    return items.ratio(scores.nll, scores.tokens, lambda sums: np.exp(quotient(sums)))


def selection_statistics(
    items: Items, forecast: np.ndarray, labels: Sequence[int], prefix: str
) -> Statistics:
    """Scores `forecast`, `[items, emotions]`, against the primary emotion of each reference."""
    forecast = np.maximum(forecast.astype(float), _SMALLEST_PROBABILITY)
    forecast /= forecast.sum(axis=1, keepdims=True)
    one_hot = np.eye(forecast.shape[1])
    chosen, truth = one_hot[forecast.argmax(axis=1)], one_hot[list(labels)]
    f1_terms = items.sums(np.hstack([2 * chosen * truth, chosen + truth]))
    return {
        f"{prefix}_accuracy": items.ratio((chosen * truth).sum(axis=1)),
        f"{prefix}_macro_f1": Statistic(f1_terms, _macro_f1),
        f"{prefix}_log_loss": items.ratio(-(truth * np.log(forecast)).sum(axis=1)),
    }


def perception_statistics(
    items: Items, perceived: Sequence[str], labels: Sequence[str]
) -> Statistics:
    """Returns the accuracy of `perceived`, and of always naming the commonest label."""
    [(commonest, _)] = Counter(labels).most_common(1)
    truth = np.array(labels)
    return {
        "perceived_emotion_accuracy": items.ratio(truth == np.array(perceived)),
        "commonest_post_emotion_share": items.ratio(truth == commonest),
    }


def _macro_f1(sums: np.ndarray) -> np.ndarray:
    """Averages the F1 of the emotions that are labelled or chosen."""
    twice_right, occurrences = np.split(sums, 2, axis=-1)
    f1 = twice_right / np.maximum(occurrences, 1)
    return quotient(np.stack([f1.sum(axis=-1), (occurrences > 0).sum(axis=-1)], axis=-1))
