"""From settings and a corpus to the blueprint of a new model."""

import logging
from dataclasses import replace

import numpy as np

from keras_tgeacm.config.settings import Settings
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.corpus.encoded import Examples
from keras_tgeacm.errors import UserError
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.registry import model_class
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.tokenizer import TOKENIZER_VERSION
from keras_tgeacm.text.vocabulary import SPECIAL_TOKENS, Vocabulary

_log = logging.getLogger(__name__)


def plan_model(
    settings: Settings,
    corpus: Corpus,
    earlier: Blueprint | None = None,
    tokenizer_version: int = TOKENIZER_VERSION,
) -> Blueprint:
    """Counts all that a model's constructor needs to know of `corpus`.

    A model that starts from an `earlier` one has its words and emotions first, then the new ones.
    """
    chosen = model_class(settings.model.name)
    emotions = list(earlier.emotions) if earlier else []
    emotions += [name for name in corpus.emotions if name not in map(canonical_emotion, emotions)]
    vocabulary, text = Vocabulary(SPECIAL_TOKENS, [0] * len(SPECIAL_TOKENS)), None
    if chosen.uses_words:
        vocabulary = _vocabulary(settings, corpus, earlier, tokenizer_version)
        text = TextPipeline(vocabulary, settings.text)
    examples = corpus.examples("train", emotions, text)
    frequencies = _emotion_frequencies(corpus, examples, chosen.takes_emotion)
    if earlier and earlier.corpus_fingerprint != corpus.fingerprint:
        # What the earlier model learned of an emotion can still be asked for.
        frequencies[: len(earlier.emotions)] += earlier.emotion_frequencies
        frequencies /= 2
    for emotion in np.array(emotions)[frequencies == 0].tolist():
        _log.warning("No training reply is labelled %r, so the model cannot learn it.", emotion)
    lengths = examples.replies.lengths.clip(max=settings.text.max_length)
    blueprint = Blueprint(
        settings=settings,
        vocabulary=vocabulary,
        emotions=emotions,
        emotion_frequencies=frequencies.tolist(),
        mean_reply_length=float(lengths.mean() + 1),
        posts_are_labelled=bool(examples.post_labels.counts.any()),
        corpus_fingerprint=corpus.fingerprint,
        facts=earlier.facts if earlier else {},
    )
    return replace(blueprint, facts=chosen.study(blueprint, examples))


def _vocabulary(
    settings: Settings, corpus: Corpus, earlier: Blueprint | None, tokenizer_version: int
) -> Vocabulary:
    if earlier is None:
        return corpus.vocabulary(settings.text, tokenizer_version)
    known = earlier.vocabulary
    if known.subword_model or earlier.corpus_fingerprint == corpus.fingerprint:
        return known
    words = settings.text.model_copy(update={"subwords": False})
    return known.extended(corpus.vocabulary(words, known.tokenizer_version))


def _emotion_frequencies(corpus: Corpus, examples: Examples, needs_labels: bool) -> np.ndarray:
    counts = examples.reply_labels.counts
    if not counts.any():
        if needs_labels:
            raise UserError(
                f"{corpus.folder} has no response_emotion labels, which this model learns from. "
                "`tgeacm prepare --label auto` can label it."
            )
        counts = np.ones_like(counts)
    return counts / counts.sum()
