"""Decoding options as tensors with one value a row, so that any requests can share a batch."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, get_args

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.listeners import NOBODY
from keras_tgeacm.decoding.rules import RULES, Contrast, Rule

_FIELDS = DecodingOptions.model_fields
_DTYPES = {int: tf.int32, float: tf.float32, bool: tf.bool}
OPTION_DTYPES = {name: _DTYPES.get(f.annotation, tf.string) for name, f in _FIELDS.items()}  # type: ignore[arg-type]

ALL_FEATURES = frozenset({"beam", "sample", "top_p", "draw_emotion", *(r.option for r in RULES)})
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most"}


def features_of(columns: Mapping[str, Sequence[Any]]) -> frozenset[str]:
    """The parts of the search that any row's options switch on. A graph leaves out the others."""
    changed = {name for name, field in _FIELDS.items() if set(columns[name]) - {field.default}}
    return ALL_FEATURES & changed.union(columns["search"])


def features_in(options: DecodingOptions) -> frozenset[str]:
    return features_of({name: [getattr(options, name)] for name in _FIELDS})


def suffices(features: frozenset[str], columns: Mapping[str, tf.Tensor]) -> tf.Tensor:
    """Whether every part of the search that `features` leave out is off in all rows."""
    are_off = [
        tf.equal(columns[name], _FIELDS[name].default)
        if name in _FIELDS
        else tf.not_equal(columns["search"], name)
        for name in sorted(ALL_FEATURES - features)
    ]
    return tf.reduce_all(are_off) if are_off else tf.constant(True)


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
    tickets: tf.Tensor | None = None
    """Who listens to each row while it is written, if anybody does."""

    @classmethod
    def constant(cls, options: DecodingOptions, rows: tf.Tensor) -> Self:
        return cls(option_columns(options, rows), features_in(options))

    def __getitem__(self, name: str) -> tf.Tensor:
        return self.columns[name]

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule in RULES if rule.option in self.features]

    @property
    def contrasts(self) -> list[Contrast]:
        return [rule for rule in self.rules if isinstance(rule, Contrast)]

    @property
    def needs_shortlist(self) -> bool:
        """Whether anything can lift a word above the likeliest ones."""
        return bool(self.rules) or "sample" in self.features

    def is_search(self, name: str) -> tf.Tensor:
        return tf.equal(self["search"], name)

    def take(self, rows: tf.Tensor) -> Self:
        """The options of `rows`. The graph prunes the columns that nothing reads."""
        return replace(
            self,
            columns={name: tf.gather(column, rows) for name, column in self.columns.items()},
            tickets=None if self.tickets is None else tf.gather(self.tickets, rows),
        )

    def heard_only_where(self, is_heard: tf.Tensor) -> Self:
        if self.tickets is None:
            return self
        return replace(self, tickets=tf.where(is_heard, self.tickets, NOBODY))


def checked_columns(
    columns: Mapping[str, tf.Tensor], rows: tf.Tensor
) -> tuple[dict[str, tf.Tensor], tf.Tensor]:
    """Returns the options with defaults in the rows that break a limit, and each row's error."""
    errors = tf.fill([rows], "")
    for is_within, message in _limits(columns):
        errors = tf.where(is_within, errors, message)
    is_valid, defaults = tf.equal(errors, ""), option_columns(DecodingOptions(), rows)
    return {name: tf.where(is_valid, columns[name], defaults[name]) for name in defaults}, errors


def _limits(columns: Mapping[str, tf.Tensor]) -> Iterator[tuple[tf.Tensor, str]]:
    """The limits that `DecodingOptions` sets in Python: which rows keep each, and its message."""
    yield columns["min_length"] <= columns["max_length"], "min_length must not exceed max_length"
    searches = get_args(_FIELDS["search"].annotation)
    is_known = tf.reduce_any(tf.equal(columns["search"][:, None], searches), axis=1)
    yield is_known, f"search must be one of {', '.join(searches)}"
    for name, field in _FIELDS.items():
        bounds = [(b, getattr(m, b)) for m in field.metadata for b in _BOUNDS if hasattr(m, b)]
        if bounds:
            within = [getattr(operator, bound)(columns[name], at) for bound, at in bounds]
            limits = " and ".join(f"{_BOUNDS[bound]} {at}" for bound, at in bounds)
            yield tf.reduce_all(within, axis=0), f"{name} must be {limits}"
