"""OpenNMT-py. The setting names its optimizer."""

from pathlib import Path
from typing import Any

import torch
from onmt import opts
from onmt.inputters.inputter import dict_to_vocabs
from onmt.model_builder import build_model
from onmt.trainer import build_trainer
from onmt.translate import GNMTGlobalScorer, Translator
from onmt.utils import Optimizer, Statistics
from onmt.utils.parse import ArgumentParser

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

_RATES = {"sgd": 0.5, "adam": 2.5e-3, "sparseadam": 2.5e-3}
# Without input feeding, as in our models, its decoder runs a whole reply in one call.
_NETWORK = (
    f"-word_vec_size {EMBEDDING_UNITS} -hidden_size {UNITS} -layers {LAYERS} -rnn_type GRU "
    "-global_attention mlp -input_feed 0 -dropout 0 -share_vocab -share_embeddings "
    "-max_grad_norm 0 -normalization tokens -data {} -src_vocab unused"
)


class OpenNmtPy(Contender):
    def __init__(self, workload: Workload, setting: str, folder: Path) -> None:
        super().__init__(workload, setting, folder)
        words = ["<unk>", "<blank>", "<s>", "</s>", *workload.words]
        self.ids = workload.renumbering(4, unknown=0, pad=1, start=2, end=3)
        self.vocabs = dict_to_vocabs(
            {"src": words, "tgt": words, "data_task": "seq2seq", "decoder_start_token": "<s>"}
        )
        self.options = _parsed(opts.train_opts, f"{_NETWORK} -optim {setting}")
        self.options.data, self.options.n_src_feats = {}, 0
        ArgumentParser.update_model_opts(self.options)
        self.model = build_model(self.options, self.options, self.vocabs, None, -1)
        self.optimizer = Optimizer.from_opt(self.model, self.options)
        self.trainer = build_trainer(self.options, -1, self.model, self.vocabs, self.optimizer)

    def train_step(self, number: int, rate_factor: float) -> None:
        pairs = self.workload.train[number]
        self.model.train()
        self.optimizer._learning_rate = _RATES[self.setting] * rate_factor
        tokens = int((pairs.reply != 0).sum())
        self.trainer._gradient_accumulation(
            [self._batch(pairs)], tokens, Statistics(), Statistics()
        )

    def total_loss(self, number: int) -> float:
        batch = self._batch(self.workload.valid[number])
        self.model.eval()
        with torch.no_grad():
            outputs = self.model(batch["src"], batch["tgt"], batch["srclen"])
            return float(self.trainer.valid_loss(batch, *outputs)[0])

    def replier(self, beam_width: int, exported: bool) -> Replier:
        """It has no export for recurrent models: CTranslate2 takes only Transformers."""
        options = _parsed(
            opts.translate_opts,
            f"-model unused -src unused -beam_size {beam_width} -max_length_ratio 0 "
            f"-min_length {REPLY_TOKENS} -max_length {REPLY_TOKENS} "
            f"-random_sampling_topk {int(beam_width == 1)}",
        )
        scorer = GNMTGlobalScorer.from_opt(options)
        translator = Translator.from_opt(self.model, self.vocabs, options, self.options, scorer)

        def reply(posts: list[Post]) -> None:
            self.model.eval()
            found = translator.translate_batch(self._source(padded(posts)), attn_debug=False)
            check_lengths([len(best) for best, *_ in found["predictions"]])

        return reply

    def _source(self, post: Any) -> dict[str, Any]:
        return {
            "src": torch.from_numpy(self.ids[post])[..., None],
            "srclen": torch.from_numpy((post != 0).sum(axis=1)),
        }

    def _batch(self, pairs: Pairs) -> dict[str, Any]:
        target = torch.from_numpy(after_start(self.ids[pairs.reply], 2))
        return {**self._source(pairs.post), "tgt": target[..., None]}


def _parsed(declare: Any, arguments: str) -> Any:
    parser = ArgumentParser()
    declare(parser)
    return parser.parse_args(arguments.split())


CONTENDER = OpenNmtPy
