"""Decoding options as tensors with one value a row, so that any requests can share a batch."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, get_args

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions

_FIELDS = DecodingOptions.model_fields
_DTYPES = {int: tf.int32, float: tf.float32, bool: tf.bool}
OPTION_DTYPES = {name: _DTYPES.get(f.annotation, tf.string) for name, f in _FIELDS.items()}  # type: ignore[arg-type]

RULES = frozenset(
    {
        "no_repeat_ngram",
        "repetition_penalty",
        "emoticon_penalty",
        "emotion_strength",
        "anti_generic",
        "topic_bonus",
        "block_words",
    }
)
PLAIN_FEATURES = frozenset({"beam", "draw_emotion"})
ALL_FEATURES = PLAIN_FEATURES | RULES | {"sample", "top_p"}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most"}


def features_of(options: DecodingOptions) -> frozenset[str]:
    """The parts of the search that `options` switch on. A graph leaves out all the others."""
    changed = {name for name, field in _FIELDS.items() if getattr(options, name) != field.default}
    return ALL_FEATURES & (changed | {options.search})


def needs_only_plain_features(columns: Mapping[str, tf.Tensor]) -> tf.Tensor:
    """Whether no row samples or has a rule on."""
    are_off = [tf.equal(columns[name], _FIELDS[name].default) for name in sorted(RULES)]
    return tf.reduce_all([tf.not_equal(columns["search"], "sample"), *are_off])


def option_columns(options: DecodingOptions, rows: int | tf.Tensor) -> dict[str, tf.Tensor]:
    """`options` as the inputs of the `with_options` signature."""
    return {
        name: tf.fill([rows], tf.constant(getattr(options, name), dtype))
        for name, dtype in OPTION_DTYPES.items()
    }


@dataclass(frozen=True)
class RowOptions:
    columns: Mapping[str, tf.Tensor]
    features: frozenset[str]

    @classmethod
    def constant(cls, options: DecodingOptions, rows: tf.Tensor) -> Self:
        return cls(option_columns(options, rows), features_of(options))

    def __getitem__(self, name: str) -> tf.Tensor:
        return self.columns[name]

    def is_search(self, name: str) -> tf.Tensor:
        return tf.equal(self["search"], name)

    def take(self, rows: tf.Tensor) -> Self:
        """The options of `rows`. The graph prunes the columns that nothing reads."""
        return replace(self, columns={k: tf.gather(v, rows) for k, v in self.columns.items()})


def check_columns(columns: Mapping[str, tf.Tensor], rows: tf.Tensor) -> list[tf.Operation]:
    """Graph assertions of the limits that `DecodingOptions` sets in Python."""
    searches = get_args(_FIELDS["search"].annotation)
    is_known = tf.reduce_any(tf.equal(columns["search"][:, None], searches), axis=1)
    checks = [
        require(is_known, f"search must be one of {', '.join(searches)}", columns["search"]),
        require(
            columns["min_length"] <= columns["max_length"],
            "min_length must not exceed max_length",
            columns["min_length"],
        ),
    ]
    for name, values in columns.items():
        checks.append(
            tf.Assert(tf.equal(tf.size(values), rows), [f"{name} needs one value a post"])
        )
        bounds = [
            (bound, getattr(limit, bound))
            for limit in (_FIELDS[name].metadata if name in _FIELDS else ())
            for bound in _BOUNDS
            if hasattr(limit, bound)
        ]
        if bounds:
            within = tf.reduce_all([getattr(operator, b)(values, at) for b, at in bounds], axis=0)
            limits = " and ".join(f"{_BOUNDS[bound]} {at}" for bound, at in bounds)
            checks.append(require(within, f"{name} must be {limits}", values))
    return checks


def require(is_valid: tf.Tensor, message: str, values: tf.Tensor) -> tf.Operation:
    """Fails the request with `message` and the values that are not valid."""
    offending = tf.gather_nd(values, tf.where(~is_valid))
    return tf.raw_ops.Assert(condition=tf.reduce_all(is_valid), data=[f"{message}:", offending])
