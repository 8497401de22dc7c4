"""Adam that touches only the embedding rows of a batch."""

from typing import Any

import keras
import tensorflow as tf

from keras_tgeacm.internals import adam_moments


@keras.saving.register_keras_serializable("keras_tgeacm")
class RowAdam(keras.optimizers.Adam):
    """Rows that did not occur keep their values and moments. Other weights take one fused op.

    A row is seen rarely, so `row_rate_factor` lets it learn faster.
    """

    def __init__(
        self, learning_rate: float = 1e-3, row_rate_factor: float = 1.0, **options: Any
    ) -> None:
        super().__init__(learning_rate, **options)
        if self.amsgrad:
            raise ValueError("RowAdam does not support amsgrad.")
        self.row_rate_factor = row_rate_factor

    def update_step(self, gradient: Any, variable: tf.Variable, learning_rate: Any) -> None:
        first, second = (moment.value for moment in adam_moments(self, variable))
        rate = tf.cast(learning_rate, tf.float32)
        step = tf.cast(self.iterations, tf.float32) + 1
        first_power, second_power = self.beta_1**step, self.beta_2**step
        if not isinstance(gradient, tf.IndexedSlices):
            tf.raw_ops.ResourceApplyAdam(
                var=variable.handle,
                m=first.handle,
                v=second.handle,
                beta1_power=first_power,
                beta2_power=second_power,
                lr=rate,
                beta1=self.beta_1,
                beta2=self.beta_2,
                epsilon=self.epsilon,
                grad=gradient,
            )
            return
        rows, values = gradient.indices, gradient.values
        mean = self.beta_1 * tf.gather(first, rows) + (1 - self.beta_1) * values
        square = self.beta_2 * tf.gather(second, rows) + (1 - self.beta_2) * tf.square(values)
        first.scatter_update(tf.IndexedSlices(mean, rows))
        second.scatter_update(tf.IndexedSlices(square, rows))
        rate *= self.row_rate_factor * tf.sqrt(1 - second_power) / (1 - first_power)
        variable.scatter_sub(tf.IndexedSlices(rate * mean / (tf.sqrt(square) + self.epsilon), rows))

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "row_rate_factor": self.row_rate_factor}
