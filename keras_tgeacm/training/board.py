"""What a run shows in TensorBoard."""

import contextlib
import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.models.saving import disk_errors
from keras_tgeacm.optimization.rate_schedule import RateSchedule
from keras_tgeacm.training.supervisor import Supervisor

_WINDOW_STEPS = 20
_PICTURE_PAIRS = 500
_SAMPLE_POSTS = 4


class Board(keras.callbacks.Callback):
    """Logs against the step. Keras's own callback loses validation scalars when it does that."""

    def __init__(
        self, supervisor: Supervisor, schedule: RateSchedule, valid: Iterable[Pair]
    ) -> None:
        super().__init__()
        self.supervisor, self.schedule = supervisor, schedule
        self.progress = supervisor.progress
        pairs = list(itertools.islice(valid, _PICTURE_PAIRS))
        self.posts, self.responses = [p.post for p in pairs], [p.response for p in pairs]
        self.samples = list({pair.post: pair for pair in pairs}.values())[:_SAMPLE_POSTS]
        folder = supervisor.run.tensorboard
        self.training, self.validation = (
            tf.summary.create_file_writer(str(folder / name)) for name in ("train", "validation")
        )
        self._earlier_sums = np.zeros(0)
        self._earlier_clock = (self.progress.timed_steps, self.progress.timed_seconds)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._earlier_sums = self.model.tally.sums.numpy()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if self.progress.step % _WINDOW_STEPS and not self.model.stop_training:
            return
        sums = self.model.tally.sums.numpy()
        scalars = {**self.model.tally.means(sums - self._earlier_sums), "rate": self.schedule.rate}
        clock = (self.progress.timed_steps, self.progress.timed_seconds)
        steps, seconds = np.subtract(clock, self._earlier_clock)
        if steps:
            scalars["pairs_per_second"] = steps * self.supervisor.pairs_per_step / seconds
        self._earlier_sums, self._earlier_clock = sums, clock
        self._write(self.training, scalars)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        # On a chart with the many training points, TensorBoard would hide these as outliers.
        self._write(self.validation, {k: v for k, v in logs.items() if k.startswith("val_")})
        with self._writing(self.validation):
            tf.summary.text("replies", self._sample_replies())
            if views := self.model.emotion_views(self.posts, self.responses):
                tf.summary.image("emotions", _pixels(views)[None])

    def close(self) -> None:
        for writer in (self.training, self.validation):
            with contextlib.suppress(tf.errors.ResourceExhaustedError):  # Already reported.
                writer.close()

    def _write(self, writer: Any, scalars: Mapping[str, Any]) -> None:
        with self._writing(writer):
            for name, value in scalars.items():
                tf.summary.scalar(name, value)

    @contextlib.contextmanager
    def _writing(self, writer: Any) -> Iterator[None]:
        with disk_errors(self.supervisor.run.tensorboard):
            with writer.as_default(self.progress.step):
                yield
            writer.flush()

    def _sample_replies(self) -> str:
        lines = []
        contexts = [pair.context for pair in self.samples]
        for reply in self.model.reply([pair.post for pair in self.samples], context=contexts):
            lines += [" ".join(reply.post.split()), f"  [{reply.chosen}] {reply.text}"]
        # TensorBoard reads text as Markdown. In a code block it stays text.
        return textwrap.indent("\n".join(lines), "    ")


def _pixels(views: Mapping[str, np.ndarray]) -> np.ndarray:
    # Matplotlib takes a second to import, which the first step should not wait for.
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    from keras_tgeacm.training.pictures import draw_emotion_views

    canvas = FigureCanvasAgg(draw_emotion_views(views))
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())
