"""The names that systems go by in a comparison or a rating."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import FilePath


def named_sources(
    systems: Sequence[FilePath], presets: Collection[str] = ()
) -> list[tuple[str, str]]:
    """Splits each `NAME=SOURCE`. A bare path is named by its last part, if that is unique."""
    given = [_split(os.fspath(system)) for system in systems]
    names = [
        name or (source if source in presets else _last_part(source)) for name, source in given
    ]
    return [
        (name if explicit or names.count(name) == 1 else source, source)
        for name, (explicit, source) in zip(names, given, strict=True)
    ]


def _split(text: str) -> tuple[str | None, str]:
    name, equals, source = text.partition("=")
    if not equals or Path(text).exists():
        return None, text
    if not name.strip(" .") or not source:
        raise UserError(f"{text!r} is not of the form NAME=SOURCE.")
    return name.strip(), source


def _last_part(source: str) -> str:
    path = Path(source).resolve()
    return path.stem if path.is_file() else path.name
