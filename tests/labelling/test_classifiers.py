import json
import random
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from typer.testing import CliRunner

from keras_tgeacm.cli.classifier import app
from keras_tgeacm.errors import UserError
from keras_tgeacm.labelling.base import soft_targets
from keras_tgeacm.labelling.bilstm import BiLSTM
from keras_tgeacm.labelling.classifier import load_classifier
from keras_tgeacm.labelling.examples import read_distinct, read_split
from keras_tgeacm.labelling.scores import score
from keras_tgeacm.labelling.settings import BertSettings, BiLSTMSettings
from keras_tgeacm.labelling.training import train_classifier
from keras_tgeacm.layers.block import seeded_weights

RELEASED = Path(__file__).parents[1] / "released/classifier"
SMALL = ["bilstm.hidden_size=8", "bilstm.embedding_size=8", "training.batch_size=16"]
TEXTS = ["山 开心", "", "awful 雨 天 地 人 风", "table", "unseen 字" * 5000, " ", "\ud800\x00"]


@pytest.fixture(scope="module")
def bilstm(tmp_path_factory, toy_sentences):
    out = tmp_path_factory.mktemp("bilstm")
    return train_classifier("bilstm", toy_sentences, out, SMALL), out


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    hub = pytest.importorskip("keras_hub")
    folder = tmp_path_factory.mktemp("backbone")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "great", "awful", "table"]
    vocabulary += "山水天地人风云雨开心难过桌子"
    with seeded_weights(0):
        backbone = hub.models.BertBackbone(len(vocabulary), 2, 2, 32, 48, max_sequence_length=24)
    # Large enough for attention to matter, and with biases that are not zero.
    rng = np.random.default_rng(0)
    backbone.set_weights([w + rng.normal(0, 0.1, w.shape) for w in backbone.get_weights()])
    backbone.save_to_preset(str(folder))
    hub.models.BertTokenizer(vocabulary).save_to_preset(str(folder))
    return backbone, folder


@pytest.fixture(scope="module")
def bert(tmp_path_factory, toy_sentences, tiny_bert):
    out = tmp_path_factory.mktemp("bert")
    overrides = [f"bert.backbone={tiny_bert[1]}", "bert.top_layers=1", "training.epochs=6"]
    overrides += ["training.learning_rate=0.01", "training.batch_size=16"]
    return train_classifier("bert", toy_sentences, out, overrides), out


@pytest.fixture(params=["bilstm", "bert"])
def trained(request):
    return request.getfixturevalue(request.param)


def test_learns_chinese_and_english_cues(trained, toy_sentences):
    assert trained[0].emotions == ["other", "sad", "happy"]
    assert score(trained[0], *read_split(toy_sentences, "test")).accuracy > 0.95


def test_a_text_alone_equals_the_text_in_a_batch(trained):
    together = trained[0].probabilities(TEXTS)
    alone = np.concatenate([trained[0].probabilities([text]) for text in TEXTS])
    np.testing.assert_allclose(together, alone, atol=1e-5)
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-5)
    assert trained[0].label([]) == []


def test_reloads_to_the_same_probabilities(trained):
    live, folder = trained
    loaded = load_classifier(folder)
    assert loaded.description == live.description
    np.testing.assert_allclose(loaded.probabilities(TEXTS), live.probabilities(TEXTS), atol=1e-6)


@pytest.mark.parametrize("kind", ["bilstm", "bert", "lexicon"])
def test_a_classifier_of_release_0_1_predicts_what_it_did(kind):
    if kind == "bert":
        pytest.importorskip("keras_hub")
    expected = json.loads((RELEASED / "expected.json").read_bytes())
    state = random.getstate()
    probabilities = load_classifier(RELEASED / kind).probabilities(expected["texts"])
    np.testing.assert_allclose(probabilities, expected["probabilities"][kind], atol=1e-5)
    assert random.getstate() == state


def test_training_repeats_itself_and_leaves_global_seeds_alone(tmp_path, bilstm, toy_sentences):
    random.random()
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    again = train_classifier("bilstm", toy_sentences, tmp_path, SMALL)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002
    np.testing.assert_allclose(
        again.probabilities(TEXTS), bilstm[0].probabilities(TEXTS), atol=1e-5
    )


def test_every_layer_of_bert_learns_from_uncached_text(tmp_path, toy_sentences, tiny_bert):
    overrides = [f"bert.backbone={tiny_bert[1]}", "bert.top_layers=null", "bert.dropout=0.1"]
    overrides += ["training.learning_rate=0.005", "training.batch_size=4"]
    classifier = train_classifier("bert", toy_sentences, tmp_path, overrides)
    assert score(classifier, *read_split(toy_sentences, "test")).accuracy > 0.9
    old, new = (b.token_embedding.embeddings for b in (tiny_bert[0], classifier.network.backbone))
    assert not np.array_equal(old, new)


def test_arrays_and_pandas_columns_are_read_by_position(bilstm):
    texts = ["table", "山 开心", "awful 雨 天"]
    for column in (pd.Series(texts, index=[2, 0, 1]), np.array(texts), tuple(texts)):
        assert bilstm[0].label(column) == bilstm[0].label(texts)
    with pytest.raises(UserError, match=r"text 1 .* not a string"):
        bilstm[0].label(pd.Series(["table", None]))


def test_a_trained_classifier_named_auto_still_opens(tmp_path, lexicon_classifier, monkeypatch):
    shutil.copytree(lexicon_classifier, tmp_path / "auto")
    monkeypatch.chdir(tmp_path)
    assert load_classifier("auto").kind == "lexicon"


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.text(), min_size=1, max_size=4))
def test_any_text_gets_a_distribution(bilstm, texts):
    np.testing.assert_allclose(bilstm[0].probabilities(texts).sum(axis=1), 1, atol=1e-5)


def test_bilstm_ignores_segmentation_case_and_width(bilstm):
    rows = bilstm[0].probabilities(["山水开心great", "山 水  开心 GREAT", "山水开心ｇｒｅａｔ"])
    np.testing.assert_allclose(rows, rows[[0, 0, 0]], atol=1e-6)


def test_bilstm_is_a_frozen_reward_inside_a_graph(bilstm):
    classifier = bilstm[0]

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def reward(texts):
        with tf.GradientTape() as tape:
            probabilities = classifier.graph_probabilities(texts)
            first = probabilities[:, 0]
        return probabilities, tape.gradient(first, classifier.network.trainable_variables)

    probabilities, gradients = reward([text.encode() for text in TEXTS[:4]] + [b"\xff"])
    np.testing.assert_allclose(probabilities[:4], classifier.probabilities(TEXTS[:4]), atol=1e-5)
    assert all(gradient is None for gradient in gradients)


def test_bert_trains_only_its_top_layer(bert, tiny_bert):
    changed = {
        layer.name
        for layer in bert[0].network.backbone.layers
        for new, old in zip(
            layer.get_weights(), tiny_bert[0].get_layer(layer.name).get_weights(), strict=True
        )
        if not np.array_equal(new, old)
    }
    assert changed == {"transformer_layer_1"}


@pytest.mark.parametrize("top_layers", [1, None])
def test_bert_computes_what_keras_hub_does(tiny_bert, top_layers):
    from keras_tgeacm.labelling.bert import Bert

    network = Bert.untrained(
        BertSettings(backbone=str(tiny_bert[1]), top_layers=top_layers), 32, []
    )
    network.head.kernel.assign(np.eye(32))
    pooled = network(network.compiled_features(tf.constant(["GREAT 山水", "table"])))[:, 0]
    for row, ids in zip(pooled, ([2, 5, 8, 9, 3], [2, 7, 3]), strict=True):
        ids = np.array([ids])
        inputs = {"token_ids": ids, "segment_ids": 0 * ids, "padding_mask": np.ones_like(ids)}
        expected = np.mean(tiny_bert[0](inputs)["sequence_output"], axis=(0, 1))
        np.testing.assert_allclose(row, expected, atol=1e-5)
    assert network.backbone.token_embedding.trainable == (top_layers is None)


def test_student_learns_words_that_only_the_teacher_knows(tmp_path, lexicon_classifier, write_rows):
    rows = [{"text": text, "emotion": name} for text, name in [("开心", "happy"), ("难过", "sad")]]
    write_rows(tmp_path / "train.jsonl", [*rows, {"text": "桌子", "emotion": "other"}])
    write_rows(tmp_path / "test.jsonl", [{"text": "great 0", "emotion": "happy"}])
    texts = tmp_path / "texts.txt"
    texts.write_text("".join(f"{w} {n}\n" for w in ("great", "awful", "so") for n in range(60)))
    student = train_classifier(
        "bilstm", tmp_path, tmp_path / "out", SMALL, lexicon_classifier, [texts]
    )
    assert [label[0] for label in student.label(["great", "awful"])] == ["happy", "sad"]
    assert "179 labelled by a lexicon teacher" in student.description


def test_student_starts_from_the_teachers_token_vectors(bert):
    tokens, vectors = bert[0].network.token_vectors()
    student = BiLSTM.untrained(BiLSTMSettings(embedding_size=32), 3, ["山水great雨"] * 2)
    student.adopt_vectors(tokens, vectors)
    units = ["山", "水", "great", "雨"]
    adopted = student.embeddings.numpy()[student.features(tf.constant(units))[0][:, 0, 0], :4]
    ratios = pdist(adopted) / pdist(vectors[[tokens.index(unit) for unit in units]])
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-4)


def test_secondary_emotions(lexicon_classifier):
    classifier = load_classifier(lexicon_classifier)
    targets = soft_targets([("happy", "sad"), ("other",)], classifier.emotions)
    np.testing.assert_allclose(targets, [[0, 1 / 3, 2 / 3], [1, 0, 0]], atol=1e-6)
    rows = np.array([[0.1, 0.3, 0.6], [0.1, 0.1, 0.8], [0.6, 0.4, 0], [0.4, 0.6, 0]])
    assert classifier.decide(rows) == [("happy", "sad"), ("happy",), ("other",), ("sad",)]
    assert classifier.label(["难过又难过又开心", "害怕"]) == [("sad", "happy"), ("other",)]


def test_a_corpus_of_pairs_teaches_the_labels_of_replies(tmp_path, write_rows):
    pair = {"post": "p", "post_emotion": "sad", "response_emotion": ["happy", "like"]}
    write_rows(tmp_path / "train.jsonl", [pair | {"response": "a"}, pair | {"response": "b"}])
    assert read_split(tmp_path, "train") == (["a", "b"], [("happy", "like")] * 2)
    assert [row.text for row in read_distinct(tmp_path)] == ["p", "a", "b"]


def test_predict_prints_a_line_for_each_line(lexicon_classifier):
    typed = "今天很开心\r\n\r\n真是让人难过\r\n".encode("gbk")
    result = CliRunner().invoke(app, ["predict", str(lexicon_classifier)], input=typed)
    assert result.stdout.split() == ["happy", "other", "sad"]


def test_evaluate_agrees_with_counts_by_hand(tmp_path, lexicon_classifier, write_rows):
    rows = [("开心", "happy"), ("开心", "sad"), ("难过", "sad"), ("山", "other")]
    file = write_rows(tmp_path / "rows.jsonl", [{"text": t, "emotion": e} for t, e in rows])
    arguments = ["evaluate", str(lexicon_classifier), "--data", str(file), "--json"]
    scores = json.loads(CliRunner().invoke(app, arguments).stdout)
    assert scores["accuracy"] == 0.75
    assert scores["macro_f1"] == pytest.approx((2 / 3 + 2 / 3 + 1) / 3)


@pytest.mark.parametrize(
    ("preset", "options", "message"),
    [
        ("bilstn", {}, "bilstm"),
        ("bilstm", {"overrides": ["training.epoch=1"]}, "epochs"),
        ("bilstm", {"unlabelled": ["texts.txt"]}, "needs a teacher"),
        ("bilstm", {"teacher": "nowhere"}, "not a classifier"),
        ("lexicon", {}, "lexicon.path"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(tmp_path, toy_sentences, preset, options, message):
    with pytest.raises(UserError, match=message):
        train_classifier(preset, toy_sentences, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_a_trained_classifier_is_never_overwritten(toy_sentences, lexicon_classifier):
    with pytest.raises(UserError, match="already holds"):
        train_classifier("bilstm", toy_sentences, lexicon_classifier)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("classifier.json", '{"format_', "damaged"),
        ("classifier.json", '{"format_version": 2}', "format version 2"),
        ("network.weights.h5", "cut short", "damaged"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, bilstm, file, content, message):
    folder = shutil.copytree(bilstm[1], tmp_path / "copy")
    (folder / file).write_text(content)
    with pytest.raises(UserError, match=message):
        load_classifier(folder)
