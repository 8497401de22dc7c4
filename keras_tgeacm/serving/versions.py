"""A folder of numbered exports, laid out as TF Serving watches it."""

import contextlib
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tensorflow as tf
from filelock import FileLock

from keras_tgeacm.atomic import PARTIAL_PREFIX, atomic_path, remove, require_unused
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.models.loading import GRAPH_FILE, find_export, load_model
from keras_tgeacm.serving.configuration import CONFIGURATION, write_missing_configuration
from keras_tgeacm.serving.warmup import WARMUP_FILE, signature_inputs, write_warmup
from keras_tgeacm.text.files import FilePath


def export_version(model: Responder | FilePath, out: FilePath) -> Path:
    """Writes `model` as the next version in `out`, and returns that version's folder.

    `model` is a live model, or any path that `load_model` takes. An export is copied.
    The server ignores names that are not numbers, so it sees a version only once it is whole.
    """
    out = Path(out)
    _require_version_folder(out)
    if isinstance(model, Responder):
        responder, copied = model, None
    else:
        copied = find_export(Path(model))
        responder = load_model(copied or model)  # So that a damaged export is never published.
    write = partial(shutil.copytree, copied) if copied else getattr(responder, "export", None)
    if write is None:
        raise UserError("only a live model can be exported. To copy an export, give its path.")
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lock"):
        for abandoned in out.glob(f"{PARTIAL_PREFIX}*"):
            remove(abandoned)
        version = out / str(max(_versions(out), default=0) + 1)
        with _write_errors_named(version), atomic_path(version) as hidden:
            write(hidden)
            if not (hidden / WARMUP_FILE).exists():
                write_warmup(hidden, responder.default_options)
            write_missing_configuration(out)
    return version


@contextlib.contextmanager
def _write_errors_named(version: Path) -> Iterator[None]:
    """Turns any failure to write, such as on a full disk, into an `OSError` of one line."""
    try:
        yield
    except shutil.Error as error:  # It lists every file that was not copied.
        raise OSError(f"cannot write {version}: {error.args[0][0][-1]}") from error
    except (OSError, tf.errors.OpError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise OSError(f"cannot write {version}: {reason}") from error


def _versions(out: Path) -> dict[int, Path]:
    return {int(path.name): path for path in out.glob("*") if path.name.isdecimal()}


def _require_version_folder(out: Path) -> None:
    """Refuses a folder of anything but our exports. A server would drop its newest model."""
    for folder in (out.resolve(), *out.resolve().parents):
        if (folder / GRAPH_FILE).exists():
            raise UserError(f"{folder} is one export. Name the folder that holds the versions.")
    if versions := _versions(out):
        newest = versions[max(versions)]
        if "with_options" not in signature_inputs(newest):
            raise UserError(f"{newest} is not an export of a chat model. Choose another folder.")
    elif out.is_file() or not all(map(_is_written_by_export, out.glob("*"))):
        require_unused(out)


def _is_written_by_export(path: Path) -> bool:
    # A number is the first version, if another export has finished it meanwhile.
    return path.name in CONFIGURATION or path.name.startswith(".") or path.name.isdecimal()
