"""The model on a tiny random backbone, through every interface."""

import gc
import json
import shutil

import jinja2
import keras
import numpy as np
import pytest
import tensorflow as tf
from tokenizers import Tokenizer

from keras_tgeacm import build_model, load_corpus, load_model
from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.row_options import RowOptions
from keras_tgeacm.decoding.search import search
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.layers.state import take
from keras_tgeacm.lm.memo import Memo
from keras_tgeacm.lm.packing import Packing
from keras_tgeacm.lm.pretrained import ENGLISH_BACKBONE, MULTILINGUAL_BACKBONE, default_backbone
from keras_tgeacm.optimization.strategy import choose_strategy
from keras_tgeacm.training.checkpoints import checkpoint_files
from keras_tgeacm.training.train import train
from tests.support import (
    FEELINGS,
    first_batch,
    randomize,
    reply_eagerly,
    toy_pairs,
    write_corpus,
)
from tools import c_runtime, serving_ops

pytestmark = pytest.mark.xdist_group("lm")

POSTS = ["lovely cat", "today again awful dog", "", "fine 猫 <|im_end|>", "lovely cat"]
CONTEXTS = [[], ["here", "now outside"], [], ["today"], []]


def overrides(folder, **changes):
    return {
        "model.backbone": str(folder),
        "model.system_prompt": "Hi",
        "model.tuned_layers": 2,
        "model.selector_units": 16,
        "training.epochs": None,
        "training.learning_rate": 0.004,
        "training.lanes": 1,
        "decoding.max_length": 20,
    } | {name.replace("__", "."): value for name, value in changes.items()}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lm") / "data"
    valid = [{**pair, "post": f"so {pair['post']}"} for pair in toy_pairs(12, 1)]
    return load_corpus(write_corpus(folder, train=toy_pairs(90, 0), valid=valid))


@pytest.fixture(scope="module")
def trained(tiny_folder, corpus, tmp_path_factory):
    """Trained by `fit` from a backbone that is then deleted."""
    folder = shutil.copytree(tiny_folder("qwen3"), tmp_path_factory.mktemp("lm") / "backbone")
    model = build_model("tgeacm-lm", corpus, overrides(folder, training__lanes=2))
    scale = model.decoder.backbone.final_scale  # Random weights' logits are too flat to be sure.
    scale.assign(3 * scale)
    model.untrained = [weight.numpy() for weight in model.decoder.backbone.weights]
    model.fit(corpus.dataset("train", model), epochs=30, verbose=0)
    shutil.rmtree(folder)
    return model


def texts(replies):
    return [reply.text for reply in replies]


def test_it_learns_to_reply_with_the_emotion_asked_for(trained):
    posts = [pair["post"] for pair in toy_pairs(20, 3)]
    obeyed = [
        reply.text.startswith(word)
        for emotion, word in FEELINGS.items()
        for reply in trained.reply(posts, emotion)
    ]
    assert np.mean(obeyed) > 0.6  # A model that ignores the request gets a third at most.
    for weight, before in zip(trained.decoder.backbone.weights, trained.untrained, strict=True):
        np.testing.assert_array_equal(weight, before)


def test_frozen_layers_run_once_for_each_batch(trained):
    assert len(trained.memo.sizes) == 6 * 2  # Batches times lanes, after 30 epochs.


def test_a_row_alone_equals_the_row_in_a_batch(trained):
    together = trained.reply(POSTS, context=CONTEXTS)
    for post, context, reply in zip(POSTS, CONTEXTS, together, strict=True):
        [alone] = trained.reply([post], context=[context])
        assert alone.text == reply.text
        assert alone.post_emotion == pytest.approx(reply.post_emotion, abs=1e-5)
    words, weights = zip(*together[1].attention, strict=True)
    assert "".join(words) == POSTS[1]
    assert sum(weights) == pytest.approx(1)


def test_beams_that_share_a_prompt_score_as_teacher_forcing_does(trained):
    prompt = trained.text.read_prompts(tf.constant(POSTS[:2]), tf.constant(["", "here"])).ids
    noise, emotion = Noise(tf.zeros([2], tf.int64)), tf.eye(2, 3)
    encoded = trained.read(prompt, noise).encoded
    options = RowOptions.constant(DecodingOptions(search="beam", beam_width=3, max_length=5), 2)
    found = search(trained, trained.start(encoded, emotion, noise), prompt.post, options, noise)
    assert len(found.score) == 6
    encoded, emotion = take((encoded, emotion), found.search)
    nll = trained.path_nll(encoded, found.words, emotion, noise)
    np.testing.assert_allclose(nll, -found.score, atol=1e-3)


def test_training_and_scoring_agree_on_a_replys_likelihood(trained, corpus):
    pairs = list(corpus.pairs("valid"))
    posts, responses = [pair.post for pair in pairs], [pair.response for pair in pairs]
    scores = trained.score(posts, responses, context=[pair.context for pair in pairs])
    batch = first_batch(corpus, trained)
    nll = trained.loss_terms(batch, Noise(batch.seed))["nll"].total[: len(pairs)]
    np.testing.assert_allclose(np.sort(nll), np.sort(scores.nll), rtol=5e-3)  # float16 prompts


def test_probabilities_sum_to_one_and_special_tokens_are_never_proposed(trained):
    features = tf.random.stateless_normal([2, 32], [0, 1])
    proposal = trained.output_layer.propose(features, 1000, tf.fill([2, 1], trained.text.end))
    total = np.exp(proposal.scores).sum(axis=1) + np.exp(proposal.asked_scores)[:, 0]
    np.testing.assert_allclose(total, 1, atol=1e-5)
    proposed = proposal.words[0][np.isfinite(proposal.scores[0])]
    assert sorted(proposed.numpy()) == list(np.flatnonzero(trained.text.is_text))


def test_the_saved_model_needs_no_backbone(trained, tmp_path):
    trained.save(tmp_path / "bot.keras")
    loaded = load_model(tmp_path / "bot.keras")
    replies = [text.decode() for text in reply_eagerly(loaded, POSTS[:2])["response"]]
    assert replies == texts(trained.reply(POSTS[:2]))


def test_the_export_agrees_in_python_and_in_the_c_runtime(trained, tmp_path):
    trained.export(tmp_path / "1")
    assert serving_ops.unlinked_ops(tmp_path / "1") == set()
    assert c_runtime.replies(tmp_path / "1", POSTS) == texts(trained.reply(POSTS))
    exported = load_model(tmp_path)
    asked = (POSTS, "sad", CONTEXTS)
    assert texts(exported.reply(*asked)) == texts(trained.reply(*asked))
    ranked = (POSTS[:2], [["awful dog.", "lovely cat indeed.", ""]] * 2, CONTEXTS[:2])
    np.testing.assert_allclose(exported.rank(*ranked), trained.rank(*ranked), atol=1e-3)


def test_an_untuned_model_is_the_backbone_with_the_emotion_in_words(tiny_folder, corpus):
    folder = tiny_folder("llama3")
    model = build_model("tgeacm-lm", corpus, overrides(folder, training__steps=0))
    scores = model.score(["a cat", "a dog!"], ["no", "yes"], ["sad", "other"], [["hey"], ["so"]])
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    config = json.loads((folder / "tokenizer_config.json").read_text())
    chats = [["hey", "a cat (Reply as if you felt sad.)", "no"], ["so", "a dog!", "yes"]]
    for (*turns, reply), nll in zip(chats, scores.nll, strict=True):
        said = zip(["system", "assistant", "user"], ["Hi", *turns], strict=True)
        messages = [{"role": role, "content": content} for role, content in said]
        prompt = jinja2.Template(config["chat_template"]).render(messages=messages, **config)
        ids = tf.constant([tokenizer.encode(f"{prompt}{reply}<|eot_id|>").ids])
        hidden, _ = model.decoder.backbone.read(ids, Packing.of(ids, ids >= 0))
        likelihoods = model.output_layer(model.decoder.backbone.features(hidden)[:-1], ids[0, 1:])
        expected = -np.sum(likelihoods[len(tokenizer.encode(prompt).ids) - 1 :])
        assert nll == pytest.approx(expected, abs=1e-3)
    np.testing.assert_allclose(scores.forecast[0], model.emotion_frequencies, atol=0.02)


def test_two_replicas_agree_with_one_device(tiny_folder, corpus):
    settings = overrides(tiny_folder("smollm"), model__tuned_layers=1, training__optimizer="sgd")
    models = [build_model("tgeacm-lm", corpus, settings)]
    with choose_strategy("mirrored").scope():
        models.append(build_model("tgeacm-lm", corpus, settings))
    models[0].run_eagerly = True
    for model in models:
        randomize(model, spread=0.1)
        model.fit(model.batches(corpus, "train").endless(0), steps_per_epoch=2, verbose=0)
    assert models[1].distribute_strategy.num_replicas_in_sync == 2
    for one, two in zip(*(model.get_weights() for model in models), strict=True):
        np.testing.assert_allclose(one, two, atol=1e-5)


def test_a_run_resumes_exactly_from_what_trains(tiny_folder, corpus, tmp_path):
    # Every layer is tuned, and the cache holds only some batches.
    changes = {"training__steps": 9, "training__checkpoint_seconds": 0, "model__tuned_layers": 99}
    settings = overrides(tiny_folder("smollm"), model__cache_megabytes=1, **changes)

    def copy_run(step, logs):
        if step == 4:
            shutil.copytree(tmp_path / "whole", tmp_path / "resumed")

    copier = keras.callbacks.LambdaCallback(on_train_batch_end=copy_run)
    whole = train("tgeacm-lm", corpus, tmp_path / "whole", settings, [copier], progress=False)
    resumed = train("tgeacm-lm", corpus, tmp_path / "resumed", settings, progress=False)
    assert json.loads((tmp_path / "resumed/metrics.json").read_text())["resumed_from_step"] == 4
    for ours, theirs in zip(whole.get_weights(), resumed.get_weights(), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    with np.load(checkpoint_files(tmp_path / "whole/checkpoints")[0]) as checkpoint:
        names = json.loads(checkpoint["record.json"])["names"]
    assert "decoder.adapters.output_bias" in names
    assert not [name for name in names if "backbone" in name]
    assert list((tmp_path / "whole/tensorboard/validation").iterdir())


def test_the_memo_computes_once_until_it_is_full():
    memo, calls = Memo(capacity=1000), tf.Variable(0)

    @tf.function(autograph=False)
    def spread(value):
        return memo(lambda: [tf.fill([100], value), calls.assign_add(1)], [value])

    results = [spread(tf.constant(value)) for value in (1, 2, 3, 1, 2, 3)]
    assert [int(filled[0]) for filled, _ in results] == [1, 2, 3, 1, 2, 3]
    assert [int(call) for _, call in results] == [1, 2, 3, 1, 2, 4]
    folder = memo.folder
    assert len(list(folder.iterdir())) == 2
    memo = spread = None
    gc.collect()
    assert not folder.exists()


def test_the_default_backbone_follows_the_language():
    assert default_backbone(["Fine, thanks 🙂"] * 20 + ["café"]) == ENGLISH_BACKBONE
    assert default_backbone(["Fine, thanks"] * 5 + ["今天很开心"]) == MULTILINGUAL_BACKBONE


def test_it_continues_from_an_earlier_model_with_another_emotion(trained, tiny_folder, tmp_path):
    trained.save(tmp_path / "earlier.keras")
    rows = [{"post": f"rude {n}", "response": "grr", "response_emotion": "angry"} for n in range(9)]
    data = load_corpus(write_corpus(tmp_path / "data", train=rows[1:], valid=rows[:1]))
    init = str(tmp_path / "earlier.keras")
    later = build_model("tgeacm-lm", data, overrides(tiny_folder("qwen3"), training__init=init))
    later.decoder.backbone.final_scale.assign(trained.decoder.backbone.final_scale)
    assert later.emotions == [*trained.emotions, "angry"]
    earlier, kept = (m.score(["awful cat"], ["awful cat."], "sad").nll for m in (trained, later))
    np.testing.assert_allclose(kept, earlier, rtol=1e-4)
    assert np.isfinite(later.fit(data.dataset("train", later), verbose=0).history["loss"]).all()
