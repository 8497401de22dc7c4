"""Train and test steps that give the same update on any number of lanes and replicas."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.corpus.batching import Batch
from keras_tgeacm.lanes import Lane
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.optimization import gradients
from keras_tgeacm.optimization.rate_schedule import RateSchedule
from keras_tgeacm.optimization.row_adam import RowAdam
from keras_tgeacm.optimization.strategy import is_multi_worker
from keras_tgeacm.optimization.terms import Tally, Term
from keras_tgeacm.runtime import LANES


class SummedLossModel(keras.Model):
    """Losses are sums over rows, divided by the rows of the whole batch on all replicas."""

    def __init__(self, training_settings: TrainingSettings) -> None:
        super().__init__(autocast=False)
        self.training_settings = training_settings
        self.tally = Tally()
        self.built = True

    def loss_terms(self, batch: Batch, noise: Noise) -> dict[str, Term]:
        """The named losses and measures of a batch. `noise.training` is false in validation."""
        raise NotImplementedError

    def compile(self, optimizer: Any = None, **options: Any) -> None:
        """With no optimizer, uses the preset's, and `fit` then follows the preset's schedule."""
        if options.get("jit_compile", "auto") == "auto":
            options["jit_compile"] = False  # XLA would compile again for every sequence length.
        self.follows_schedule = optimizer is None
        with self.distribute_strategy.scope():
            super().compile(optimizer or self._preset_optimizer(), **options)
        gradients.adapt_optimizer(self.optimizer)

    def fit(self, *data: Any, callbacks: Sequence[Any] | None = None, **options: Any) -> Any:
        self.build_optimizer()
        callbacks = list(callbacks or ())
        schedule = RateSchedule(self.training_settings)
        if self.follows_schedule and not any(isinstance(c, RateSchedule) for c in callbacks):
            callbacks.insert(0, schedule)
        try:
            return super().fit(*data, callbacks=callbacks, **{"shuffle": False, **options})
        finally:
            schedule.restore()

    def build_optimizer(self) -> None:
        if not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.trainable_variables)

    def train_step(self, data: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        [rows] = gradients.sum_over_replicas([tf.reduce_sum(data["weight"])])
        variables = self.trainable_variables

        def learn(batch: Batch, rows: tf.Tensor) -> Any:
            with tf.GradientTape() as tape:
                sums = self._sums(batch, training=True)
                loss = self.optimizer.scale_loss(sums["loss"][0] / rows)
            return sums, tape.gradient(loss, [variable.value for variable in variables])

        lane_sums, lane_gradients = zip(*self._in_lanes(learn, data, rows), strict=True)
        by_variable = zip(variables, zip(*lane_gradients, strict=True), strict=True)
        used = [(variable, parts) for variable, parts in by_variable if parts[0] is not None]
        summed = gradients.sum_over_replicas([gradients.add(parts) for _, parts in used])
        self.optimizer.apply(list(map(gradients.merge_rows, summed)), [pair[0] for pair in used])
        return self._logs(lane_sums)

    def test_step(self, data: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return self._logs(self._in_lanes(lambda batch: self._sums(batch, training=False), data))

    @property
    def metrics(self) -> list[keras.metrics.Metric]:
        return [self.tally]

    def get_compile_config(self) -> dict[str, Any]:
        if not self.compiled:
            return {}
        return {**super().get_compile_config(), "follows_schedule": self.follows_schedule}

    def compile_from_config(self, config: dict[str, Any]) -> None:
        options = keras.saving.deserialize_keras_object(config)
        follows_schedule = options.pop("follows_schedule")
        self.compile(**options)
        self.follows_schedule = follows_schedule
        self.build_optimizer()

    def _maybe_symbolic_build(self, *_: Any, **__: Any) -> None:
        """The model is already built, and Keras's attempt fails with several workers."""

    def _preset_optimizer(self) -> keras.optimizers.Optimizer:
        settings = self.training_settings
        if settings.optimizer == "sgd":
            return keras.optimizers.SGD(settings.learning_rate, global_clipnorm=settings.clip_norm)
        return RowAdam(
            settings.learning_rate,
            settings.embedding_rate_factor,
            global_clipnorm=settings.clip_norm,
        )

    def _in_lanes(
        self, work: Callable[..., Any], data: Mapping[str, tf.Tensor], *shared: tf.Tensor
    ) -> list[Any]:
        """The results of `work` on parts of the batch, which the runtime works on at once."""
        settings = self.training_settings
        lanes = settings.lanes or (1 if has_gpu() else LANES)
        replicas = self.distribute_strategy.num_replicas_in_sync
        lanes = max(1, min(lanes, settings.batch_size // replicas))
        parts = [Batch(**{k: v[lane::lanes] for k, v in data.items()}) for lane in range(lanes)]
        if lanes > 1 and not tf.executing_eagerly():
            any_rows = Batch(*(tf.TensorSpec([None, *x.shape[1:]], x.dtype) for x in parts[0]))
            work = Lane(work, any_rows, *shared)
        return [work(part, *shared) for part in parts]

    def _sums(self, batch: Batch, training: bool) -> dict[str, tf.Tensor]:
        """Each term's total and count over the real rows, and the objective's as `loss`."""
        terms = self.loss_terms(batch, Noise(batch.seed, training))
        weighted = [term.weight * term.total for term in terms.values() if term.weight is not None]
        return {
            name: tf.stack(
                [tf.reduce_sum(part * batch.weight) for part in (term.total, term.count)]
            )
            for name, term in {"loss": Term(tf.add_n(weighted)), **terms}.items()
        }

    def _logs(self, lane_sums: Sequence[dict[str, tf.Tensor]]) -> dict[str, tf.Tensor]:
        sums = tf.add_n([tf.stack(list(lane.values())) for lane in lane_sums])
        self.tally.update_state(list(lane_sums[0]), gradients.sum_over_replicas([sums])[0])
        logs = self.tally.result()
        if is_multi_worker(self.distribute_strategy):
            return {name: value[None] for name, value in logs.items()}  # Keras reduces on axis 0.
        return logs
