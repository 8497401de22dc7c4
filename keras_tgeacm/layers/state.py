"""Decoder states: nests of tensors with a row for each hypothesis, and parts that are only read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

type State = dict[str, Any]


@dataclass(frozen=True)
class Shared:
    """A part of a state that no step changes. When beams reorder, only `rows` is copied."""

    value: Any
    rows: tf.Tensor | None = None
    """The row of `value` that each hypothesis reads, or None if each reads its own."""

    def aligned(self) -> Any:
        """Returns `value` with one row for each hypothesis."""
        return self.value if self.rows is None else take(self.value, self.rows)


def take(nest: Any, rows: tf.Tensor) -> Any:
    """Returns the given rows of every part of `nest`."""

    def of_part(part: Any) -> Any:
        if isinstance(part, Shared):
            return Shared(part.value, rows if part.rows is None else tf.gather(part.rows, rows))
        return None if part is None else tf.gather(part, rows)

    return tf.nest.map_structure(of_part, nest)


def changing_parts(state: Any) -> list[tf.Tensor]:
    """Returns the tensors of `state` that a loop must carry from step to step."""
    parts = (part.rows if isinstance(part, Shared) else part for part in tf.nest.flatten(state))
    return [part for part in parts if part is not None]


def with_changing_parts(state: Any, parts: Sequence[tf.Tensor]) -> Any:
    """Returns `state` with `parts` in the places that `changing_parts` took them from."""
    remaining = iter(parts)

    def renewed(part: Any) -> Any:
        if isinstance(part, Shared):
            return part if part.rows is None else Shared(part.value, next(remaining))
        return None if part is None else next(remaining)

    return tf.nest.map_structure(renewed, state)


def without_gradient(state: Any) -> Any:
    def stopped(part: Any) -> Any:
        if isinstance(part, Shared):
            return Shared(without_gradient(part.value), part.rows)
        return None if part is None else tf.stop_gradient(part)

    return tf.nest.map_structure(stopped, state)
