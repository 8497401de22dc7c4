"""Versions of stored files, and the migrations that bring older ones up to date."""

from collections.abc import Callable
from typing import Any

from keras_tgeacm.errors import UserError

type Record = dict[str, Any]


class Format:
    """A stored format. Each migration turns one version's record into the next one's."""

    def __init__(self, *migrations: Callable[[Record], Record]) -> None:
        self.migrations = migrations
        self.version = 1 + len(migrations)

    def upgraded(self, record: Record, version: object, source: object) -> Record:
        """Returns `record`, which `source` stored as `version`, in the current version."""
        if type(version) is not int or version < 1:
            raise UserError(f"{source} is damaged: its format version is {version!r}.")
        if version > self.version:
            raise UserError(
                f"{source} has format version {version}, and this release reads up to "
                f"{self.version}. Upgrade keras-tgeacm."
            )
        for migrate in self.migrations[version - 1 :]:
            record = migrate(record)
        return record
