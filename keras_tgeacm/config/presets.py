"""Reads presets: YAML files that may extend others, with `key=value` overrides on top."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from keras_tgeacm.config.plain_yaml import MAX_DEPTH, parse_yaml
from keras_tgeacm.errors import UserError, unknown_name

Overrides = Sequence[str] | Mapping[str, Any]
"""Either `["training.steps=10"]` or `{"training.steps": 10}`."""

_ROOT = Path(str(resources.files("keras_tgeacm.configs")))


def preset_names(folder: str = "") -> list[str]:
    """Returns the presets that come with the package, but not the `_` files that they extend."""
    root = _ROOT / folder
    files = [file.relative_to(root) for file in root.rglob("[!_]*.yaml")]
    return sorted(f.with_suffix("").as_posix() for f in files if f.parts[0] != "classifiers")


def read_preset(
    name_or_path: str | os.PathLike[str], overrides: Overrides = (), folder: str = ""
) -> dict[str, Any]:
    """Returns the settings of a preset or a YAML file, not yet validated."""
    files = _files(_locate(str(name_or_path), Path(), folder), folder)
    return _merged((values for _, values in files), overrides)


def users_own(
    name_or_path: str | os.PathLike[str], overrides: Overrides = ()
) -> tuple[list[str], dict[str, Any]]:
    """Returns the packaged presets that the user names, and the dotted values that the user sets.

    A resumed run must tell the user's changes from changes to the presets.
    """
    files = list(_files(_locate(str(name_or_path), Path(), ""), "", into_presets=False))
    names = [_preset_name(path) for path, _ in files if path.is_relative_to(_ROOT)]
    own = (values for path, values in files if not path.is_relative_to(_ROOT))
    return names, flatten(_merged(own, overrides))


def parse_overrides(overrides: Overrides) -> dict[str, Any]:
    if isinstance(overrides, Mapping):
        return {k: str(v) if isinstance(v, Path) else v for k, v in overrides.items()}
    parsed = {}
    for override in overrides:
        name, equals, value = override.partition("=")
        if not equals:
            raise UserError(f"{override!r} is not of the form key=value")
        parsed[name.strip()] = parse_yaml(value, _shortened(override))
    return parsed


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Returns nested settings under the dotted names that overrides use."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_section = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{key}.") if is_section else {prefix + key: value}
    return flat


def _locate(name: str, beside: Path, folder: str) -> Path:
    if name.lower().endswith((".yaml", ".yml")):
        if not (beside / name).is_file():
            raise UserError(f"{beside / name}: no such file")
        return beside / name
    if not (_ROOT / folder / f"{name}.yaml").is_file():
        raise UserError(unknown_name("preset", name, preset_names(folder)))
    return _ROOT / folder / f"{name}.yaml"


def _preset_name(path: Path) -> str:
    return path.relative_to(_ROOT).with_suffix("").as_posix()


def _files(
    path: Path, folder: str, into_presets: bool = True, descendants: tuple[Path, ...] = ()
) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yields each file that `path` extends with its own values, and then `path` itself."""
    if path.resolve() in descendants:
        raise UserError(f"{path} extends itself")
    values = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise UserError(f"{path}: expected settings of the form `name: value`")
    parents = values.pop("extends", [])
    if into_presets or not path.is_relative_to(_ROOT):
        for name in parents if isinstance(parents, list) else [parents]:
            parent = _locate(str(name), path.parent, folder)
            yield from _files(parent, folder, into_presets, (*descendants, path.resolve()))
    yield path, values


def _merged(files: Iterable[dict[str, Any]], overrides: Overrides) -> dict[str, Any]:
    values = functools.reduce(_merge, files, dict[str, Any]())
    for name, value in parse_overrides(overrides).items():
        if name.count(".") > MAX_DEPTH:
            raise UserError(f"{_shortened(name)} is nested too deeply")
        for key in reversed(name.split(".")):
            value = {key: value}
        values = _merge(values, value)
    return values


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:60]}…"


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_sections else value
    return merged
