"""The `auto` preset: the kind of model that suits a corpus. docs/choosing.md has the figures."""

import importlib.util
import itertools
import logging
from typing import Any

from keras_tgeacm.config.presets import Overrides, parse_overrides
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.lm.pretrained import is_english
from keras_tgeacm.models.loading import stored_settings
from keras_tgeacm.training.resuming import BUDGET
from keras_tgeacm.training.run_folder import RunFolder

AUTO = "auto"
_MOST_PAIRS_TO_TUNE_ON_A_CPU = 30_000
_MOST_MINUTES_ON_A_CPU = 30
_REPLIES_FOR_LANGUAGE = 2000

_log = logging.getLogger(__name__)


def choose(run: RunFolder, corpus: Corpus, overrides: Overrides) -> tuple[str, dict[str, Any]]:
    """Returns a preset's name and `overrides` with any budget of its own, and says why."""
    given = parse_overrides(overrides)
    if record := run.record():
        return (record["presets"] or [record["settings"]["model"]["name"]])[0], given
    init = given.get("training.init")
    if earlier := init and stored_settings(init):
        preset, reason = earlier.model.name, f"{init} is such a model"
    else:
        preset, reason = _suited_to(corpus)
    _log.info("Chose %s, because %s.", preset, reason)
    if preset == "tgeacm-lm" and not has_gpu() and given.keys().isdisjoint(BUDGET):
        _log.info("With no GPU, it tunes for one epoch or %d minutes.", _MOST_MINUTES_ON_A_CPU)
        given |= {"training.epochs": 1, "training.minutes": _MOST_MINUTES_ON_A_CPU}
    return preset, given


def _suited_to(corpus: Corpus) -> tuple[str, str]:
    sample = itertools.islice(corpus.pairs("train"), _REPLIES_FOR_LANGUAGE)
    if not is_english(pair.response for pair in sample):
        return "tgeacm-retrieval", "it does best in Chinese, and the corpus is not English"
    count = sum(1 for _ in corpus.pairs("train"))
    has_extra = importlib.util.find_spec("keras_hub")
    is_large = count > _MOST_PAIRS_TO_TUNE_ON_A_CPU
    if has_extra and (has_gpu() or not is_large):
        return "tgeacm-lm", f"a pretrained model learns the most from {count:,} English pairs"
    if is_large:
        return "tgeacm", f"{count:,} English pairs are enough to teach a fast model from scratch"
    better = "With the lm extra installed, a pretrained model would do better"
    return "tgeacm-retrieval", f"{count:,} pairs are too few to teach a model to write. {better}"
