"""Trains our skip-gram and gensim's on the same words, and compares their CPU time and quality.

Usage: python tools/word2vec_peer.py DATA LEXICON PYTHON
PYTHON is an interpreter that has gensim, which has no build for Python 3.14.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import sswe_polarity

from keras_tgeacm.runtime import import_tensorflow_quietly
from keras_tgeacm.text.word_vectors import save_vectors

SIZE, EPOCHS = 200, 5
GENSIM = f"""
import sys, time
from gensim.models import Word2Vec

texts = [line.split() for line in open(sys.argv[1], encoding="utf-8")]
start = time.process_time()
model = Word2Vec(texts, vector_size={SIZE}, sg=1, min_count=1, epochs={EPOCHS}, seed=0)
print(time.process_time() - start)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def main(data: str, lexicon: str, python: str) -> None:
    import_tensorflow_quietly(one_dnn=True)
    from keras_tgeacm.labelling.numbered_corpus import number_corpus
    from keras_tgeacm.labelling.skip_gram import train_skip_gram

    corpus = number_corpus(data, min_count=2)
    start = time.process_time()
    matrix = train_skip_gram(corpus, SIZE, EPOCHS, seed=0)
    seconds = time.process_time() - start
    with tempfile.TemporaryDirectory() as folder:
        texts, ours, theirs = (str(Path(folder, name)) for name in ("texts", "ours", "gensim"))
        save_vectors(ours, corpus.words, matrix)
        words = np.array([*corpus.words, ""], object)[corpus.tokens]
        lines = map(" ".join, np.split(words, np.cumsum(corpus.lengths)[:-1]))
        Path(texts).write_text("\n".join(lines), encoding="utf-8")
        peer_seconds = float(subprocess.check_output([python, "-c", GENSIM, texts, theirs]))
        print(f"{len(words):,} words, CPU time: ours {seconds:.1f} s, gensim {peer_seconds:.1f} s")
        sswe_polarity.main(lexicon, ours, theirs)


if __name__ == "__main__":
    main(*sys.argv[1:])
