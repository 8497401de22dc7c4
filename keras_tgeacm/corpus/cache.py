"""What is derived from a corpus, kept in memory and, for a large corpus, on disk."""

import contextlib
import functools
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
import platformdirs

from keras_tgeacm.atomic import atomic_path, write_text
from keras_tgeacm.errors import UserError

type Key = tuple[str | int, ...]
type Values = dict[str, Any]
"""NumPy arrays and JSON values."""

LEAST_BYTES_FOR_DISK = 10_000_000
_SOURCE_FILE, _JSON_FILE = "source.json", "values.json"


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._loaded: dict[Key, Values] = {}

    @classmethod
    def of(cls, training_file: Path, fingerprint: str) -> Self:
        """The cache of one corpus's content. Those of changed or deleted corpora are removed."""
        if training_file.stat().st_size < LEAST_BYTES_FOR_DISK:
            return cls()
        root = platformdirs.user_cache_path("keras-tgeacm") / "corpora"
        folder, source = root / f"{fingerprint}-{_code_digest()}", str(training_file.resolve())
        try:
            root.mkdir(0o700, parents=True, exist_ok=True)  # Ids and words give the text away.
            write_text(folder / _SOURCE_FILE, orjson.dumps(source).decode())
            for record in root.glob(f"*/{_SOURCE_FILE}"):
                its_source = orjson.loads(record.read_bytes())
                is_stale = its_source == source or not Path(its_source).exists()
                if is_stale and record.parent != folder:
                    shutil.rmtree(record.parent, ignore_errors=True)
        except OSError, UserError:  # A read-only home folder costs only time.
            return cls()
        return cls(folder)

    def get(self, key: Key, compute: Callable[[], Values]) -> Values:
        """Returns what `compute` gives or once gave. Stored arrays are mapped into memory."""
        if key not in self._loaded:
            entry = self.folder and self.folder / _digest(orjson.dumps(key))
            try:
                values = _read(entry) if entry else None
            except OSError, ValueError, EOFError:
                values = None
            if values is None:
                values = compute()
                if entry:
                    _write(entry, values)
            self._loaded[key] = values
        return self._loaded[key]


def _read(entry: Path) -> Values:
    record = orjson.loads((entry / _JSON_FILE).read_bytes())
    arrays = {name: np.asarray(np.load(entry / f"{name}.npy", "r")) for name in record["arrays"]}
    return record["values"] | arrays


def _write(entry: Path, values: Values) -> None:
    """Gives up if the disk is full, or another process is writing the same."""
    arrays = [name for name, value in values.items() if isinstance(value, np.ndarray)]
    record = {"arrays": arrays, "values": {k: v for k, v in values.items() if k not in arrays}}
    shutil.rmtree(entry, ignore_errors=True)
    with contextlib.suppress(OSError, UserError), atomic_path(entry) as partial:
        partial.mkdir()
        for name in arrays:
            np.save(partial / f"{name}.npy", values[name])
        (partial / _JSON_FILE).write_bytes(orjson.dumps(record))


@functools.cache
def _code_digest() -> str:
    """Changes with the code that reads and tokenizes a corpus."""
    package = Path(__file__).parents[1]
    files = sorted([*package.glob("corpus/*.py"), *package.glob("text/*.py")])
    return _digest(b"".join(file.read_bytes() for file in files))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
