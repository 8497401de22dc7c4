"""The retriever as its users see it, and the parts of the model contract that apply to it."""

import json
from collections import Counter

import numpy as np
import pytest
import tensorflow as tf
from typer.testing import CliRunner

from keras_tgeacm import build_model, load_corpus, load_model, train
from keras_tgeacm.cli.replies import app
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.recall import recall_1_of_10
from keras_tgeacm.layers.noise import Noise
from keras_tgeacm.optimization.strategy import choose_strategy
from keras_tgeacm.retrieval import store
from keras_tgeacm.retrieval.batches import Groups
from tests.retrieval.conftest import SMALL, SOUNDS, TAILS
from tests.support import write_corpus
from tools import c_runtime, serving_ops

pytestmark = pytest.mark.xdist_group("retrieval")

PRESET = "tgeacm-retrieval"
POSTS = ["now here awful cat", "again now lovely dog", "", "zebra 你好 😀", "here now fine owl"]
SAD_CAT = f"Meow, {TAILS['sad']}"
ZEBRA = {"post": "a striped zebra", "response": "Zebras are striped!", "response_emotion": "happy"}


def texts(replies):
    return [reply.text for reply in replies]


def tgeacm_replies(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_it_learns_the_task_and_gives_replies_as_they_were_written(model, corpus):
    cases = [(animal, emotion) for animal in SOUNDS for emotion in TAILS]
    replies = model.reply([f"now here fine {a}" for a, _ in cases], [e for _, e in cases])
    assert texts(replies) == [f"{SOUNDS[animal]}, {TAILS[emotion]}" for animal, emotion in cases]
    answered = {(pair.post, pair.response) for pair in corpus.pairs("train")}
    assert {(reply.matched_post, reply.text) for reply in replies} <= answered
    assert [reply.chosen for reply in replies] == [emotion for _, emotion in cases]


def test_it_reads_the_context_and_selects_the_emotion(model, corpus):
    contexts = [[f"look, a {animal}", "where?"] for animal in SOUNDS]
    replies = model.reply(["now here awful one"] * len(SOUNDS), context=contexts)
    assert texts(replies) == [f"{sound}, {TAILS['sad']}" for sound in SOUNDS.values()]
    assert {reply.perceived for reply in replies} == {"sad"}
    assert recall_1_of_10(model, corpus.pairs("valid")) > 0.5


def test_a_mix_and_the_strength_shift_the_ranking(model):
    def lead_of_happy(emotion, strength):
        [reply] = model.reply(POSTS[0], emotion, emotion_strength=strength, n_best=24)
        scores = dict(reply.alternatives)
        return scores[f"Meow, {TAILS['happy']}"] - scores[SAD_CAT]

    mixes = ["sad", "sad=3,happy=1", "sad=1,happy=3", "happy"]
    leads = [lead_of_happy(mix, 0.0) for mix in mixes] + [lead_of_happy("happy", 0.5)]
    assert leads[0] < 0 < leads[-2] and (np.diff(leads) > 1).all()


def test_rank_is_the_score_that_picks(model):
    [reply] = model.reply(POSTS[0], context=[["hello"]], n_best=3)
    picked, scores = zip(*reply.alternatives, strict=True)
    ranks, _ = model.rank([POSTS[0], ""], [picked, ["", "new"]], [["hello"], []])
    assert len(set(picked)) == 3
    # A stored reply also has its emotion label, which a bare text lacks.
    np.testing.assert_allclose(ranks, scores, atol=0.3)


def test_sampling_varies_with_the_seed_among_the_top_k(model):
    options = {"search": "sample", "top_k": 2, "temperature": 10}
    drawn = Counter(model.reply(POSTS[0], seed=seed, **options)[0].text for seed in range(12))
    assert drawn.keys() == dict(model.reply(POSTS[0], n_best=2)[0].alternatives).keys()


def test_it_never_repeats_a_turn_however_far_back(model, corpus):
    context = [SAD_CAT.upper().replace(" ", "  "), *["look, a cat"] * 50]
    [reply] = model.reply(POSTS[0], "sad", [context], n_best=64)
    assert SAD_CAT not in dict(reply.alternatives) and reply.matched_post
    everything = sorted({pair.response for pair in corpus.pairs("train")})
    [reply] = model.reply(POSTS[0], context=[everything])
    assert (reply.text, reply.confidence) == (model.replies.fallback, 0)


def test_it_falls_back_below_the_threshold(model, corpus):
    valid = list(corpus.pairs("valid"))
    posts, contexts = [p.post for p in valid] + POSTS[2:4], [p.context for p in valid] + [(), ()]
    replies = model.reply(posts, context=contexts)
    fell = [reply.text == model.replies.fallback for reply in replies]
    assert fell == [reply.confidence < model.replies.threshold - 1e-6 for reply in replies]
    assert fell[-2:] == [True, True] and np.mean(fell[:-2]) <= 0.03
    assert replies[-1].matched_post == ""


def test_it_gives_no_likelihood(model):
    scores = model.score(POSTS[:1], ["Meow, 你好"])
    assert np.isnan(scores.nll).all() and not model.gives_likelihood
    assert (scores.tokens[0], scores.characters[0]) == (4, 7)
    assert model.emotions[scores.forecast.argmax()] == "sad"


def test_a_row_alone_equals_the_row_in_a_batch(model):
    emotions, contexts = ["happy", None, "sad", None, None], [[SAD_CAT], [], ["a"], [], ["b", "c"]]
    together = model.reply(POSTS, emotions, contexts)
    for *row, expected in zip(POSTS, emotions, contexts, together, strict=True):
        [alone] = model.reply(*([each] for each in row))
        assert alone.text == expected.text
        assert alone.confidence == pytest.approx(expected.confidence, abs=1e-4)


@pytest.mark.parametrize("training", [True, False])
def test_padding_filler_pairs_and_other_groups_change_no_loss(model, corpus, training):
    batch = Groups(**next(b for b in corpus.dataset("valid", model) if b["weight"][0] < 16))
    real = int(batch.weight[0])
    assert 0 < real < batch.pair_weight.shape[1]
    by_pair = {
        n: v[:1, :real] for n, v in batch._asdict().items() if v.ndim > 1 and "ngrams" not in n
    }
    alone = Groups(*(field[:1] for field in batch))._replace(**by_pair)
    whole, part = (model.loss_terms(each, Noise(each.seed, training)) for each in (batch, alone))
    for name, term in part.items():
        np.testing.assert_allclose(term.total, whole[name].total[:1], atol=1e-4, err_msg=name)


def test_the_export_agrees_in_python_and_in_the_c_runtime(model, tmp_path):
    model.export(tmp_path / "1")
    assert serving_ops.unlinked_ops(tmp_path / "1") == set()
    assert c_runtime.replies(tmp_path / "1", POSTS) == texts(model.reply(POSTS))
    exported = load_model(tmp_path / "1")
    ours, theirs = (m.reply(POSTS, "happy", [["look, a pig"]] * 5) for m in (model, exported))
    assert [(r.text, r.matched_post) for r in ours] == [(r.text, r.matched_post) for r in theirs]
    assert exported.signatures["serving_default"](tf.constant([], tf.string))["response"].shape == [
        0
    ]


def test_two_replicas_and_a_resumed_run_agree_with_one_device(corpus, tmp_path):
    settings = SMALL | {"training.schedule": "constant", "model.fallback": "Pardon?"}
    for steps in (2, 3):
        budget = settings | {"training.steps": steps}
        resumed = train(PRESET, corpus, tmp_path / "run", budget, progress=False)
    with choose_strategy("mirrored").scope():
        mirrored = build_model(PRESET, corpus, settings)
    assert mirrored.distribute_strategy.num_replicas_in_sync == 2
    mirrored.run_eagerly = True
    [untrained] = mirrored.reply(POSTS[0])
    mirrored.fit(mirrored.batches(corpus, "train").endless(0), steps_per_epoch=3, verbose=0)
    for ours, theirs in zip(mirrored.get_weights(), resumed.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    # The index follows the weights.
    [ours], [theirs] = mirrored.reply(POSTS[0]), resumed.reply(POSTS[0])
    assert untrained.confidence != ours.confidence == pytest.approx(theirs.confidence, abs=1e-3)
    assert resumed.replies.fallback == "Pardon?"


def test_the_blocklist_removes_stored_replies(model):
    assert model.replies.find("fuck") == [] and model.replies.find("meow")
    stricter = model.with_decoding(
        model.settings.decoding.model_copy(update={"blocklist": ["meow"]})
    )
    assert stricter.replies.find("meow") == []
    assert len(stricter.replies) == len(model.replies) - len(model.replies.find("meow"))


def test_edits_take_effect_at_once_and_are_saved(run, tmp_path):
    model = load_model(run)
    assert model.reply(POSTS[0])[0].text == SAD_CAT
    stored = len(model.replies.find(SAD_CAT))
    assert model.replies.remove(SAD_CAT.lower()) == stored > 1
    assert model.replies.add([ZEBRA, ZEBRA, ZEBRA | {"response": "fuck zebras"}]) == 1
    model.replies.fallback = "Eh?"
    model.save(tmp_path / "bot.keras")
    for each in (model, load_model(tmp_path / "bot.keras")):
        cat, zebra, blank = each.reply([POSTS[0], "A striped zebra?", ""], ["sad", None, None])
        assert cat.text != SAD_CAT and blank.text == "Eh?"
        assert each.replies.find("zebra")[0].post == ZEBRA["post"]
        assert (zebra.text, zebra.matched_post) == (ZEBRA["response"], ZEBRA["post"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda replies: replies.add([ZEBRA | {"response": " "}]), "is empty"),
        (lambda replies: replies.add([ZEBRA | {"response_emotion": "angry"}]), "angry"),
        (lambda replies: replies.add([{"post": "hi"}]), "no 'response'"),
        (lambda replies: replies.remove(p.response for p in replies.find()), "every stored reply"),
        (lambda replies: setattr(replies, "fallback", ""), "must be some text"),
    ],
)
def test_a_wrong_edit_changes_nothing(model, edit, message):
    before = model.replies.find()
    with pytest.raises(UserError, match=message):
        edit(model.replies)
    assert model.replies.find() == before


def test_the_command_edits_a_copy_and_never_the_run(run, tmp_path):
    bot, new = tmp_path / "bot.keras", tmp_path / "new.jsonl"
    new.write_text(json.dumps(ZEBRA))
    with pytest.raises(UserError, match="--out"):
        tgeacm_replies("add", run / "model.keras", new)
    tgeacm_replies("add", run, new, "--out", bot)
    tgeacm_replies("remove", bot, "--containing", ",")
    tgeacm_replies("fallback", bot, "Eh?")
    assert tgeacm_replies("list", bot) == ZEBRA["response"] + "\n"
    assert json.loads(tgeacm_replies("list", bot, "--json"))["post"] == ZEBRA["post"]
    assert tgeacm_replies("fallback", bot) == "Eh?\n"
    with pytest.raises(UserError, match="no such reply"):
        tgeacm_replies("remove", bot, "Moo")


def test_it_continues_on_new_words_and_emotions_and_keeps_what_it_knew(run, model, tmp_path):
    rows = [
        {"post": f"a {word} zebra {n}", "response": f"Neigh, {tail}", "response_emotion": emotion}
        for n in range(20)
        for word, tail, emotion in [("rude", "grr", "angry"), ("lost", "alas", "sad")]
    ]
    data = write_corpus(tmp_path / "data", train=rows[:-4], valid=rows[-4:])
    changes = {"training.init": str(run), "training.lanes": 1}
    later = train(PRESET, data, tmp_path / "run", changes, progress=False)
    assert later.emotions == [*model.emotions, "angry"]
    assert len(later.replies) == len(model.replies) + 36
    assert texts(later.reply("a rude zebra", "angry")) == ["Neigh, grr"]
    # No word links an animal to its sound, so only the earlier weights can.
    replies = later.reply([f"now here fine {animal}" for animal in SOUNDS], "happy")
    assert texts(replies) == [f"{sound}, {TAILS['happy']}" for sound in SOUNDS.values()]
    assert recall_1_of_10(later, load_corpus(run.with_name("data")).pairs("valid")) > 0.5


def test_what_cannot_be_trained_is_refused_before_training(corpus, toy_run, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="only from a retriever"):
        build_model(PRESET, corpus, {"training.init": str(toy_run)})
    monkeypatch.setattr(store, "MAX_CHARACTERS", 1000)
    with pytest.raises(UserError, match="more than one retrieval model can hold"):
        train(PRESET, load_corpus(corpus.folder), tmp_path / "run")
    assert not (tmp_path / "run").exists()
