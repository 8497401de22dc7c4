"""Names for a model's weights that do not depend on their order, or on Keras's counters."""

from collections.abc import Iterator
from typing import Any

import keras


def named_weights(owner: Any, prefix: str = "") -> Iterator[tuple[str, keras.Variable]]:
    """Each weight under the path of attributes that leads to it, as `encoder.grus.0.cell.bias`."""
    members = enumerate(owner) if isinstance(owner, list) else vars(owner).items()
    for name, member in members:
        if str(name).startswith("_"):
            continue
        if isinstance(member, keras.Variable):
            yield f"{prefix}{name}", member
        elif isinstance(member, keras.layers.Layer | list):
            yield from named_weights(member, f"{prefix}{name}.")
