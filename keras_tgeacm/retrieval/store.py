"""The pairs that a retriever answers from: listing, removing and adding them, and their files."""

import hashlib
import itertools
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import tensorflow as tf

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.corpus.storage import pair_of_row
from keras_tgeacm.decoding import requests
from keras_tgeacm.decoding.blocklist import are_blocked, blocked_pattern
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.formats import Format
from keras_tgeacm.lanes import Lane
from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.retrieval.calibration import Calibration, hit_chances
from keras_tgeacm.retrieval.entries import Entries, entries_of, fingerprints_of
from keras_tgeacm.retrieval.picker import Picker
from keras_tgeacm.text.emotion_names import canonical_emotion
from keras_tgeacm.text.tokenizer import HAN, as_tensor

FORMAT = Format()
MAX_CHARACTERS = 250_000_000
"""A character adds up to two 4-byte n-grams, and TensorFlow cannot serialize 2 GB of them."""

_TEXTS_FILE, _ENTRIES_FILE = "replies.json", "entries.npz"
_CALIBRATION_PAIRS = 1000
_CHINESE_FALLBACK, _ENGLISH_FALLBACK = (
    "我不太明白，能再多说一点吗？",
    "I'm not sure. Could you tell me more?",
)


class ReplyStore:
    """A retriever's `model.replies`. Edits take effect at once; `model.save` keeps them."""

    def __init__(self, picker: Picker, blueprint: Blueprint) -> None:
        self._picker, self._settings, self._emotions = (
            picker,
            blueprint.settings,
            blueprint.emotions,
        )
        self._pairs: list[Pair] = []
        self._validation: list[Pair] = []
        self._entries: Entries | None = None
        self._indexed_weights = ""
        self._lock = threading.RLock()
        self._default_picks: Lane | None = None

    def __len__(self) -> int:
        return len(self._pairs)

    def find(self, containing: str = "") -> list[Pair]:
        """Returns the stored pairs whose reply contains a text, in any case. By default, all."""
        wanted = containing.casefold()
        return [pair for pair in self._pairs if wanted in pair.response.casefold()]

    def remove(self, replies: str | Iterable[str]) -> int:
        """Removes every pair with one of these replies, in any case and spacing. Counts them."""
        unwanted = fingerprints_of(requests.texts(replies, "reply"))
        with self._lock:
            return self._remove(np.isin(self.refresh().fingerprints, unwanted))

    def add(self, pairs: Iterable[Pair | Mapping[str, Any]]) -> int:
        """Stores pairs or corpus rows. Counts those that were neither stored nor blocked."""
        checked = [self._checked(pair) for pair in pairs]
        with self._lock:
            stored = set(self._pairs)
            new = self._allowed([pair for pair in dict.fromkeys(checked) if pair not in stored])
            if new:
                require_within_limit(self._pairs + new)
                self._assign(
                    self._pairs + new, Entries.joined([self.refresh(), self._encoded(new)])
                )
        return len(new)

    @property
    def fallback(self) -> str:
        """What the bot says when no stored reply fits."""
        return self._picker.fallback.numpy().decode()

    @fallback.setter
    def fallback(self, text: str) -> None:
        if not isinstance(text, str) or not text.strip():
            raise UserError("the fallback line must be some text")
        self._picker.fallback.assign(as_tensor([text])[0])

    @property
    def threshold(self) -> float:
        """The confidence below which the bot falls back. 0 if it never does."""
        self.refresh()
        own = Calibration(*self._picker.calibration.numpy().tolist())
        if own.least_fit == Calibration().least_fit:
            return 0.0
        return float(tf.sigmoid(own.slope * own.least_fit + own.intercept))

    def fill(self, training: Sequence[Pair], validation: Sequence[Pair]) -> None:
        """Replaces the store with a corpus's training pairs. `refresh` will index them."""
        self._pairs = self._allowed(list(dict.fromkeys(training)))
        if not self._pairs:
            raise UserError("the blocklist leaves no training reply to answer with")
        self._validation, self._entries = _sample(validation), None
        sample = _sample(self._pairs)
        is_chinese = sum(bool(re.search(HAN, pair.response)) for pair in sample) > len(sample) / 2
        default = _CHINESE_FALLBACK if is_chinese else _ENGLISH_FALLBACK
        self.fallback = self._settings.model.fallback or default

    def refresh(self) -> Entries:
        """Indexes the pairs again if the weights have changed, and returns their entries."""
        with self._lock:
            if self._entries is None or self._indexed_weights != self._weights_mark():
                if not self._pairs:
                    raise UserError("this model has no stored replies. Make it with `build_model`.")
                self._entries = None
                self._assign(self._pairs, self._encoded(self._pairs))
                if self._validation:
                    self._calibrate()
                self._indexed_weights = self._weights_mark()
            assert self._entries is not None
            return self._entries

    def save(self, folder: Path) -> None:
        with self._lock:
            np.savez(folder / _ENTRIES_FILE, **self.refresh()._asdict())
            numbers: dict[str, int] = {}

            def numbered(texts: Iterable[str]) -> list[int]:
                return [numbers.setdefault(text, len(numbers)) for text in texts]

            rows = [
                [numbered([pair.response, pair.post, *pair.context]), *pair[2:4]]
                for pair in self._pairs
            ]
            record = {
                "version": FORMAT.version,
                "texts": list(numbers),
                "rows": rows,
                "fallback": self.fallback,
                "calibration": self._picker.calibration.numpy().tolist(),
                "weights": self._indexed_weights,
                "blocklist": self._blocklist_mark(),
            }
            (folder / _TEXTS_FILE).write_bytes(orjson.dumps(record))

    def load(self, folder: Path) -> None:
        """Reads what `save` wrote, and removes what the blocklist has gained since."""
        record = orjson.loads((folder / _TEXTS_FILE).read_bytes())
        record = FORMAT.upgraded(record, record["version"], "the model's store of replies")
        pairs = []
        for numbers, felt, answered in record["rows"]:
            response, post, *context = map(record["texts"].__getitem__, numbers)
            pairs.append(Pair(post, response, tuple(felt), tuple(answered), tuple(context)))
        with np.load(folder / _ENTRIES_FILE) as arrays:
            self._assign(pairs, Entries(**arrays))
        self.fallback, self._indexed_weights = record["fallback"], record["weights"]
        self._picker.calibration.assign(record["calibration"])
        if record["blocklist"] != self._blocklist_mark():
            self._remove(self._are_blocked(pairs))

    def _assign(self, pairs: list[Pair], entries: Entries) -> None:
        self._picker.index.assign(pairs, entries)
        self._pairs, self._entries = pairs, entries

    def _remove(self, is_removed: np.ndarray) -> int:
        assert self._entries is not None
        if is_removed.all():
            raise UserError("that would remove every stored reply. Add others first.")
        if is_removed.any():
            kept = list(itertools.compress(self._pairs, ~is_removed))
            self._assign(kept, self._entries.without(is_removed))
        return int(is_removed.sum())

    def _encoded(self, pairs: Sequence[Pair]) -> Entries:
        return entries_of(pairs, self._picker.encoder, self._picker.feelings, self._emotions)

    def _checked(self, given: Pair | Mapping[str, Any]) -> Pair:
        pair = pair_of_row(given._asdict() if isinstance(given, Pair) else given)
        if not pair.response.strip():
            raise UserError(f"the reply to {pair.post!r:.60} is empty")
        for name in set(pair.response_emotion) - set(map(canonical_emotion, self._emotions)):
            raise UserError(unknown_name("emotion", name, self._emotions))
        return pair

    def _allowed(self, pairs: list[Pair]) -> list[Pair]:
        kept = itertools.compress(pairs, ~self._are_blocked(pairs))
        return [pair for pair in kept if pair.response.strip()]

    def _are_blocked(self, pairs: Sequence[Pair]) -> np.ndarray:
        if not self._settings.decoding.block_words:
            return np.zeros(len(pairs), bool)
        return are_blocked((pair.response for pair in pairs), self._settings.decoding)

    def _blocklist_mark(self) -> str:
        decoding = self._settings.decoding
        pattern = blocked_pattern(decoding) if decoding.block_words else ""
        return hashlib.sha256(pattern.encode()).hexdigest()

    def _weights_mark(self) -> str:
        """A digest of a few weights that every training step changes."""
        return hashlib.sha256(self._picker.encoder.reply_projection.kernel.numpy()).hexdigest()

    def _calibrate(self) -> None:
        picker, pairs = self._picker, self._validation
        texts = tf.TensorSpec([None], tf.string)
        self._default_picks = self._default_picks or Lane(picker.default_picks, texts, texts)
        contexts = (requests.spelled_context(pair.context) for pair in pairs)
        picked, fits = self._default_picks(as_tensor(p.post for p in pairs), as_tensor(contexts))
        real, others = (
            picker.encoder.replies(picker.reader.bags(as_tensor(p.response for p in some))).vectors
            for some in (pairs, _sample(self._pairs))
        )
        hits = hit_chances(picked.numpy(), real.numpy(), others.numpy())
        is_found = fits.numpy() > Calibration().least_fit
        if is_found.any():
            share = self._settings.model.fallback_share
            fitted = Calibration.fitted(fits.numpy()[is_found], hits[is_found], share)
            picker.calibration.assign(list(fitted))


def require_within_limit(pairs: Sequence[Pair]) -> None:
    """Refuses pairs that have more than `MAX_CHARACTERS`. A turn that many share counts once."""
    turns = {turn for pair in pairs for turn in (pair.post, *pair.context)}
    size = sum(len(text) + 1 for text in itertools.chain(turns, (p.response for p in pairs)))
    if size > MAX_CHARACTERS:
        raise UserError(
            f"{len(pairs):,} pairs with {size:,} characters are more than one retrieval model can "
            f"hold, which is {MAX_CHARACTERS:,}. Use a part of them."
        )


def _sample(pairs: Sequence[Pair]) -> list[Pair]:
    chosen = np.random.default_rng(0).permutation(len(pairs))[:_CALIBRATION_PAIRS]
    return [pairs[number] for number in chosen]
