"""Files and folders that appear whole or not at all."""

import errno
import fcntl
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from keras_tgeacm.errors import UserError

PARTIAL_PREFIX = ".partial-"
_LOCK = f"{PARTIAL_PREFIX}lock"


@contextmanager
def atomic_path(target: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a path to write a file or folder at, which becomes `target` on success.

    Links are followed. An existing file is replaced, and keeps its mode. An empty folder is filled
    entry by entry, since it may be a mount point. A folder that is not empty is refused.
    """
    given = Path(target)
    is_stream = given.exists() and not (given.is_file() or given.is_dir())  # Such as /dev/stdout.
    target = given if is_stream else given.resolve()
    if target.is_dir():
        require_unused(given)
        beside = target
    elif is_stream or (target.is_file() and not os.access(target.parent, os.W_OK)):
        _require_writable_file(given)
        beside = Path(tempfile.gettempdir())
    else:
        beside = target.parent
        beside.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(beside, target.name)
    with _staging_folder(beside) as staging:
        # Named as given, because writers choose their format by suffix.
        partial = staging / (given.name if given.suffix else target.name)
        try:
            yield partial
            _sync(partial)
            if beside == target:
                _fill(target, partial)
            elif is_stream or beside != target.parent:
                _overwrite(target, partial)
            else:
                _replace(target, partial)
        finally:
            remove(partial)


def remove(path: Path) -> None:
    """Removes a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(target: str | os.PathLike[str], text: str) -> None:
    with atomic_path(target) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(target: str | os.PathLike[str], value: Any) -> None:
    write_text(target, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def require_unused(path: str | os.PathLike[str]) -> None:
    """Refuses a path that holds anything or cannot be written. Call it before the work."""
    path = Path(path)
    try:
        if path.is_file() or (path.is_dir() and any(map(_is_in_use, path.iterdir()))):
            raise UserError(f"{path} already holds something. Choose another path, or remove it.")
        if path.exists() and not path.is_dir():
            _require_writable_file(path)
        else:
            tempfile.TemporaryFile(dir=_nearest_existing(path.resolve())).close()
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}") from None


def _require_writable_file(path: Path) -> None:
    if not os.access(path, os.W_OK):
        raise UserError(f"{path} cannot be written: {os.strerror(errno.EACCES)}")


def _nearest_existing(path: Path) -> Path:
    try:
        path.stat()
    except FileNotFoundError:
        return _nearest_existing(path.parent)
    return path


def _is_in_use(entry: Path) -> bool:
    """Whether a folder's entry is somebody's work, finished or under way."""
    if not entry.name.startswith(PARTIAL_PREFIX):
        return entry.name != "lost+found"  # An empty disk has one.
    return (entry / _LOCK).exists() and not _is_abandoned(entry)


@contextmanager
def _staging_folder(parent: Path) -> Iterator[Path]:
    """Yields a private folder, with a lock that the system releases if this process is killed."""
    try:
        staging = Path(tempfile.mkdtemp(prefix=PARTIAL_PREFIX, dir=parent))
    except OSError as error:
        raise UserError(f"{parent} cannot be written: {error.strerror}") from None
    try:
        unlocked = staging / f"{_LOCK}-new"
        with unlocked.open("wb") as lock:
            # Named only once it is held, so a live folder never looks abandoned. On a file
            # system without locks it gets no name, and no other process removes the folder.
            with suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
                unlocked.rename(staging / _LOCK)
            yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _is_abandoned(staging: Path) -> bool:
    try:
        with (staging / _LOCK).open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _remove_abandoned(folder: Path, name: str) -> None:
    """Removes what killed writers left in `folder`, and version 0.1's leftovers of `name`."""
    without_lock = re.compile(rf"{re.escape(PARTIAL_PREFIX)}[0-9a-f]{{8}}-{re.escape(name)}")
    for entry in list(folder.glob(f"{PARTIAL_PREFIX}*")):
        if _is_abandoned(entry) or without_lock.fullmatch(entry.name):
            with suppress(OSError):  # Another writer may be removing it too.
                remove(entry)


def _sync(path: Path) -> None:
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as stream:
                os.fsync(stream.fileno())


def _replace(target: Path, partial: Path) -> None:
    if target.is_file() and partial.is_file():
        before = target.stat()
        with suppress(OSError):  # Only root may give a file away, and some disks have no modes.
            os.chown(partial, before.st_uid if os.geteuid() == 0 else -1, before.st_gid)
        with suppress(OSError):
            shutil.copymode(target, partial)
    try:
        partial.replace(target)
    except OSError as error:
        if error.errno != errno.EBUSY or not partial.is_file():
            raise
        _overwrite(target, partial)  # One file mounted into a container cannot be replaced.


def _overwrite(target: Path, partial: Path) -> None:
    with partial.open("rb") as source, target.open("wb") as destination:
        shutil.copyfileobj(source, destination)


def _fill(folder: Path, partial: Path) -> None:
    """Moves the entries of `partial` into `folder`: all of them or, after an error, none."""
    if not partial.is_dir():
        raise UserError(f"{folder} is a folder. Name a file.")
    if any(_is_in_use(entry) for entry in folder.iterdir() if entry != partial.parent):
        raise UserError(f"{folder} was written to by something else meanwhile")
    moved = []
    try:
        for entry in sorted(partial.iterdir()):
            moved.append(entry.rename(folder / entry.name))
    except BaseException:
        for entry in moved:
            remove(entry)
        raise
