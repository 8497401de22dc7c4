"""The callback that keeps a run within its budget, and its best model and checkpoints on disk."""

import math
import time
from typing import Any

import keras
import numpy as np

from keras_tgeacm.atomic import write_json
from keras_tgeacm.errors import Interrupted
from keras_tgeacm.optimization.strategy import is_chief, largest_among_workers
from keras_tgeacm.training.checkpoints import Checkpoints, NonFiniteError
from keras_tgeacm.training.progress import Budget, Progress
from keras_tgeacm.training.run_folder import RunFolder
from keras_tgeacm.training.signals import StopRequest


class Supervisor(keras.callbacks.Callback):
    """An epoch of `fit` is one round of steps here. Checkpoints fall just before a step."""

    def __init__(
        self,
        model: keras.Model,
        run: RunFolder,
        budget: Budget,
        progress: Progress,
        pairs_per_step: float,
    ) -> None:
        super().__init__()
        self.set_model(model)
        self.run, self.budget, self.progress = run, budget, progress
        self.pairs_per_step = pairs_per_step
        self.settings = model.settings.training
        self.checkpoints = Checkpoints(run.checkpoints, model)
        self.stop_request = StopRequest()
        self.is_chief = is_chief(model.distribute_strategy)
        self.agreed = largest_among_workers(model.distribute_strategy)
        self.resumed_from_step = progress.step
        self._signal_number = 0
        self._last_step_end = self._last_checkpoint = time.monotonic()

    @property
    def pairs_per_second(self) -> float:
        seconds = self.progress.timed_seconds
        return self.progress.timed_steps * self.pairs_per_step / seconds if seconds else 0.0

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.model.tally.totals = self.progress.round_totals

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        is_due = time.monotonic() - self._last_checkpoint >= self.settings.checkpoint_seconds
        # The first one ensures that a model on disk always has a checkpoint to continue from.
        if is_due or self._signal_number or not self.progress.step:
            self.progress.round_totals = self.model.tally.totals
            self.save_checkpoint()
        if self._signal_number:
            raise Interrupted(self._signal_number, self.progress.step)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        progress, now = self.progress, time.monotonic()
        seconds, signal_number = self.agreed(
            [now - self._last_step_end, self.stop_request.signal_number]
        )
        self._last_step_end, self._signal_number = now, int(signal_number)
        if progress.step > self.resumed_from_step:
            progress.timed_steps += 1
            progress.timed_seconds += seconds
        progress.step += 1
        progress.seconds += seconds
        if not math.isfinite(logs["loss"]):
            raise NonFiniteError(progress.step)
        self.model.stop_training |= self.budget.is_over(progress)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        progress, loss = self.progress, float(logs["val_loss"])
        if not math.isfinite(loss):
            raise NonFiniteError(progress.step)
        measures = {name: float(value) for name, value in logs.items() if np.isfinite(value)}
        progress.history.append({"step": progress.step, "seconds": progress.seconds, **measures})
        progress.round_totals = {}
        progress.rounds_without_gain += 1
        is_best = progress.best_loss is None or loss < progress.best_loss
        if is_best:
            progress.best_loss, progress.rounds_without_gain = loss, 0
        if is_best or self.settings.keep == "last":
            progress.best_step = progress.step
            if self.is_chief:
                self.model.save(self.run.model, include_optimizer=False)
        self.model.stop_training |= self.budget.is_over(progress)
        self.write_metrics()

    def keep_untrained_model(self) -> None:
        """Ends a run whose budget is zero steps."""
        self.save_checkpoint()
        if self.is_chief:
            self.model.save(self.run.model, include_optimizer=False)
        self.model.stop_training = True

    def save_checkpoint(self) -> None:
        if self.is_chief:
            self.checkpoints.save(self.progress)
            self.write_metrics()
        self._last_checkpoint = time.monotonic()

    def write_metrics(self) -> None:
        if not self.is_chief:
            return
        progress = self.progress
        kept = next((row for row in progress.history if row["step"] == progress.best_step), {})
        metrics = {
            "steps": progress.step,
            "resumed_from_step": self.resumed_from_step,
            "pairs_per_second": self.pairs_per_second,
            "seconds": progress.seconds,
            "finished": self.budget.is_over(progress),
            "best_step": progress.best_step,
            **{name: value for name, value in kept.items() if name.startswith("val_")},
            "corpus_fingerprint": self.model.corpus_fingerprint,
            "history": progress.history,
        }
        write_json(self.run.metrics, metrics)
