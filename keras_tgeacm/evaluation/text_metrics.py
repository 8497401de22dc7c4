"""Metrics that need only the words of the replies: BLEU, ROUGE-L, diversity and relevance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from types import SimpleNamespace

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU

from keras_tgeacm.evaluation.statistic import Items, Statistic, Statistics
from keras_tgeacm.text.lexicons import VadLexicon

Words = Sequence[str]

AFFECT_THRESHOLDS = (1, 2, 3)
_BLEU_ORDER = 4


def reply_statistics(
    posts: Sequence[Words], replies: Sequence[Words], references: Sequence[Sequence[Words]]
) -> Statistics:
    """Measures one reply to each post. Shuffled replies give the score of ignoring the post."""
    items = Items(range(len(posts)), len(posts))
    matches = _bleu_matches(replies, references)
    statistics = {
        "bleu_1": Statistic(matches, partial(_bleu, order=1)),
        "bleu_2": Statistic(matches, partial(_bleu, order=2)),
        "bleu_4": Statistic(matches, partial(_bleu, order=4)),
        "rouge_l": items.ratio(_rouge_l(replies, references)),
        "distinct_1": distinct_ngrams(items, replies, 1),
        "distinct_2": distinct_ngrams(items, replies, 2),
        "mean_length": items.ratio([len(reply) for reply in replies]),
        "commonest_reply_share": commonest_share(items, replies),
        "word_loop_share": items.ratio([_has_loop(reply) for reply in replies]),
        "post_word_share": items.ratio(list(map(_shares_a_word, posts, replies, strict=True))),
    }
    if len(posts) > 1:
        shuffled = [replies[place] for place in derangement(len(replies))]
        matches = _bleu_matches(shuffled, references)
        statistics["shuffled_bleu_2"] = Statistic(matches, partial(_bleu, order=2))
        sharing = list(map(_shares_a_word, posts, shuffled, strict=True))
        statistics["shuffled_post_word_share"] = items.ratio(sharing)
    return statistics


def distinct_ngrams(items: Items, replies: Iterable[Words], order: int) -> Statistic:
    """Returns Distinct-n, or the type-token ratio: distinct n-grams over all n-grams."""
    return items.distinct((_ngrams(reply, order) for reply in replies), per_token=True)


def commonest_share(items: Items, replies: Sequence[Words]) -> Statistic:
    [(commonest, _)] = Counter(map(tuple, replies)).most_common(1)
    return items.ratio([tuple(reply) == commonest for reply in replies])


def affect_statistics(replies: Sequence[Words], lexicon: VadLexicon) -> Statistics:
    """Counts the distinct words whose centred VAD vector is longer than each threshold."""
    words = list({word for reply in replies for word in reply})
    strength = dict(zip(words, np.linalg.norm(lexicon.vectors(words), axis=1), strict=True))
    items = Items(range(len(replies)), len(replies))
    return {
        f"affect_rich_words_{threshold}": items.distinct(
            [[word for word in reply if strength[word] > threshold] for reply in replies],
            per_token=False,
        )
        for threshold in AFFECT_THRESHOLDS
    }


def bleu_signature(reference_counts: Iterable[int]) -> str:
    metric = BLEU(tokenize="none", max_ngram_order=_BLEU_ORDER)
    counts = set(reference_counts)
    metric.num_refs = counts.pop() if len(counts) == 1 else -1  # sacrebleu prints -1 as "var".
    return f"{metric.get_signature()}|words:jieba,lower-cased"


def derangement(count: int) -> np.ndarray:
    """Returns a fixed shuffle that leaves nothing in its place."""
    cycle = np.random.default_rng(0).permutation(count)
    places = np.empty(count, int)
    places[cycle] = np.roll(cycle, 1)
    return places


def _bleu_matches(replies: Sequence[Words], references: Sequence[Sequence[Words]]) -> np.ndarray:
    """Returns each reply's length, nearest reference length, matched n-grams and all n-grams."""
    # Effective order changes no count. It keeps sacrebleu from warning about single sentences.
    metric = BLEU(tokenize="none", max_ngram_order=_BLEU_ORDER, effective_order=True, force=True)
    scores = (
        metric.sentence_score(" ".join(reply), [" ".join(words) for words in group])
        for reply, group in zip(replies, references, strict=True)
    )
    return np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in scores], float)


def _bleu(sums: np.ndarray, order: int) -> np.ndarray:
    def corpus_bleu(length: int, reference_length: int, *counts: int) -> float:
        matched, total = list(counts[:order]), list(counts[_BLEU_ORDER:][:order])
        return BLEU.compute_bleu(
            matched, total, length, reference_length, "exp", max_ngram_order=order
        ).score

    rows = np.atleast_2d(sums).round().astype(int).tolist()
    return np.reshape([min(corpus_bleu(*row) / 100, 1.0) for row in rows], sums.shape[:-1])


def _rouge_l(replies: Sequence[Words], references: Sequence[Sequence[Words]]) -> list[float]:
    """Returns each reply's F1 against its best reference."""
    # The texts are words already. The library's own tokenizer would drop all Chinese.
    scorer = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=list))
    return [
        scorer.score_multi(group, reply)["rougeL"].fmeasure
        for reply, group in zip(replies, references, strict=True)
    ]


def _ngrams(words: Words, order: int) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(order)), strict=False)


def _has_loop(words: Words) -> bool:
    return any(first == second == third for first, second, third in _ngrams(words, 3))


def _shares_a_word(post: Words, reply: Words) -> bool:
    return any(len(word) > 1 and word[0].isalnum() for word in set(post).intersection(reply))
