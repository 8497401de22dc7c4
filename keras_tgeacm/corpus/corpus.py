"""A folder of train, valid and test pairs, ready to be learned from."""

import functools
import hashlib
import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import tensorflow as tf

from keras_tgeacm.config.settings import TextSettings
from keras_tgeacm.corpus.cache import Cache
from keras_tgeacm.corpus.checking import check_corpus
from keras_tgeacm.corpus.counting import count_vocabulary, ids_of_words
from keras_tgeacm.corpus.encoded import Examples, segment_pairs
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import SPLITS, read_description, read_pairs
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.pipeline import TextPipeline
from keras_tgeacm.text.tokenizer import TOKENIZER_VERSION, Tokenizer
from keras_tgeacm.text.vocabulary import Vocabulary
from keras_tgeacm.text.writer import learn_spellings

STARTER_CORPUS = Path(__file__).with_name("starter")
_REPLIES_FOR_SPELLINGS = 100_000


class Learner(Protocol):
    """A model, as a corpus sees it."""

    def batches(self, corpus: Corpus, split: str) -> Any: ...


def load_corpus(folder: str | os.PathLike[str]) -> Corpus:
    """Opens a corpus folder, and checks every row of it."""
    return Corpus(Path(folder))


class Corpus:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            hint = " Make one from it with `tgeacm prepare`." if folder.exists() else ""
            raise UserError(f"{folder}: no such folder of train.jsonl and valid.jsonl.{hint}")
        self.folder = folder
        self.description = read_description(folder)
        self.fingerprint = self._fingerprint()
        self.cache = Cache.of(self._path("train"), self.fingerprint)
        self.emotions = check_corpus(folder, self.cache)

    def pairs(self, split: str) -> Iterator[Pair]:
        return read_pairs(self._path(split))

    def dataset(self, split: str, model: Learner) -> tf.data.Dataset:
        """One epoch of batches for `model.fit` or `model.evaluate`."""
        return model.batches(self, split).epochs()

    def examples(
        self,
        split: str,
        emotions: Sequence[str],
        text: TextPipeline | None = None,
        known_only: bool = True,
    ) -> Examples:
        """Returns the split with labels numbered as in `emotions`, and texts as `text` reads them.

        Without `known_only`, unknown words have the ids that copying needs.
        """
        if text is None:
            return self._words(split, emotions, None, 0)[0]
        examples, words = self._words(split, emotions, text.tokenizer, text.settings.context_turns)
        return examples.with_ids(ids_of_words(words, text, known_only))

    def vocabulary(
        self, settings: TextSettings, tokenizer_version: int = TOKENIZER_VERSION
    ) -> Vocabulary:
        """The most frequent tokens of the training split."""
        tokenizer = Tokenizer(tokenizer_version)

        def counted() -> dict[str, Any]:
            examples, words = self._words("train", self.emotions, tokenizer, settings.context_turns)
            replies = itertools.islice(self.pairs("train"), _REPLIES_FOR_SPELLINGS)
            return replace(
                count_vocabulary(examples, words, settings),
                spellings=learn_spellings(pair.response for pair in replies),
                tokenizer_version=tokenizer_version,
            ).to_json()

        key = ("vocabulary", settings.model_dump_json(), *_identity(tokenizer))
        return Vocabulary.from_json(self.cache.get(key, counted))

    def _words(
        self, split: str, emotions: Sequence[str], tokenizer: Tokenizer | None, context_turns: int
    ) -> tuple[Examples, list[str]]:
        names = [canonical_emotion(name) for name in emotions]
        if not set(self.emotions) <= set(names):
            raise UserError(
                f"{self.folder} has the emotions {', '.join(self.emotions)}, "
                f"but the model has {', '.join(emotions)}"
            )
        pairs = functools.partial(self.pairs, split)

        def segmented() -> dict[str, Any]:
            if not any(True for _ in pairs()):
                raise UserError(f"{self._path(split)} holds no pairs")
            examples, words = segment_pairs(pairs, names, tokenizer, context_turns)
            return {**examples.arrays(), "words": words}

        key = ("words", split, context_turns, *_identity(tokenizer), *names)
        values = self.cache.get(key, segmented)
        return Examples.from_arrays(values, pairs), values["words"]

    def _fingerprint(self) -> str:
        digest = hashlib.sha256()
        for split in SPLITS if self._path("test").exists() else SPLITS[:2]:
            with self._path(split).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def _path(self, split: str) -> Path:
        if split not in SPLITS:
            raise UserError(unknown_name("split", split, SPLITS))
        return self.folder / f"{split}.jsonl"


def _identity(tokenizer: Tokenizer | None) -> tuple[int | str, ...]:
    if tokenizer is None:
        return ()
    return tokenizer.version, hashlib.sha256(tokenizer.dictionary).hexdigest()
