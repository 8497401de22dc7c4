"""Checkpoints: one file each, atomic, with a checksum, and with no code in them."""

import dataclasses
import itertools
import json
import logging
import zipfile
from pathlib import Path

import keras
import numpy as np

from keras_tgeacm.atomic import atomic_path
from keras_tgeacm.errors import UserError
from keras_tgeacm.formats import Format
from keras_tgeacm.internals import adam_moments
from keras_tgeacm.models.weight_names import named_weights
from keras_tgeacm.training.progress import Progress

# Version 1 had no names: its arrays are in the order of the model's and the optimizer's variables.
CHECKPOINT_FORMAT = Format(lambda record: {**record, "names": None})
_KEPT = 2


class NonFiniteError(UserError):
    """Training diverged. Nothing was saved after the last good step."""

    def __init__(self, step: int) -> None:
        super().__init__(
            f"training diverged at step {step}: a loss or a weight is not finite. The last good "
            "model and checkpoint are intact. Start a new run with a lower training.learning_rate."
        )


class Checkpoints:
    def __init__(self, folder: Path, model: keras.Model) -> None:
        self.folder = folder
        model.build_optimizer()
        self.variables = _named_variables(model)

    def save(self, progress: Progress) -> None:
        record = {
            "format_version": CHECKPOINT_FORMAT.version,
            "names": list(self.variables),
            "progress": dataclasses.asdict(progress),
        }
        with (
            atomic_path(self.folder / f"step-{progress.step:09d}.npz") as partial,
            zipfile.ZipFile(partial, "w") as archive,
        ):
            archive.writestr("record.json", json.dumps(record))
            for number, variable in enumerate(self.variables.values()):
                values = variable.numpy()
                if not np.isfinite(values).all():
                    raise NonFiniteError(progress.step)
                with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                    np.save(member, values, allow_pickle=False)
        # Any later file is one that could not be restored.
        earlier = [file for file in self.files() if int(file.stem[5:]) <= progress.step]
        for file in set(self.files()) - set(earlier[:_KEPT]):
            file.unlink()

    def restore(self) -> Progress:
        """Loads the newest checkpoint that is whole."""
        for file in self.files():
            try:
                return self._load(file)
            except UserError:
                raise
            except (zipfile.BadZipFile, KeyError, ValueError, EOFError, OSError) as error:
                logging.getLogger(__name__).warning(
                    "%s is damaged (%s). Falling back to the checkpoint before it.", file, error
                )
        raise UserError(f"every checkpoint in {self.folder} is damaged. Nothing was changed.")

    def files(self) -> list[Path]:
        return checkpoint_files(self.folder)

    def _load(self, file: Path) -> Progress:
        with np.load(file, allow_pickle=False) as archive:
            record = json.loads(archive["record.json"])
            record = CHECKPOINT_FORMAT.upgraded(record, record["format_version"], file)
            numbers = {name: n for n, name in enumerate(record["names"] or self.variables)}
            for name, variable in self.variables.items():
                variable.assign(archive[str(numbers[name])])
        return Progress(**record["progress"])


def checkpoint_files(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(f"step-{'[0-9]' * 9}.npz"), reverse=True)


def _named_variables(model: keras.Model) -> dict[str, keras.Variable]:
    """The weights that a checkpoint holds and the optimizer's variables, in Keras's order."""
    names = {id(weight): name for name, weight in named_weights(model)}
    optimizer = getattr(model.optimizer, "inner_optimizer", model.optimizer)
    for weight in model.trainable_weights if isinstance(optimizer, keras.optimizers.Adam) else ():
        for order, moment in enumerate(adam_moments(optimizer, weight), 1):
            if id(weight) in names:
                names[id(moment)] = f"{names[id(weight)]} moment {order}"
    variables = [*filter(model.is_checkpointed, model.weights), *model.optimizer.variables]
    counter = itertools.count()
    return {names.get(id(each)) or f"variable {next(counter)}": each for each in variables}
