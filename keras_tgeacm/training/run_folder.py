"""The folder of one training run: who may write it, and what it keeps for resuming."""

import contextlib
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import filelock
import yaml

from keras_tgeacm.atomic import (
    PARTIAL_PREFIX,
    atomic_path,
    require_unused,
    write_json,
    write_text,
)
from keras_tgeacm.errors import UserError
from keras_tgeacm.formats import Format, Record
from keras_tgeacm.models.loading import MODEL_FILE
from keras_tgeacm.models.migrations import settings_without_topic_bonus
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.training.checkpoints import checkpoint_files

_LOCK_FILE = ".lock"


def _version_2(record: Record) -> Record:
    settings = settings_without_topic_bonus(record["settings"])
    return {**record, "settings": settings, "presets": None}


RUN_FORMAT = Format(_version_2)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.model = path / MODEL_FILE
        self.metrics = path / "metrics.json"
        self.checkpoints = path / "checkpoints"
        self.tensorboard = path / "tensorboard"
        self.origin = path / "origin.zip"
        """The config and the assets of the model as it began, as a `.keras` file has them."""
        self._record = path / "run.json"

    def record(self) -> Record | None:
        """Returns the record of the run to continue, if any. Refuses a folder of other things."""
        if not self._record.is_file():
            ours = (_LOCK_FILE, PARTIAL_PREFIX)
            if not self.path.is_dir() or any(
                not f.name.startswith(ours) for f in self.path.iterdir()
            ):
                require_unused(self.path)
            return None
        try:
            record = json.loads(self._record.read_bytes())
            record = RUN_FORMAT.upgraded(record, record["format_version"], self.path)
        except json.JSONDecodeError, UnicodeError, KeyError, TypeError:
            raise UserError(
                f"{self.path} holds something other than a run. Choose another."
            ) from None
        if checkpoint_files(self.checkpoints):
            return record
        if self.model.exists():
            raise UserError(f"{self.path} has a model but no checkpoint to continue from.")
        return None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The operating system frees the lock however the process ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / _LOCK_FILE, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UserError(f"another process is training in {self.path}") from None
        try:
            yield
        finally:
            lock.release()

    def begin(self, model: ResponseModel, presets: list[str] | None) -> None:
        """Records what resuming needs. `presets` are those that the command named."""
        values = model.settings.model_dump()
        record = {
            "format_version": RUN_FORMAT.version,
            "corpus_fingerprint": model.corpus_fingerprint,
            "presets": presets,
            "settings": values,
        }
        write_json(self._record, record)
        if not (checkpoint_files(self.checkpoints) and self.origin.exists()):
            self._write_origin(model)
        write_text(
            self.path / "config.yaml", yaml.safe_dump(values, sort_keys=False, allow_unicode=True)
        )

    def _write_origin(self, model: ResponseModel) -> None:
        with (
            TemporaryDirectory() as assets,
            atomic_path(self.origin) as partial,
            zipfile.ZipFile(partial, "w") as archive,
        ):
            archive.writestr("config.json", json.dumps({"config": model.get_config()}))
            if model.uses_words:
                model.text.save_assets(assets)
            for file in Path(assets).iterdir():
                archive.write(file, f"assets/{file.name}")
