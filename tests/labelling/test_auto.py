import numpy as np
import pytest

from keras_tgeacm.corpus.emotions import SIX
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.classifier import load_classifier

pytest.importorskip("keras_hub")

from keras_tgeacm.labelling import sentence_encoder
from keras_tgeacm.labelling.auto.classifier import fit_head, read_examples

UNSEEN = {
    "other": ["下一班车几点发", "The form is in the top drawer."],
    "like": ["这位老师讲课真好，我特别佩服她", "I absolutely adore your paintings."],
    "sad": ["我的猫死了，我哭了一晚上", "My best friend moved away and I feel alone."],
    "disgust": ["这厕所又脏又臭", "Yuck, this fridge smells rotten."],
    "angry": ["你再敢碰我的车试试，混蛋！", "Get out of my house, you liar!"],
    "happy": ["哈哈，明天去海边玩啦", "Hooray, we got the flat!"],
}


@pytest.fixture(scope="module")
def auto():
    return load_classifier("auto")


def test_labels_plain_cases_in_both_languages(auto):
    texts = [text for pair in UNSEEN.values() for text in pair]
    assert not set(texts) & set(read_examples().texts)
    assert auto.emotions == list(SIX)
    assert [label[0] for label in auto.label(texts)] == [name for name in UNSEEN for _ in "12"]


def test_greetings_and_thanks_are_never_unpleasant(auto):
    labels = auto.label(["你好呀", "嗨", "谢谢", "hello", "hey there", "thank you", ""])
    assert {name for label in labels for name in label} <= {"other", "like", "happy"}


def test_a_text_alone_equals_the_text_in_a_batch(auto):
    texts = ["so glad 字" * 5000, "", "太好了", "\ud800\x00"]
    together = auto.probabilities(texts)
    np.testing.assert_allclose(together, [auto.probabilities([t])[0] for t in texts], atol=1e-4)
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-5)


def test_the_shipped_head_is_the_one_that_the_examples_give(auto):
    """After a change to the examples, run tools/fit_auto_head.py."""
    head = fit_head(auto.encoder)
    assert np.linalg.norm(head - auto.head) < 0.02 * np.linalg.norm(head)


def test_the_encoder_computes_what_keras_hub_does(auto):
    encoder = auto.encoder
    vectors = encoder.encode(["The train leaves at six.", "火车六点开。", "I love cats"])
    ids = np.array([encoder.tokenizer.encode("I love cats").ids])
    inputs = {"token_ids": ids, "segment_ids": 0 * ids, "padding_mask": np.ones_like(ids)}
    expected = np.mean(encoder.backbone(inputs)["sequence_output"], axis=(0, 1))
    np.testing.assert_allclose(vectors[2], expected / np.linalg.norm(expected), atol=1e-4)
    assert vectors[0] @ vectors[1] > 0.8 > 0.3 > vectors[0] @ vectors[2]
    assert encoder.encode([]).shape == (0, 384)


def test_a_failed_download_gives_one_message(monkeypatch):
    def unreachable(*_):
        raise ConnectionError("no route")

    monkeypatch.setattr(sentence_encoder, "hf_hub_download", unreachable)
    with pytest.raises(UserError, match=r"cannot download .* HF_ENDPOINT"):
        load_classifier("auto")
