"""The `auto` preset: the kind of model that suits a corpus. docs/choosing.md has the figures."""

import importlib.util
import itertools
import logging

from keras_tgeacm.config.presets import Overrides, parse_overrides
from keras_tgeacm.corpus.corpus import Corpus
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.lm.pretrained import is_english
from keras_tgeacm.models.loading import stored_settings
from keras_tgeacm.training.run_folder import RunFolder

AUTO = "auto"
_MOST_PAIRS_TO_TUNE_ON_A_CPU = 30_000
_REPLIES_FOR_LANGUAGE = 2000


def chosen_preset(run: RunFolder, corpus: Corpus, overrides: Overrides) -> str:
    """Returns a preset's name, and says why. Each preset's budget follows the corpus's size."""
    if record := run.record():
        return (record["presets"] or [record["settings"]["model"]["name"]])[0]
    init = parse_overrides(overrides).get("training.init")
    if earlier := init and stored_settings(init):
        preset, reason = earlier.model.name, f"{init} is such a model"
    else:
        preset, reason = _suited_to(corpus)
    logging.getLogger(__name__).info("Chose %s, because %s.", preset, reason)
    return preset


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
