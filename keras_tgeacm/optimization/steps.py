"""Train and test steps that give the same update on any number of lanes and replicas.

Losses are sums over rows, divided by the rows of the whole batch on all replicas.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.config.settings import TrainingSettings
from keras_tgeacm.lanes import Lane
from keras_tgeacm.layers.gru_stack import has_gpu
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.term import Term
from keras_tgeacm.optimization import gradients
from keras_tgeacm.optimization.row_adam import RowAdam
from keras_tgeacm.optimization.strategy import is_multi_worker
from keras_tgeacm.runtime import LANES

type Logs = dict[str, tf.Tensor]


def preset_optimizer(settings: TrainingSettings) -> keras.optimizers.Optimizer:
    if settings.optimizer == "sgd":
        return keras.optimizers.SGD(settings.learning_rate, global_clipnorm=settings.clip_norm)
    return RowAdam(
        settings.learning_rate, settings.embedding_rate_factor, global_clipnorm=settings.clip_norm
    )


def train_step(model: keras.Model, data: Any) -> Logs:
    """Updates a `ResponseModel` on one batch."""
    fields = keras.utils.unpack_x_y_sample_weight(data)[0]
    [rows] = gradients.sum_over_replicas([tf.reduce_sum(fields["weight"])])
    variables = model.trainable_variables

    def learn(batch: Any, rows: tf.Tensor) -> Any:
        with tf.GradientTape() as tape:
            sums = _sums(model, batch, training=True)
            loss = model.optimizer.scale_loss(sums["loss"][0] / rows)
        return sums, tape.gradient(loss, [variable.value for variable in variables])

    lane_sums, lane_gradients = zip(*_in_lanes(model, learn, fields, rows), strict=True)
    by_variable = zip(variables, zip(*lane_gradients, strict=True), strict=True)
    used = [(variable, parts) for variable, parts in by_variable if parts[0] is not None]
    summed = gradients.sum_over_replicas([gradients.add(parts) for _, parts in used])
    gradients.apply_summed(model.optimizer, summed, [variable for variable, _ in used])
    return _logs(model, lane_sums)


def test_step(model: keras.Model, data: Any) -> Logs:
    """Measures a `ResponseModel` on one batch."""
    fields = keras.utils.unpack_x_y_sample_weight(data)[0]
    return _logs(model, _in_lanes(model, lambda batch: _sums(model, batch, False), fields))


def _in_lanes(
    model: keras.Model, work: Callable[..., Any], fields: Mapping[str, Any], *shared: tf.Tensor
) -> list[Any]:
    """The results of `work` on parts of the batch, which the runtime works on at once."""
    settings = model.settings.training
    lanes = settings.lanes or (1 if has_gpu() else LANES)
    lanes = max(
        1, min(lanes, settings.batch_size // model.distribute_strategy.num_replicas_in_sync)
    )
    tensors = {name: tf.convert_to_tensor(values) for name, values in fields.items()}
    parts = [
        model.batch_class(**{name: values[lane::lanes] for name, values in tensors.items()})
        for lane in range(lanes)
    ]
    if lanes > 1 and not tf.executing_eagerly():
        specs = (tf.TensorSpec([None, *field.shape[1:]], field.dtype) for field in parts[0])
        work = Lane(work, model.batch_class(*specs), *shared)
    return [work(part, *shared) for part in parts]


def _sums(model: keras.Model, batch: Any, training: bool) -> dict[str, tf.Tensor]:
    """Each term's total and count over the real rows, and the objective's as `loss`."""
    terms = model.loss_terms(batch, Noise(batch.seed, training))
    weighted = [term.weight * term.total for term in terms.values() if term.weight is not None]
    return {
        name: tf.stack([tf.reduce_sum(part * batch.weight) for part in (term.total, term.count)])
        for name, term in {"loss": Term(tf.add_n(weighted)), **terms}.items()
    }


def _logs(model: keras.Model, lane_sums: Sequence[dict[str, tf.Tensor]]) -> Logs:
    sums = tf.add_n([tf.stack(list(lane.values())) for lane in lane_sums])
    model.tally.update_state(list(lane_sums[0]), gradients.sum_over_replicas([sums])[0])
    logs = model.tally.result()
    if is_multi_worker(model.distribute_strategy):
        return {name: value[None] for name, value in logs.items()}  # Keras reduces on axis 0.
    return logs
