"""What is particular to single models, and to building, warm-starting and loading them."""

import json
import logging
import zipfile

import numpy as np
import pytest
import tensorflow as tf

from keras_tgeacm import UserError, build_model, load_corpus, load_model, warm_start
from keras_tgeacm.baselines.reward import rank_weight
from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.config.presets import preset_names
from keras_tgeacm.decoding.source import score_graph
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.models.building import load_settings
from keras_tgeacm.text.word_vectors import save_vectors
from tests.support import (
    first_batch,
    randomize,
    reply_eagerly,
    tiny,
    toy_pairs,
    write_corpus,
    write_toy_lexicon,
)

POSTS = ["awful cat", "now lovely dog", "fine"]


def build(preset, corpus, **changes):
    return build_model(preset, corpus, tiny(preset, **changes))


def mean_term(model, corpus, name="nll"):
    batch = first_batch(corpus, model)
    return float(tf.reduce_mean(model.loss_terms(batch, Noise(batch.seed))[name].total))


@pytest.fixture(scope="module")
def seq2seq(toy_corpus):
    model = build("seq2seq", toy_corpus)
    model.fit(toy_corpus.dataset("train", model), epochs=12, verbose=0)
    return model


def test_neither_the_reference_nor_a_label_can_reach_a_reply(toy_corpus):
    model = randomize(build("tgeacm", toy_corpus))
    batch = first_batch(toy_corpus, model)
    texts = [tf.constant(each) for each in (POSTS, ["now"] * 3, ["awful cat."] * 3, [""] * 3)]

    def observed(batch):
        nll = model.loss_terms(batch, Noise(batch.seed))["nll"].total
        return reply_eagerly(model, POSTS), score_graph(model, *texts), nll

    before = observed(batch)
    # Only the recognition network ever reads a reply, and NaN would spread from any use of it.
    for weight in [
        *model.selector.network.recognition_encoder.weights,
        *model.selector.network.recognition_fusion.weights,
    ]:
        weight.assign(np.full(weight.shape, np.nan))
    labels = ("post_emotion", "reply_emotion", "post_label", "reply_label")
    after = observed(batch._replace(**{name: getattr(batch, name)[::-1] for name in labels}))
    tf.nest.map_structure(np.testing.assert_array_equal, before, after)
    assert np.isfinite(after[2]).all()


def test_the_export_leaves_out_recognition_and_optimizer(toy_model, toy_export):
    shapes = [
        s for name, s in tf.train.list_variables(str(toy_export / "variables/variables")) if s
    ]
    unused = (
        toy_model.selector.network.recognition_encoder,
        toy_model.selector.network.recognition_fusion,
        toy_model.selector.network.kl_projection,
    )
    left_out = sum(layer.count_params() for layer in unused)
    assert sum(map(np.prod, shapes)) == toy_model.count_params() - left_out


def test_the_forecast_undoes_class_balancing(tmp_path):
    rows = [
        row for row in toy_pairs(600, 0) if row["response_emotion"] == "sad" or "cat" in row["post"]
    ]
    corpus = load_corpus(write_corpus(tmp_path, train=rows, valid=rows[:5]))
    model = build("paper/tgeacm", corpus)
    labels = np.concatenate([batch["reply_label"] for batch in corpus.dataset("train", model)])
    np.testing.assert_allclose(np.bincount(labels) / len(labels), 1 / 3, atol=0.1)
    for weight in model.selector.network.prior_fusion.prediction.weights:
        weight.assign(np.zeros(weight.shape))
    forecast = model.choose_emotion(tf.constant([[5]])).forecast[0]
    np.testing.assert_allclose(forecast, model.emotion_frequencies, atol=1e-6)
    assert max(model.emotion_frequencies) > 0.7


def test_the_policy_takes_the_most_frequent_reply_emotion(tmp_path):
    rows = [
        {**row, "response_emotion": "happy"} if row["post_emotion"] == "sad" else row
        for row in toy_pairs(300, 0)
    ]
    model = build("seq2seq-emb", load_corpus(write_corpus(tmp_path, train=rows, valid=rows[:5])))
    for perceived, chosen in (("sad", "happy"), ("other", "other")):
        model.selector.classes.bias.assign(9.0 * (np.array(model.emotions) == perceived))
        vector = model.choose_emotion(tf.constant([[5]])).vector[0]
        assert list(vector) == [float(name == chosen) for name in model.emotions]


@pytest.mark.parametrize("preset", ["tgeacm", "seq2seq-emb", "ablations/ecm-no-external", "ecm"])
def test_a_warm_start_begins_at_its_seq2seq(preset, seq2seq, toy_corpus, caplog):
    model, target = build(preset, toy_corpus), mean_term(seq2seq, toy_corpus)
    cold = mean_term(model, toy_corpus)
    with caplog.at_level(logging.INFO):
        warm_start(model, seq2seq)
    assert "Widened with zeros: decoder.gru.grus.0.cell.kernel" in caplog.text
    # ECM's gate is new, and has yet to learn where emotion words go.
    slack = 0.35 * (cold - target) if preset == "ecm" else 1e-4
    assert mean_term(model, toy_corpus) == pytest.approx(target, abs=slack)
    assert cold > 2 * target


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model__units": 20}, "model.units is 24 there and 20 here"),
        ({"model__embedding_units": 20}, "model.embedding_units is 16 there and 20 here"),
        ({"model__layers": 2}, "model.layers is 1 there and 2 here"),
        ({"model__softmax": "full"}, "model.softmax is adaptive there and full here"),
        ({"text__vocabulary_size": 15}, "vocabulary has 22 tokens and this one 15"),
    ],
)
def test_a_warm_start_says_what_differs(changes, message, seq2seq, toy_corpus):
    with pytest.raises(UserError, match=message):
        warm_start(build("tgeacm", toy_corpus, **changes), seq2seq)


@pytest.mark.parametrize("preset", ["tgeacm", "ecm"])
def test_training_on_new_data_keeps_what_was_learned(preset, toy_corpus, tmp_path):
    source = randomize(build(preset, toy_corpus, model__cutoffs=[12, 23]), spread=0.2)
    source.save(tmp_path / "old.keras")
    new = {"post": "yak", "response": "gnu emu ape yak", "response_emotion": "angry"}
    rows = [new, *(row for row in toy_pairs(90, 3) if "sad" not in row.values())]
    corpus = load_corpus(write_corpus(tmp_path / "new", train=rows, valid=rows[:5]))
    model = build_model(preset, corpus, {"training.init": tmp_path / "old.keras"})
    old_words = source.blueprint.vocabulary.words
    assert set(model.blueprint.vocabulary.words[len(old_words) :]) == {"gnu", "emu", "ape", "yak"}
    assert model.emotions == [*source.emotions, "angry"] and all(model.emotion_frequencies)
    texts = [tf.constant(each) for each in (POSTS, ["now"] * 3, ["awful cat."] * 3, ["sad"] * 3)]
    before, after = (score_graph(each, *texts)["nll"] for each in (source, model))
    # The new words take a little of the probability.
    np.testing.assert_allclose(after, before, rtol=0.02 if preset == "tgeacm" else 0.3)
    assert np.isfinite(mean_term(model, corpus))


def test_ar_s2s_with_its_parts_at_zero_is_seq2seq(seq2seq, toy_corpus, tmp_path):
    model = build("ablations/s2s-plain", toy_corpus, model__vad_lexicon=write_toy_lexicon(tmp_path))
    warm_start(model, seq2seq)
    for stack in (model.encoder, model.decoder.gru):
        kernel = stack.grus[0].cell.kernel
        kernel.assign(np.vstack([kernel.numpy()[:-3], np.ones((3, kernel.shape[1]))]))
    expected = pytest.approx(mean_term(seq2seq, toy_corpus), abs=1e-5)
    assert (
        mean_term(model, toy_corpus) == mean_term(model, toy_corpus, "affective_loss") == expected
    )


def test_ar_s2s_refuses_a_missing_or_foreign_lexicon(toy_corpus, tmp_path):
    with pytest.raises(UserError, match=r"--set model\.vad_lexicon=FILE"):
        load_settings("ar-s2s")
    (tmp_path / "zh.csv").write_text("word,valence,arousal\n开心,8,6\n", encoding="utf-8")
    with pytest.raises(UserError, match=r"rates 0\.0% of the vocabulary"):
        build("ar-s2s", toy_corpus, model__vad_lexicon=tmp_path / "zh.csv")


def test_ecm_learns_with_an_emotion_that_has_no_word_or_example(tmp_path, caplog):
    valid = [{**row, "response_emotion": "angry"} for row in toy_pairs(8, 1)]
    corpus = load_corpus(write_corpus(tmp_path, train=toy_pairs(320, 0), valid=valid))
    model = build("ecm", corpus)
    assert "No training reply is labelled 'angry'" in caplog.text
    assert "No word of the vocabulary expresses 'angry'" in caplog.text
    logs = model.fit(corpus.dataset("train", model), epochs=8, verbose=0).history
    assert np.isfinite(logs["loss"]).all()
    assert logs["memory_left"][-1] < 0.02 * logs["memory_at_start"][-1]
    assert mean_term(model, corpus) < 100


def test_the_policy_gradient_raises_the_reward(toy_corpus, toy_files):
    """Replies end in "indeed" half of the time, and a reward for it must make that more often."""
    reward = toy_files["reward_classifier"]
    model = build(
        "reinforced-cvae", toy_corpus, model__reward_classifier=reward, model__reward_weight=30
    )

    def judge(texts):
        # Every emotion is likely with the word. Without it, each row's own ranks last.
        has_word = tf.strings.regex_full_match(texts, ".*indeed.*")[:, None]
        return tf.where(has_word, 0.9, 0.1) + tf.constant([0.0, 1e-3, 2e-3])

    model.judge = judge
    logs = model.fit(toy_corpus.dataset("train", model), epochs=8, verbose=0).history
    assert logs["baseline"][-1] == pytest.approx(0.5, abs=0.06)
    assert logs["reward"][-1] > 0.62
    assert list(rank_weight(tf.range(1, 8))) == [0, 0.5, 0.5, 0.5, 0.5, 1, 1]


def test_the_kl_weight_rises_to_one(toy_corpus):
    model, weights = build("cvae", toy_corpus, model__kl_warmup_steps=4), []
    for step in range(6):
        model.optimizer.iterations.assign(step)
        weights.append(float(model.kl_weight()))
    assert weights == [0.25, 0.5, 0.75, 1, 1, 1]


def test_word_vectors_reach_the_encoders_that_the_article_names(toy_corpus, tmp_path):
    vector = np.tile([[1.0, -1.0]], 8)
    save_vectors(tmp_path / "sswe.txt", ["awful"], vector)
    save_vectors(tmp_path / "w2v.txt", ["awful"], -vector)
    files = {
        "model__sentiment_vectors": tmp_path / "sswe.txt",
        "model__semantic_vectors": tmp_path / "w2v.txt",
    }
    model = build("tgeacm", toy_corpus, **files)
    row = model.text.vocabulary.words.index("awful")
    np.testing.assert_allclose(
        model.selector.sentiment_embedding.table[row], 0.1 * vector[0], atol=1e-6
    )
    np.testing.assert_allclose(
        model.selector.semantic_embedding.table[row], -0.1 * vector[0], atol=1e-6
    )
    ablated = build("ablations/tgeacm-no-vectors", toy_corpus, **files)
    assert not np.allclose(ablated.selector.sentiment_embedding.table[row], 0.1 * vector[0])
    with pytest.raises(UserError, match="has 16 dimensions"):
        build("tgeacm", toy_corpus, model__embedding_units=10, **files)


@pytest.mark.parametrize("preset", preset_names())
def test_every_preset_is_valid(preset):
    needs_lexicon = "s2s" in preset.replace("seq2seq", "")
    settings = load_settings(preset, {"model.vad_lexicon": "vad.csv"} if needs_lexicon else {})
    is_plain = settings.decoding.changed() == DecodingOptions()
    assert is_plain == preset.startswith("paper/") == (not settings.text.context_turns)
    assert settings.decoding.changed(search="greedy").block_words != is_plain


@pytest.mark.parametrize(
    ("preset", "override", "message"),
    [
        ("tgeacn", "model.units=1", "Did you mean 'tgeacm'"),
        ("tgeacm", "model.unit=1", r"Did you mean 'model\.units'"),
        ("tgeacm", "batch_size=1", r"Did you mean 'training\.batch_size'"),
        ("tgeacm", "model.name=ecn", "Did you mean 'ecm'"),
        ("tgeacm", "decoding.search=baem", "Did you mean 'beam'"),
        ("tgeacm", "decoding.top_p=2", r"decoding\.top_p cannot be 2"),
        ("tgeacm", "model.cutoffs=[9, 8]", "cutoffs must rise"),
        ("tgeacm", "decoding.blocklist=missing.txt", r"missing\.txt"),
        ("tgeacm", "model.units", "key=value"),
    ],
)
def test_a_mistaken_setting_is_named(preset, override, message):
    with pytest.raises(UserError, match=message):
        load_settings(preset, [override])


def test_a_model_file_cannot_choose_what_is_constructed(toy_run, tmp_path):
    with zipfile.ZipFile(toy_run / "model.keras") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    config = json.loads(members["config.json"])
    later = {**config, "config": {**config["config"], "format_version": 99}}
    foreign = {**config, "module": "builtins", "class_name": "print", "registered_name": "print"}
    for changed, message in ((later, "format version 99"), (foreign, "not a keras-tgeacm model")):
        with zipfile.ZipFile(tmp_path / "bot.keras", "w") as archive:
            for name, data in (members | {"config.json": json.dumps(changed)}).items():
                archive.writestr(name, data)
        with pytest.raises(UserError, match=message):
            load_model(tmp_path / "bot.keras")
