"""OpenNMT-tf. The setting names its optimizer."""

from pathlib import Path
from typing import Any

import numpy as np
import opennmt
import tensorflow as tf
import tensorflow_addons as tfa

from tools.peers.contender import Contender, Replier, check_lengths
from tools.peers.workload import (
    EMBEDDING_UNITS,
    LAYERS,
    REPLY_TOKENS,
    UNITS,
    Pairs,
    Post,
    Workload,
    after_start,
    padded,
)

_RATES = {"SGD": 0.5, "Adam": 2.5e-3, "LazyAdam": 2.5e-3}


class OpenNmtTf(Contender):
    def __init__(self, workload: Workload, setting: str, folder: Path) -> None:
        super().__init__(workload, setting, folder)
        words = ["<blank>", "<s>", "</s>", *workload.words]
        self.ids = workload.renumbering(3, pad=0, start=1, end=2, unknown=len(words))
        self.tokens = np.array([*words, "<unk>"], object)
        vocabulary = folder / "vocabulary.txt"
        vocabulary.write_text("\n".join(words) + "\n")
        cells = {"cell_class": tf.keras.layers.GRUCell, "dropout": 0.0}
        self.model = opennmt.models.SequenceToSequence(
            opennmt.inputters.WordEmbedder(EMBEDDING_UNITS),
            opennmt.inputters.WordEmbedder(EMBEDDING_UNITS),
            opennmt.encoders.RNNEncoder(LAYERS, UNITS, **cells),
            opennmt.decoders.AttentionalRNNDecoder(
                LAYERS,
                UNITS,
                opennmt.layers.CopyBridge,
                tfa.seq2seq.BahdanauAttention,
                attention_layer_activation=None,  # As in our models.
                **cells,
            ),
            share_embeddings=opennmt.models.EmbeddingsSharingLevel.SOURCE_TARGET_INPUT,
        )
        files = dict.fromkeys(("source_vocabulary", "target_vocabulary"), str(vocabulary))
        lengths = dict.fromkeys(
            ("minimum_decoding_length", "maximum_decoding_length"), REPLY_TOKENS
        )
        self.model.initialize(files, {"average_loss_in_time": True, **lengths})
        self.optimizer = opennmt.optimizers.make_optimizer(setting, _RATES[setting])
        self.model.create_variables(self.optimizer)
        example = self._inputs(workload.train[0])
        signature = tf.nest.map_structure(
            lambda x: tf.TensorSpec([None] * x.ndim, x.dtype), example
        )
        # Faster than its Trainer, which first adds every gradient to a dense accumulator.
        self._update = tf.function(
            lambda *batch: self.model.train(*batch, self.optimizer), input_signature=signature
        )
        self._loss = tf.function(self._summed_loss, input_signature=signature)

    def train_step(self, number: int, rate_factor: float) -> None:
        self.optimizer.learning_rate = _RATES[self.setting] * rate_factor
        self._update(*self._inputs(self.workload.train[number])).numpy()

    def total_loss(self, number: int) -> float:
        return float(self._loss(*self._inputs(self.workload.valid[number])))

    def replier(self, beam_width: int, exported: bool) -> Replier:
        self.model.params["beam_width"] = beam_width
        serve = self.model.serve_function()
        if exported:
            self.model.export(str(self.folder / "export"))
            self.loaded = tf.saved_model.load(str(self.folder / "export"))

        def reply(posts: list[Post]) -> None:
            ids = padded(posts)
            inputs = {
                "tokens": tf.constant(self.tokens[self.ids[ids]]),
                "length": tf.constant((ids != 0).sum(axis=1), tf.int32),
            }
            found = (
                self.loaded.signatures["serving_default"](**inputs) if exported else serve(inputs)
            )
            check_lengths(found["length"].numpy()[:, 0].tolist())

        return reply

    def _summed_loss(self, source: Any, target: Any) -> Any:
        # With no dropout, training mode differs only in that it does not also decode.
        outputs, _ = self.model(source, labels=target, training=True)
        return self.model.compute_loss(outputs, target, training=False)[0]

    def _inputs(self, batch: Pairs) -> tuple[dict[str, np.ndarray], ...]:
        post, reply = (self.ids[side] for side in batch)
        lengths = [(side != 0).sum(axis=1).astype(np.int32) for side in batch]
        return (
            {"ids": post, "length": lengths[0]},
            {"ids": after_start(reply[:, :-1], 1), "ids_out": reply, "length": lengths[1]},
        )


CONTENDER = OpenNmtTf
