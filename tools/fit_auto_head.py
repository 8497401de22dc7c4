"""Refits the head of the `auto` classifier, after a change to its examples.

Usage: python tools/fit_auto_head.py
"""

import numpy as np

from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.labelling.auto.classifier import HEAD, fit_head
from keras_tgeacm.labelling.sentence_encoder import SentenceEncoder

if __name__ == "__main__":
    with atomic_path(HEAD) as partial:
        np.save(partial, fit_head(SentenceEncoder()))
