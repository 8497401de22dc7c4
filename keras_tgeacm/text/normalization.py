"""Unicode normalization in the graph: the first step of the text pipeline."""

import functools
import hashlib
import unicodedata
from collections.abc import Iterable, Mapping

import sentencepiece
import tensorflow as tf
import tensorflow_text as tf_text
from sentencepiece.sentencepiece_model_pb2 import ModelProto

MAX_TEXT_BYTES = 4096
"""Nothing past this is read, so that a huge text costs no more than a long one."""

# Controls, spaces of all kinds, and the sign that SentencePiece writes for a space.
_SPACES = r"[\p{Cc}\p{Z}\x{2581}]+"
# Broken bytes, and marks that have no width.
_INVISIBLE = r"[\x{FFFD}\x{200B}\x{200C}\x{200E}\x{200F}\x{2060}\x{FEFF}\x{FE0E}]"
_LAST_COMPOSED = 0x30FF  # Accented Latin, Greek and Cyrillic letters, and voiced kana.


class Normalizer:
    """Turns any bytes into valid UTF-8 in NFKC and lower case, with plain spaces.

    Uses SentencePiece's tables, since TF Serving's images lack the ICU data for `NormalizeUTF8`.

    Args:
        kept: characters that NFKC must leave as they are.
    """

    def __init__(self, kept: str = "") -> None:
        self.resources = [_decomposer(), _composer(kept)]
        """What an export must track."""

    def __call__(self, texts: tf.Tensor) -> tf.Tensor:
        """`[batch]` strings to `[batch]` strings."""
        texts = tf.strings.substr(texts, 0, MAX_TEXT_BYTES)
        texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="ignore")
        # Controls go first, because the ops below would end a text at a zero byte.
        texts = tf.strings.regex_replace(texts, _SPACES, " ")
        texts = tf.strings.regex_replace(texts, _INVISIBLE, "")
        for table in self.resources:
            # The space keeps a text from being empty, so that each gives exactly one piece.
            texts = table.tokenize(texts + " ").values
        texts = tf.strings.lower(tf.strings.strip(texts), encoding="utf-8")
        return tf.strings.regex_replace(texts, "([a-z])’([a-z])", r"\1'\2")


def normalize(texts: tf.Tensor) -> tf.Tensor:
    """Applies the default `Normalizer`. An export must track `Normalizer().resources`."""
    return Normalizer()(texts)


@functools.lru_cache(maxsize=8)
def sentencepiece_tokenizer(model: bytes) -> tf_text.SentencepieceTokenizer:
    """Returns the graph's tokenizer for a serialized model. It gives pieces as strings."""
    # `tf.saved_model.load` gives all tokenizers of one name the same model.
    name = f"sentencepiece_{hashlib.sha256(model).hexdigest()[:16]}"
    with tf.init_scope():
        return tf_text.SentencepieceTokenizer(model, out_type=tf.string, name=name)


def rewriting_model(replacements: Mapping[str, str] | None = None) -> ModelProto:
    """Returns a SentencePiece model with no words that applies `replacements`, or else NFKC."""
    if replacements is None:
        rules = sentencepiece.SentencePieceNormalizer(rule_name="nfkc")
    else:
        sentencepiece.set_min_log_level(1)  # Compiling a table prints its size.
        rules = sentencepiece.SentencePieceNormalizer(norm_map=list(replacements.items()))
        sentencepiece.set_min_log_level(0)
    model = ModelProto.FromString(rules.serialized_model_proto())
    model.normalizer_spec.add_dummy_prefix = False
    model.pieces.add(piece="<unk>", type=ModelProto.SentencePiece.UNKNOWN)
    return model


@functools.cache
def _decomposer() -> tf_text.SentencepieceTokenizer:
    """Takes accented letters apart. The NFKC table would not add a second accent to `ê`."""
    letters = filter(unicodedata.decomposition, map(chr, range(_LAST_COMPOSED + 1)))
    # Vietnamese keyboards put the dot below last, and Unicode sorts it before other accents.
    typed = (letter + dot for letter in letters for dot in ("", "\N{COMBINING DOT BELOW}"))
    parts = {each: unicodedata.normalize("NFD", each) for each in typed}
    return _rewriter(rewriting_model({each: nfd for each, nfd in parts.items() if nfd != each}))


@functools.cache
def _composer(kept: str) -> tf_text.SentencepieceTokenizer:
    return _rewriter(rewriting_model(), kept)


def _rewriter(model: ModelProto, kept: Iterable[str] = ()) -> tf_text.SentencepieceTokenizer:
    """Returns a tokenizer whose one piece for a text is the whole text, rewritten."""
    model.trainer_spec.model_type = model.trainer_spec.WORD
    model.normalizer_spec.escape_whitespaces = False
    model.normalizer_spec.remove_extra_whitespaces = False
    for character in kept:
        model.pieces.add(piece=character, type=ModelProto.SentencePiece.USER_DEFINED)
    return sentencepiece_tokenizer(model.SerializeToString())
