"""Chat models that read the feeling in a message and answer with a fitting one.

Names are imported on first use, so that the command line starts without TensorFlow.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Client": "serving.client",
    "Reply": "decoding.answers",
    "ResponseModel": "models.response_model",
    "UserError": "errors",
    "build_model": "models.building",
    "compare": "evaluation.comparison",
    "evaluate": "evaluation.evaluate",
    "export_version": "serving.versions",
    "load_classifier": "labelling.classifier",
    "load_corpus": "corpus.corpus",
    "load_model": "models.loading",
    "register_model": "models.registry",
    "train": "training.train",
    "tune_process": "runtime",
    "warm_start": "models.warm_start",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
