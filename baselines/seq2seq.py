"""Seq2seq with attention (Sutskever et al. 2014, Bahdanau et al. 2015)."""

from keras_tgeacm.models.blueprint import Blueprint
from keras_tgeacm.models.encoder_decoder import EncoderDecoder


class Seq2seq(EncoderDecoder):
    """Reports emotions, and writes without them."""

    takes_emotion = False

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.selector = self.make_policy()
