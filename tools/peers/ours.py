"""This package. The setting names a preset. It alone starts from raw text, and ends with it."""

from pathlib import Path

import tensorflow as tf

from keras_tgeacm.config.decoding import DecodingSettings
from keras_tgeacm.config.settings import Settings
from keras_tgeacm.corpus.corpus import load_corpus
from keras_tgeacm.models.building import build_model, load_settings
from keras_tgeacm.runtime import tune_process
from keras_tgeacm.text.vocabulary import END, PAD, SPECIAL_TOKENS, START, UNKNOWN
from tools.peers.contender import Contender, Replier
from tools.peers.workload import REPLY_TOKENS, Pairs, Post, Workload

# The peers have no selector, so TG-EACM runs with the article's and with its preset's.
_SELECTORS: dict[str, dict[str, object]] = {
    "": {},
    "article's selector": {"model.selector_units": None},
    "own selector": {"model.selector_layers": 1},
}


def as_the_peers(setting: str) -> Settings:
    """Returns a preset at the article's sizes. The peers neither read context nor copy."""
    preset, _, selector = setting.partition(", ")
    changes = {"model.layers": 2, "text.context_turns": 0, "model.copying": False}
    # Balancing would draw other batches than the peers get.
    return load_settings(preset, {**changes, "training.balance": 0, **_SELECTORS[selector]})


class Ours(Contender):
    def __init__(self, workload: Workload, setting: str, folder: Path) -> None:
        super().__init__(workload, setting, folder)
        tune_process()  # Its variables come from the parent, before TensorFlow's import.
        corpus = load_corpus(workload.corpus)
        self.model = build_model(as_the_peers(setting), corpus)
        self.model.build_optimizer()
        train = self.model.batches(corpus, "train").endless(0)
        self.train = list(train.take(len(workload.train)))
        self.valid = list(corpus.dataset("valid", self.model))
        signature = [train.element_spec]
        self._update = tf.function(
            self.model.train_step, input_signature=signature, autograph=False
        )
        self._test = tf.function(self.model.test_step, input_signature=signature, autograph=False)

    def train_step(self, number: int, rate_factor: float) -> None:
        rate = self.model.settings.training.learning_rate
        self.model.optimizer.learning_rate = rate * rate_factor
        self._update(self.train[number])["loss"].numpy()

    def total_loss(self, number: int) -> float:
        self.model.reset_metrics()
        tokens = (self.workload.valid[number].reply != PAD).sum()
        return float(self._test(self.valid[number])["nll"]) * int(tokens)

    def replier(self, beam_width: int, exported: bool) -> Replier:
        decoding = DecodingSettings(
            search="beam" if beam_width > 1 else "greedy",
            beam_width=beam_width,
            min_length=REPLY_TOKENS,
            max_length=REPLY_TOKENS,
        )
        model = self.model.with_decoding(decoding)
        if not exported:
            return lambda posts: model.reply([post.text for post in posts])
        model.export(self.folder / "export")
        self.loaded = tf.saved_model.load(str(self.folder / "export"))
        serve = self.loaded.signatures["serving_default"]
        return lambda posts: serve(post=tf.constant([p.text for p in posts]))["response"].numpy()


def make_workload(folder: str) -> Workload:
    corpus = load_corpus(folder)
    model = build_model(as_the_peers("seq2seq"), corpus)

    def pairs(batches: tf.data.Dataset) -> list[Pairs]:
        return [
            Pairs(*(batch[side][batch["weight"] > 0] for side in Pairs._fields))
            for batch in batches.as_numpy_iterator()
        ]

    train = model.batches(corpus, "train")
    texts = list(dict.fromkeys(pair.post for pair in corpus.pairs("test")))
    ids = model.text.read_prompts(tf.constant(texts), tf.fill([len(texts)], "")).ids.post.numpy()
    return Workload(
        corpus=folder,
        special_ids={"pad": PAD, "unknown": UNKNOWN, "start": START, "end": END},
        words=model.text.vocabulary.words[len(SPECIAL_TOKENS) :],
        train=pairs(train.endless(0).take(len(train))),
        valid=pairs(corpus.dataset("valid", model)),
        posts=[Post(text, row[row != PAD].tolist()) for text, row in zip(texts, ids, strict=True)],
    )


CONTENDER = Ours
