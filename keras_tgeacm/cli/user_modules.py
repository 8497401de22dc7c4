"""`--import`: runs the modules in which users register their own models."""

import functools
import importlib
import importlib.util
import sys
import traceback
from pathlib import Path

from keras_tgeacm.errors import UserError
from keras_tgeacm.runtime import import_tensorflow_quietly


def import_user_modules(modules: list[str] | None) -> None:
    """Imports each module, given by its name or as a `.py` file."""
    for module in modules or ():
        is_file = module.endswith(".py")
        if is_file and not Path(module).is_file():
            raise UserError(f"--import {module}: no such file")
        import_tensorflow_quietly()  # Before the module imports it loudly.
        # Last, so that a file of the user's never hides an installed package.
        sys.path.append(str(Path(module).resolve().parent if is_file else Path.cwd()))
        try:
            _import_file(Path(module).resolve()) if is_file else importlib.import_module(module)
        except Exception as error:
            raise UserError(f"--import {module}: {_describe(error)}") from error


@functools.cache
def _import_file(file: Path) -> None:
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(file.stem, module)
    spec.loader.exec_module(module)


def _describe(error: Exception) -> str:
    """The error, after the line of the user's module that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f"{each.filename}, line {each.lineno}: " for each in frames if each.name == "<module>"
    ]
    return f"{''.join(places[:1])}{type(error).__name__}: {error}"
