"""Byte-level BPE in the graph, from core ops and constant tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import tensorflow as tf

from keras_tgeacm.lm.architecture import Unsupported

_GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+"
# RE2 has no look-ahead. This one only tells runs of spaces apart, and our texts have none.
_RUN_OF_SPACES = r"\s+(?!\S)|"
# Merging takes time in the square of a word's length.
_LONGEST_WORD = ".{1,100}"

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTE_OF_CHARACTER = dict(enumerate(sorted(set(range(256)) - set(_PRINTABLE)), 256))


@dataclass(frozen=True)
class BytePairTables:
    """What a `tokenizer.json` says. Its lists are long strings, which Keras saves at once."""

    tokens: str
    """A line for each id, in BPE's printable bytes. Special and unused ids have empty lines."""
    merges: str
    """The ids of each pair, in the order in which they merge."""
    patterns: list[str]
    """Each in turn splits a text into its matches and the rest."""
    whole_words: bool
    """Whether a word that is itself a token skips the merges."""

    @classmethod
    def from_tokenizer(cls, tokenizer: Mapping[str, Any]) -> Self:
        model, splitter = tokenizer["model"], tokenizer["pre_tokenizer"] or {"type": None}
        steps = splitter.get("pretokenizers", [splitter])
        if model["type"] != "BPE" or steps[-1]["type"] != "ByteLevel":
            raise Unsupported("its tokenizer is not byte-level BPE")
        if (tokenizer["normalizer"] or {"type": "NFC"})["type"] != "NFC":
            raise Unsupported("its tokenizer rewrites text")
        special = {token["id"] for token in tokenizer["added_tokens"]}
        ids = {token: id for token, id in model["vocab"].items() if id not in special}
        spellings = {id: token for token, id in ids.items()}
        pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"])
        return cls(
            tokens="\n".join(spellings.get(id, "") for id in range(max(*spellings, *special) + 1)),
            merges=" ".join(
                f"{ids[left]} {ids[right]}"
                for left, right in pairs
                if left in ids and right in ids and left + right in ids
            ),
            patterns=[pattern for step in steps if (pattern := _pattern_of(step))],
            whole_words=bool(model.get("ignore_merges")),
        )

    @property
    def token_bytes(self) -> list[bytes]:
        text = self.tokens.split("\n")
        return [token.translate(_BYTE_OF_CHARACTER).encode("latin-1") for token in text]


def _pattern_of(step: Mapping[str, Any]) -> str | None:
    match step:
        case {"type": "ByteLevel", "add_prefix_space": False}:
            return _GPT2_WORDS if step.get("use_regex", True) else None
        case {"type": "Digits"}:
            return r"\p{N}" if step["individual_digits"] else r"\p{N}+"
        case {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": pattern}}:
            pattern = pattern.replace(_RUN_OF_SPACES, "")
            try:
                tf.strings.regex_full_match("", pattern)
            except tf.errors.InvalidArgumentError as error:
                raise Unsupported("RE2 cannot run its tokenizer's pattern") from error
            return pattern
    raise Unsupported(f"its tokenizer has a {step['type']} step that cannot run in the graph")


class BytePairEncoder:
    """Gives the original tokenizer's ids, but never a special one, whatever the text spells."""

    def __init__(self, tables: BytePairTables) -> None:
        self.patterns = [*tables.patterns, _LONGEST_WORD]
        self.token_bytes = tokens = tables.token_bytes
        ids = {token: id for id, token in enumerate(tokens) if token}
        pairs = np.array(tables.merges.split(), np.int64).reshape(-1, 2)
        merged = [ids[tokens[left] + tokens[right]] for left, right in pairs.tolist()]
        self.no_merge = len(pairs)
        self.byte_ids = tf.constant([ids.get(bytes([byte]), -1) for byte in range(256)])
        self.merged = tf.constant([*merged, -1])
        # Of a pair that is listed twice, the last counts.
        keys = (pairs[:, 0] * len(tokens) + pairs[:, 1]).tolist()
        self.ranks = _table({key: rank for rank, key in enumerate(keys)}, tf.int64, self.no_merge)
        self.words = _table(ids, tf.string, -1) if tables.whole_words else None

    @property
    def resources(self) -> list[Any]:
        return [self.ranks] if self.words is None else [self.ranks, self.words]

    def __call__(self, texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The ids of `[batch]` texts end to end, and the row of each.

        Texts must be valid UTF-8, whose only whitespace is single spaces.
        """
        words, rows = texts, tf.range(tf.size(texts))
        for pattern in self.patterns:
            marked = tf.strings.regex_replace(words, pattern, "\n\\0\n")
            words, parents = _split(marked, "\n")
            rows = tf.gather(rows, parents)
        whole = tf.fill(tf.shape(words), -1) if self.words is None else self.words.lookup(words)
        letters, owners = _split(tf.where(whole < 0, words, "?"), "")
        codes = tf.cast(tf.reshape(tf.io.decode_raw(letters, tf.uint8), [-1]), tf.int32)
        whole = tf.gather(whole, owners)
        ids = tf.where(whole < 0, tf.gather(self.byte_ids, codes), whole)
        # The original also drops the few bytes that its vocabulary lacks.
        ids, owners = _kept(ids >= 0, ids, owners)
        ids, owners = self._merge(ids, owners, tf.size(words))
        return ids, tf.gather(rows, owners)

    def _merge(self, ids: tf.Tensor, owners: tf.Tensor, words: tf.Tensor) -> list[tf.Tensor]:
        """Each round merges the best pair of every word, the leftmost among equals."""

        def merge_round(_: tf.Tensor, ids: tf.Tensor, owners: tf.Tensor) -> list[tf.Tensor]:
            def is_least_of_word(values: tf.Tensor) -> tf.Tensor:
                least = tf.math.unsorted_segment_min(values, owners, words)
                return tf.equal(values, tf.gather(least, owners))

            keys = tf.cast(ids, tf.int64) * len(self.token_bytes)
            ranks = self.ranks.lookup(keys + tf.cast(_following(ids), tf.int64))
            ranks = tf.where(tf.equal(owners, _following(owners)), ranks, self.no_merge)
            is_best = is_least_of_word(ranks) & (ranks < self.no_merge)
            places = tf.where(is_best, tf.range(tf.size(ids)), tf.size(ids))
            merges = is_best & is_least_of_word(places)
            ids = tf.where(merges, tf.gather(self.merged, ranks), ids)
            is_absorbed = tf.concat([[False], merges], axis=0)[:-1]
            return [tf.reduce_any(merges), *_kept(~is_absorbed, ids, owners)]

        return tf.while_loop(
            lambda changed, *_: changed,
            merge_round,
            [True, ids, owners],
            shape_invariants=[tf.TensorShape(shape) for shape in ([], [None], [None])],
        )[1:]


def _split(texts: tf.Tensor, separator: str) -> tuple[tf.Tensor, tf.Tensor]:
    """The non-empty parts of all `[batch]` texts, and the row of each. "" splits into bytes."""
    parts = tf.raw_ops.StringSplit(input=texts, delimiter=separator, skip_empty=True)
    return parts.values, tf.cast(parts.indices[:, 0], tf.int32)


def _kept(is_kept: tf.Tensor, *columns: tf.Tensor) -> list[tf.Tensor]:
    places = tf.where(is_kept)[:, 0]
    return [tf.gather(column, places) for column in columns]


def _following(values: tf.Tensor) -> tf.Tensor:
    return tf.concat([values, [-1]], axis=0)[1:]


def _table(values: Mapping[Any, int], key_type: tf.DType, default: int) -> Any:
    pairs = tf.constant(list(values), key_type), tf.constant(list(values.values()), tf.int32)
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(*pairs), default)
