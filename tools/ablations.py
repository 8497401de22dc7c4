"""Trains variations of a preset for the same number of steps, and scores them on validation data.

Usage: python -m tools.ablations DATA STEPS 'PRESET [KEY=VALUE...]'...
"""

import sys
import time
from collections.abc import Sequence

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.evaluation.recall import recall_1_of_10
from keras_tgeacm.runtime import import_tensorflow_quietly


def bits_per_character(model: Responder, pairs: Sequence[Pair], with_context: bool) -> float:
    posts, responses, _, _, contexts = zip(*pairs, strict=True)
    scores = model.score(posts, responses, context=contexts if with_context else None)
    return scores.bits_per_character


def main(data: str, steps: str, *variations: str) -> None:
    import_tensorflow_quietly()
    from keras_tgeacm import build_model, load_corpus

    corpus = load_corpus(data)
    valid = list(corpus.pairs("valid"))
    print("variation | CPU seconds | bits a character | without context | recall")
    for variation in variations:
        preset, *overrides = variation.split()
        model = build_model(preset, corpus, overrides)
        batches, start = model.batches(corpus, "train").endless(0), time.process_time()
        model.fit(batches, steps_per_epoch=int(steps), verbose=0)
        seconds = time.process_time() - start
        bits = (f"{bits_per_character(model, valid, reads):.3f}" for reads in (True, False))
        recall = f"{recall_1_of_10(model, valid):.3f}"
        print(variation, f"{seconds:.0f}", *bits, recall, sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
