"""Every metric's key, and how it is shown to a reader."""

from typing import NamedTuple

HIGHER, LOWER, NEITHER = 1, -1, 0


class Metric(NamedTuple):
    label: str
    better: int = HIGHER
    digits: int = 3

    def format(self, value: float | None) -> str:
        return "–" if value is None else f"{value:,.{self.digits}f}"


GROUPS = {
    "Picking the real reply out of ten": {
        "recall_1_of_10": Metric("Recall, 1 of 10"),
        "overlap_recall_1_of_10": Metric("Recall of word overlap", NEITHER),
    },
    "Likelihood of the references": {
        "perplexity": Metric("Perplexity", LOWER, 1),
        "perplexity_given_emotion": Metric("Perplexity given the emotion", LOWER, 1),
        "bits_per_character": Metric("Bits per character", LOWER),
        "unknown_word_rate": Metric("Unknown-word rate", NEITHER),
    },
    "Relevance": {
        "bleu_1": Metric("BLEU-1", digits=4),
        "bleu_2": Metric("BLEU-2", digits=4),
        "bleu_4": Metric("BLEU-4", digits=4),
        "rouge_l": Metric("ROUGE-L", digits=4),
        "embedding_similarity": Metric("Embedding similarity"),
        "shuffled_bleu_2": Metric("BLEU-2, replies shuffled", NEITHER, 4),
        "post_word_share": Metric("Shares a word with the post", NEITHER),
        "shuffled_post_word_share": Metric("Shares a word, replies shuffled", NEITHER),
    },
    "Diversity": {
        "distinct_1": Metric("Distinct-1", digits=4),
        "distinct_2": Metric("Distinct-2", digits=4),
        "mean_length": Metric("Mean length in words", NEITHER, 1),
        "commonest_reply_share": Metric("Share of the commonest reply", LOWER),
        "word_loop_share": Metric("A word three times in a row", LOWER),
    },
    "Emotion perception": {
        "perceived_emotion_accuracy": Metric("Perception accuracy"),
        "commonest_post_emotion_share": Metric("Share of the commonest label", NEITHER),
    },
    "Emotion selection": {
        "emotion_selection_accuracy": Metric("Selection accuracy"),
        "class_frequency_accuracy": Metric("Accuracy of class frequencies", NEITHER),
        "emotion_selection_macro_f1": Metric("Selection macro-F1"),
        "class_frequency_macro_f1": Metric("Macro-F1 of class frequencies", NEITHER),
        "emotion_selection_log_loss": Metric("Selection log-loss", LOWER),
        "class_frequency_log_loss": Metric("Log-loss of class frequencies", NEITHER),
    },
    "Emotion control": {
        "emotion_control_accuracy": Metric("Control accuracy"),
        "emotion_control_accuracy_without_emoticons": Metric("Control without emoticons"),
    },
    "Asked for the reference's emotion": {
        "reference_emotion_top_1": Metric("Top-1 accuracy"),
        "majority_top_1": Metric("Top-1 of the majority class", NEITHER),
        "reference_emotion_top_5": Metric("Top-5 accuracy"),
        "majority_top_5": Metric("Top-5 of the commonest classes", NEITHER),
        "type_token_ratio_1": Metric("Type-token ratio, words", digits=4),
        "type_token_ratio_2": Metric("Type-token ratio, bigrams", digits=4),
        "type_token_ratio_3": Metric("Type-token ratio, trigrams", digits=4),
    },
    "Distinct affect-rich words": {
        "affect_rich_words_1": Metric("VAD length over 1", digits=0),
        "affect_rich_words_2": Metric("VAD length over 2", digits=0),
        "affect_rich_words_3": Metric("VAD length over 3", digits=0),
    },
    "Speed": {"replies_per_second": Metric("Replies per second", digits=0)},
}
METRICS = {key: metric for group in GROUPS.values() for key, metric in group.items()}

PER_EMOTION_METRICS = {
    f"{key}_by_emotion": METRICS[key]
    for key in (*GROUPS["Emotion control"], "commonest_reply_share")
}

JUDGED = frozenset(
    [*GROUPS["Emotion control"], "reference_emotion_top_1", "reference_emotion_top_5"]
)
"""The metrics that are only as good as the judge."""

HEADLINE = (
    "recall_1_of_10",
    "bits_per_character",
    "bleu_1",
    "bleu_2",
    "distinct_1",
    "distinct_2",
    "emotion_selection_accuracy",
    "emotion_control_accuracy",
    "replies_per_second",
)


def metric_named(name: str) -> Metric:
    """Returns the metric of a key. `key_by_emotion/EMOTION` is labelled by its emotion."""
    key, _, emotion = name.partition("/")
    return PER_EMOTION_METRICS[key]._replace(label=emotion) if emotion else METRICS[key]
