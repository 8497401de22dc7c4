"""A whole training run: what `tgeacm train` does."""

import contextlib
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import keras

from keras_tgeacm.config.presets import Overrides
from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.corpus.batching import Batches
from keras_tgeacm.corpus.corpus import Corpus, load_corpus
from keras_tgeacm.errors import UserError
from keras_tgeacm.models.building import Preset, build_model
from keras_tgeacm.models.loading import load_live_model
from keras_tgeacm.models.response_model import ResponseModel
from keras_tgeacm.optimization.rate_schedule import RateSchedule
from keras_tgeacm.optimization.strategy import choose_strategy, is_chief
from keras_tgeacm.training.auto import AUTO, choose
from keras_tgeacm.training.board import Board
from keras_tgeacm.training.checkpoints import Checkpoints
from keras_tgeacm.training.progress import Budget, Progress
from keras_tgeacm.training.progress_bar import ProgressBar
from keras_tgeacm.training.resuming import named_presets, settings_for, stored_model
from keras_tgeacm.training.run_folder import RunFolder
from keras_tgeacm.training.seen_posts import store_seen_posts
from keras_tgeacm.training.supervisor import Supervisor

_log = logging.getLogger(__name__)


def train(
    preset: Preset,
    data: Corpus | str | os.PathLike[str],
    out: str | os.PathLike[str],
    overrides: Overrides = (),
    callbacks: Sequence[keras.callbacks.Callback] = (),
    progress: bool = True,
) -> ResponseModel:
    """Trains in the folder `out`, or continues there, and returns the model that it kept."""
    run = RunFolder(Path(out))
    if preset == AUTO:
        data = data if isinstance(data, Corpus) else load_corpus(data)
        preset, overrides = choose(run, data, overrides)
    settings = settings_for(run, preset, overrides)
    # Several workers must meet before TensorFlow runs its first op.
    chief = is_chief(choose_strategy(settings.training.strategy))
    corpus = data if isinstance(data, Corpus) else load_corpus(data)
    # A new model is built before its folder, so that a mistake leaves nothing behind.
    model = None if run.path.exists() else build_model(settings, corpus)

    with run.locked() if chief else contextlib.nullcontext():
        presets = named_presets(preset)
        if record := run.record():
            settings = settings_for(run, preset, overrides)
            model, presets = stored_model(run, settings, corpus), record["presets"]
            state = Checkpoints(run.checkpoints, model).restore()
        else:
            model, state = model or build_model(settings, corpus), Progress()
        batches = model.batches(corpus, "train")
        budget = Budget(settings.training, len(batches))
        if not record:
            _warn_if_too_small(settings.training, corpus, len(batches.examples))
        else:
            earlier = Budget(TrainingSettings(**record["settings"]["training"]), len(batches))
            if budget.exceeds(earlier):  # It continues after an early stop too.
                state.rounds_without_gain = 0
        supervisor = Supervisor(model, run, budget, state, len(batches.examples) / len(batches))
        latest, earliest = supervisor.agreed([state.step, -state.step])
        if latest != -earliest:
            raise UserError(f"the workers see different checkpoints: {out} must be shared by all")
        if chief:
            run.begin(model, presets)
            store_seen_posts(run.path, corpus, settings.training.warm_start)

        if not budget.is_over(state):
            if state.step:
                _log.info("Resuming %s from step %d.", out, state.step)
            _fit(model, corpus, batches, supervisor, callbacks, progress)
        elif run.model.exists():
            _log.info("%s is finished, at step %d. A larger budget continues it.", out, state.step)
        else:
            supervisor.keep_untrained_model()
        supervisor.write_metrics()
        return _kept_model(model, run, state) if chief else model


def _warn_if_too_small(settings: TrainingSettings, corpus: Corpus, count: int) -> None:
    if count < settings.least_pairs and not settings.init:
        _log.warning(
            "%s has %s training pairs, and this preset needs about %s before its replies make "
            "sense. `tgeacm train auto` chooses a model that suits so few.",
            corpus.folder,
            f"{count:,}",
            f"{settings.least_pairs:,}",
        )


def _fit(
    model: ResponseModel,
    corpus: Corpus,
    batches: Batches,
    supervisor: Supervisor,
    own_callbacks: Sequence[keras.callbacks.Callback],
    show_progress: bool,
) -> None:
    state, budget = supervisor.progress, supervisor.budget
    schedule = RateSchedule(model.settings.training, lambda: budget.spent(state))
    schedule.losses = [row["loss"] for row in state.history]
    validation = corpus.dataset("valid", model)
    with contextlib.ExitStack() as stack:
        stack.enter_context(supervisor.stop_request)
        displays: list[Board | ProgressBar] = []
        if supervisor.is_chief:
            displays.append(Board(supervisor, schedule, corpus.pairs("valid")))
            displays += [ProgressBar(supervisor)] if show_progress else []
        for display in displays:
            stack.callback(display.close)
        # A resumed run first completes its round, so that validations fall where they would have.
        while True:
            rounds, into_round = divmod(state.step, budget.round_steps)
            model.fit(
                batches.endless(state.step),
                validation_data=validation,
                steps_per_epoch=budget.round_steps - into_round,
                initial_epoch=rounds,
                epochs=rounds + 1 if into_round else sys.maxsize,
                callbacks=[supervisor, schedule, *own_callbacks, *displays],
                verbose=0,
            )
            if model.stop_training:
                break
    # Saved last, when every callback has had its say about the rate.
    supervisor.save_checkpoint()


def _kept_model(model: ResponseModel, run: RunFolder, state: Progress) -> ResponseModel:
    decoding = model.settings.decoding
    if state.best_step == state.step and model.stop_training:
        return model
    kept = load_live_model(run.model)
    if kept.settings.decoding != decoding:
        kept = kept.with_decoding(decoding)
        kept.save(run.model)
    return kept
