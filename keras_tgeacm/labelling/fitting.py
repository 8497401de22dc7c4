"""Fits a network with Keras to a target distribution for each text: labels, or a teacher's."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm.labelling.network import EmotionNetwork, clipped_tensor
from keras_tgeacm.labelling.settings import TrainingSettings
from keras_tgeacm.text.batches import batches_by_length

_CACHE_BYTES = 2 * 2**30
_SIZED_BATCHES = 16
_REPORT_SECONDS = 30


def fit(
    network: EmotionNetwork,
    texts: Sequence[str],
    targets: np.ndarray,
    settings: TrainingSettings,
    validate: Callable[[], float] | None = None,
) -> None:
    """Minimises cross-entropy with Adam. The rate rises, then falls linearly to zero."""
    rng = np.random.default_rng(settings.seed)
    shuffled = rng.permutation(len(texts))
    lengths = [len(texts[row]) for row in shuffled]
    batches = [shuffled[places] for places in batches_by_length(lengths, settings.batch_size)]
    inputs = [clipped_tensor(texts[row] for row in rows) for rows in batches]
    input_spec = tf.TensorSpec([None], tf.string)
    if settings.epochs > 1 and (features := _cached_features(network, inputs)):
        outputs = network.compiled_features.get_concrete_function().structured_outputs
        inputs, input_spec = features, tuple(tf.TensorSpec(x.shape, x.dtype) for x in outputs)

    def examples() -> Iterator[tuple[Any, np.ndarray]]:
        for _ in range(settings.epochs):
            for index in rng.permutation(len(batches)):
                yield inputs[index], targets[batches[index]]

    signature = (input_spec, tf.TensorSpec([None, targets.shape[1]]))
    steps = settings.epochs * len(batches)
    trainer = _Trainer(network)
    trainer.compile(
        _DenseAdam(_WarmupLinearDecay(settings.learning_rate, steps, settings.warmup), name="adam"),
        loss=_mean_member_cross_entropy,
        jit_compile=False,  # XLA would compile once for each length.
    )
    trainer.fit(
        tf.data.Dataset.from_generator(examples, output_signature=signature),
        epochs=settings.epochs,
        steps_per_epoch=len(batches),
        shuffle=False,
        callbacks=[_Progress(validate)],
        verbose=0,
    )


def _cached_features(network: EmotionNetwork, batches: list[Any]) -> list[Any] | None:
    """Returns the features of every batch, or None if they would take too much memory."""
    sample = batches[:: -(-len(batches) // _SIZED_BATCHES)]
    sizes = [sum(part.numpy().nbytes for part in network.compiled_features(x)) for x in sample]
    if np.mean(sizes) * len(batches) > _CACHE_BYTES:
        return None
    return [tuple(part.numpy() for part in network.compiled_features(texts)) for texts in batches]


def _mean_member_cross_entropy(targets: Any, logits: Any) -> Any:
    return -tf.reduce_mean(tf.reduce_sum(targets[:, None] * tf.nn.log_softmax(logits), -1), -1)


class _Trainer(keras.Model):
    """Runs a network on strings or on cached features, and keeps the optimizer out of its file."""

    def __init__(self, network: EmotionNetwork) -> None:
        super().__init__(autocast=False, name="trainer")
        self.network = network
        self.built = True

    def call(self, inputs: Any, training: bool = False) -> Any:
        features = inputs if isinstance(inputs, tuple) else self.network.compiled_features(inputs)
        return self.network(features, training=training)


class _DenseAdam(keras.optimizers.Adam):
    """Adam on dense gradients. Keras's squares repeated embedding rows before it sums them."""

    def apply(self, grads: Any, trainable_variables: Any = None) -> None:
        super().apply([tf.convert_to_tensor(part) for part in grads], trainable_variables)


class _WarmupLinearDecay(keras.optimizers.schedules.LearningRateSchedule):
    def __init__(self, peak: float, steps: int, warmup: float) -> None:
        self.peak, self.steps, self.warmup_steps = peak, steps, max(1.0, warmup * steps)

    def __call__(self, step: Any) -> Any:
        step = tf.cast(step, tf.float32)
        return self.peak * tf.minimum((step + 1) / self.warmup_steps, 1 - step / self.steps)


class _Progress(keras.callbacks.Callback):
    """Prints the loss to standard error after each epoch, and now and then within one."""

    def __init__(self, validate: Callable[[], float] | None) -> None:
        super().__init__()
        self.validate, self.reported = validate, time.monotonic()

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.epoch = f"epoch {epoch + 1}/{self.params['epochs']}"

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if time.monotonic() - self.reported > _REPORT_SECONDS:
            self._report(f", batch {batch + 1}/{self.params['steps']}: loss {logs['loss']:.3f}")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        accuracy = f", valid accuracy {self.validate():.3f}" if self.validate else ""
        self._report(f": loss {logs['loss']:.3f}{accuracy}")

    def _report(self, news: str) -> None:
        self.reported = time.monotonic()
        print(self.epoch + news, file=sys.stderr)
