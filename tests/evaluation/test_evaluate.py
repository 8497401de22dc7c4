import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from sacrebleu import BLEU
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, log_loss

from keras_tgeacm import load_corpus
from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation import systems
from keras_tgeacm.evaluation.cases import load_cases
from keras_tgeacm.evaluation.catalogue import GROUPS
from keras_tgeacm.evaluation.evaluate import evaluate, evaluate_replies, format_results
from keras_tgeacm.models import loading
from keras_tgeacm.text.lexicons import VadLexicon
from keras_tgeacm.text.tokenizer import segment
from keras_tgeacm.training.seen_posts import store_seen_posts, were_seen
from tests.evaluation.fakes import (
    DIALOGUES,
    JUDGE_SIGNS,
    PAIRS,
    FakeEncoder,
    FakeJudge,
    FakeModel,
    write_pairs,
)
from tests.support import write_corpus

POSTS = list(dict.fromkeys(pair.post for pair in PAIRS))


@pytest.fixture(scope="module")
def results():
    return evaluate(FakeModel(), PAIRS, FakeJudge())


def test_likelihood_follows_its_definition(results):
    characters = sum(len(pair.response) for pair in PAIRS)
    assert results["perplexity"] == pytest.approx(math.e**2)
    assert results["perplexity_given_emotion"] == pytest.approx(math.e)
    assert results["bits_per_character"] == pytest.approx(2 / math.log(2) + 12 / (characters + 6))
    assert results["unknown_word_rate"] == pytest.approx(1 / characters)


def test_selection_agrees_with_scikit_learn(results):
    model, truth = FakeModel(), [2, 1, 1, 0, 2, 2]
    for prefix, forecast in {
        "emotion_selection": model.forecast([pair.post for pair in PAIRS]),
        "class_frequency": np.tile(model.emotion_frequencies, (6, 1)),
    }.items():
        chosen = forecast.argmax(axis=1)
        assert results[f"{prefix}_accuracy"] == pytest.approx(np.mean(chosen == truth))
        assert results[f"{prefix}_log_loss"] == pytest.approx(log_loss(truth, forecast))
        f1 = f1_score(truth, chosen, average="macro")
        assert results[f"{prefix}_macro_f1"] == pytest.approx(f1)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_bleu_is_sacrebleus_with_every_reference_of_a_post(order):
    def spaced(texts):
        return [" ".join(words) for words in segment(texts)]

    replies = ["今天我还要上班呢", "小猫真好", "三点开会", "好", "带伞吧"]
    first = spaced(["今天真开心", "小猫真可怜", "三点", "太好了", "带伞"])
    second = [*spaced(["我还要上班"]), None, None, None, None]
    metric = BLEU(tokenize="none", max_ngram_order=order)
    expected = metric.corpus_score(spaced(replies), [first, second]).score / 100
    results = evaluate_replies(replies, PAIRS)
    assert 0 < results[f"bleu_{order}"] == pytest.approx(expected)
    assert results["bleu_signature"].startswith(str(metric.get_signature()))
    assert (results["replies"], results["pairs"]) == (5, 6)


@pytest.mark.parametrize(
    ("reply", "reference"),
    [
        ("记 得 关 好 那 扇 窗 户", "记得关好那扇窗户"),
        ("记得关好那扇窗户", "记 得关 好 那扇 窗户"),
        ("周末 去 看 电影 吧 [ 哈哈 ]", "周末去看电影吧[哈哈]"),
        ("i do n't think it 's late .", "I don't think it's late."),
    ],
)
def test_another_segmenters_spaces_cost_nothing(reply, reference):
    results = evaluate_replies([reply], [Pair("?", reference)])
    for name in ("bleu_1", "bleu_2", "bleu_4", "rouge_l"):
        assert results[name] == 1


def test_rouge_l_is_the_f1_of_the_longest_common_subsequence_with_the_best_reference():
    pairs = [Pair("1", "x y"), Pair("1", "a b c d e"), Pair("2", "小猫今天生病"), Pair("3", "z")]
    results = evaluate_replies(["a c b e", "小猫生病", ""], pairs)
    assert results["rouge_l"] == pytest.approx((2 * 3 / (4 + 5) + 2 * 2 / (2 + 3) + 0) / 3)


def test_embedding_similarity_is_the_cosine_with_the_nearest_reference(results):
    pairs = [Pair("1", "c"), Pair("1", "a"), Pair("2", "bb"), Pair("3", "c")]
    measured = evaluate_replies(["ab", "b", ""], pairs, similarity=FakeEncoder())
    assert measured["embedding_similarity"] == pytest.approx((math.sqrt(0.5) + 1 + 0) / 3)
    assert measured["similarity_encoder"] == "letters" and results["embedding_similarity"] is None


def test_perception_counts_each_conversation_once(results):
    labels = ["happy", "sad", "other", "happy", "other"]
    perceived = ["happy", "sad", "happy", "happy", "happy"]
    assert results["perceived_emotion_accuracy"] == accuracy_score(labels, perceived)
    assert results["commonest_post_emotion_share"] == 2 / 5


def test_a_judge_near_chance_is_said_to_be_beside_its_figures(results):
    judge, labels = FakeJudge(), [pair.response_emotion[0] for pair in PAIRS]
    chosen = judge.probabilities([pair.response for pair in PAIRS]).argmax(axis=1)
    expected = balanced_accuracy_score(labels, [judge.emotions[index] for index in chosen])
    assert results["judge_accuracy"] == pytest.approx(expected)
    assert results["judge_chance_accuracy"] == 1 / 3
    assert "near chance" in format_results(results).split("Emotion control")[1].split("\n\n")[0]
    plain = [Pair(name, sign, (), (name,)) for name, sign in JUDGE_SIGNS.items()]
    sound = evaluate(FakeModel(), plain, judge)
    assert (sound["judge_accuracy"], sound["judge_note"]) == (1, None)


@pytest.mark.parametrize(("turns", "recall"), [(0, 0.1), (1, 1)])
def test_recall_gets_the_context_and_overlap_reads_the_same_turns(turns, recall):
    results = evaluate(FakeModel(context_turns=turns), DIALOGUES)
    assert results["recall_1_of_10"] == pytest.approx(recall)
    assert results["overlap_recall_1_of_10"] == pytest.approx(recall)


def test_one_post_in_two_contexts_is_two_conversations():
    pairs = [Pair("why", f"{turn} why", context=(turn,)) for turn in ("rain", "sun", "sun")]
    model = FakeModel()
    results = evaluate(model, pairs)
    assert (results["replies"], results["pairs"], results["rouge_l"]) == (2, 3, 1)
    assert set(model.scored) == {(pair.response, pair.response, "") for pair in pairs}
    assert evaluate_replies(["rain why", "sun why"], pairs)["rouge_l"] == 1
    assert results["recall_1_of_10"] is None


def test_a_retriever_has_no_likelihood_and_everything_else(results):
    picked = evaluate(FakeModel(gives_likelihood=False), PAIRS, FakeJudge())
    lost = {key for key, value in results.items() if value is not None and picked[key] is None}
    assert lost == set(GROUPS["Likelihood of the references"])
    assert json.loads(json.dumps(picked, allow_nan=False)) == picked


def test_an_emotion_without_training_examples_is_never_asked_for():
    results = evaluate(FakeModel(emotion_frequencies=[0.5, 0, 0.5]), PAIRS, FakeJudge())
    assert results["emotion_control_accuracy_by_emotion"] == {"happy": 1}


def store_posts(run, posts, init=None):
    rows = [{"post": post, "response": "yes"} for post in posts]
    data = write_corpus(run / "data", train=rows, valid=[{"post": "held out", "response": "no"}])
    store_seen_posts(run, load_corpus(data), init)


def test_a_run_is_not_tested_on_its_training_posts(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(loading, "load_model", lambda path: FakeModel())
    assert evaluate(tmp_path, PAIRS)["pairs"] == 6
    store_posts(tmp_path, ["今天 放假", "never tested"])
    results = evaluate(tmp_path, PAIRS)
    assert (results["pairs"], results["seen_pairs_left_out"]) == (4, 2)
    assert "2 of 6 pairs" in caplog.text and "Left out: 2 pairs" in format_results(results)
    assert evaluate(tmp_path, PAIRS, include_seen=True)["pairs"] == 6
    assert evaluate(tmp_path / "model.keras", PAIRS)["pairs"] == 6
    with pytest.raises(UserError, match="all 2 pairs.*--include-seen"):
        evaluate(tmp_path, PAIRS, limit=2)


def test_a_warm_started_run_has_seen_its_donors_posts(tmp_path):
    store_posts(tmp_path / "donor", ["Old post"])
    store_posts(tmp_path / "run", ["new"], str(tmp_path / "donor"))
    assert were_seen(tmp_path / "run", ["old post", "new", "newer"]).tolist() == [True, True, False]


def test_every_model_is_timed_on_the_same_call(monkeypatch):
    for model in (FakeModel(), FakeModel(takes_emotion=False)):
        # The clock moves by a second for each call that the model has had.
        clock = SimpleNamespace(perf_counter=lambda model=model: len(model.call_sizes))
        monkeypatch.setattr(systems, "time", clock)
        assert evaluate(model, PAIRS, FakeJudge())["replies_per_second"] == len(POSTS) - 1


def test_reply_statistics():
    pairs = [Pair(post, "x") for post in ("red apple", "a pear", "plum ...", "fig")]
    results = evaluate_replies(["apple go go go", "a b", "A  b", "..."], pairs)
    assert results["distinct_1"] == 5 / 9
    assert results["distinct_2"] == 3 / 5
    assert results["mean_length"] == 9 / 4
    assert results["commonest_reply_share"] == 1 / 2
    assert results["word_loop_share"] == 1 / 4
    assert results["post_word_share"] == 1 / 4
    assert results["shuffled_post_word_share"] == 0


def test_shuffling_removes_what_the_post_explains():
    pairs = [Pair(f"post{n}", f"about post{n}") for n in range(30)]
    results = evaluate_replies([pair.response for pair in pairs], pairs)
    assert results["bleu_2"] == pytest.approx(1) and results["shuffled_bleu_2"] < 0.1
    assert (results["post_word_share"], results["shuffled_post_word_share"]) == (1, 0)


def test_control_with_and_without_emoticons(results):
    assert results["emotion_control_accuracy_by_emotion"] == {"sad": 1, "happy": 1}
    assert results["emotion_control_accuracy"] == 1
    bare = results["emotion_control_accuracy_without_emoticons_by_emotion"]
    assert bare == {"sad": 0, "happy": 1}
    assert results["emotion_control_accuracy_without_emoticons"] == 0.5
    assert results["commonest_reply_share_by_emotion"] == {"sad": 0.2, "happy": 0.2}
    assert (results["reference_emotion_top_1"], results["majority_top_1"]) == (1, 1 / 6)


def test_a_reply_of_emoticons_alone_is_a_miss_without_them():
    model = FakeModel(write=lambda post, name: "😭[BOBO]")
    results = evaluate(model, PAIRS, FakeJudge(["sad", "happy"]))
    assert results["emotion_control_accuracy"] == 0.5
    assert results["emotion_control_accuracy_without_emoticons"] == 0


def test_nothing_is_generated_or_scored_twice():
    model = FakeModel()
    evaluate(model, PAIRS + PAIRS, FakeJudge())
    assert set(model.asked.values()) == set(model.scored.values()) == {1}
    assert len(model.asked) == 5 * 3 + 1


def test_a_model_without_emotions_replies_once_a_post_and_selects_nothing():
    model = FakeModel(takes_emotion=False, write=lambda post, name: "开心")
    results = evaluate(model, PAIRS, FakeJudge())
    assert model.asked == {(post, ""): 1 for post in POSTS}
    assert results["emotion_control_accuracy"] == 0.5
    assert results["emotion_selection_accuracy"] is results["perplexity_given_emotion"] is None


def test_a_large_emotion_set_is_asked_only_for_the_references_emotion():
    emotions = [f"e{letter}" for letter in "abcdefghijkl"]
    pairs = [Pair(f"post {n}", "x", (), (name,)) for n, name in enumerate(emotions)]
    model = FakeModel(emotions, write=lambda post, name: f"so {name}" if name == "el" else "so so")
    results = evaluate(model, pairs, FakeJudge(emotions))
    assert len(model.asked) == 2 * len(pairs)
    assert results["reference_emotion_top_1"] == results["emotion_control_accuracy"] == 2 / 12
    assert (results["reference_emotion_top_5"], results["majority_top_5"]) == (6 / 12, 5 / 12)
    assert (results["type_token_ratio_1"], results["type_token_ratio_2"]) == (2 / 24, 2 / 12)


def test_without_a_judge_control_is_null_and_the_keys_stay(results):
    plain = evaluate(FakeModel(), PAIRS)
    assert plain["emotion_control_accuracy"] is None and plain.keys() == results.keys()
    assert json.loads(json.dumps(plain, allow_nan=False)) == plain
    assert "Control" not in format_results(plain) and "asked for sad" in format_results(results)


def test_decoding_options_reach_the_model():
    model = FakeModel()
    results = evaluate(model, PAIRS, search="greedy")
    assert model.searches == {"greedy"} and results["decoding"]["no_repeat_ngram"] == 0


def test_affect_rich_words_are_counted_once_above_each_threshold():
    ratings = {"nice": (6.5, 3, 5), "love": (7, 4, 6), "hate": (1, 7, 3), "ok": (6, 3, 5)}
    replies = ["nice love ok", "love hate", "hate", "ok", "table"]
    results = evaluate_replies(replies, PAIRS, vad_lexicon=VadLexicon(ratings, (5, 3, 5)))
    assert [results[f"affect_rich_words_{level}"] for level in (1, 2, 3)] == [3, 2, 1]


def test_slices(tmp_path):
    write_pairs(tmp_path / "test.jsonl")
    assert load_cases(tmp_path, limit=3).pairs == PAIRS[:3]
    assert load_cases(tmp_path / "test.jsonl", balanced=True).pairs == [*PAIRS[:3], PAIRS[4]]
    many = [Pair(f"{n}", "x", (), (("sad", "happy", "other")[n % 3],)) for n in range(900)]
    assert len(load_cases(many, balanced=True).pairs) == 400


@pytest.mark.parametrize(
    ("encoding", "end", "tail"),
    [("utf-8-sig", "\r\n", ""), ("gbk", "\n", "\n\n\n"), ("utf-16", "\n\n", "\n")],
)
def test_a_reply_file_reads_alike_however_it_was_saved(tmp_path, encoding, end, tail):
    replies = [pair.response for pair in PAIRS]
    (tmp_path / "replies.txt").write_bytes((end.join(replies) + tail).encode(encoding))
    results = evaluate_replies(tmp_path / "replies.txt", PAIRS)
    assert results == evaluate_replies(replies, PAIRS) and results["bleu_2"] == pytest.approx(1)


def test_replies_to_all_of_the_data_serve_for_a_slice():
    replies = [pair.response for pair in PAIRS]
    assert evaluate_replies(replies, PAIRS, limit=3) == evaluate_replies(replies[:3], PAIRS[:3])


def test_empty_replies_and_unlabelled_pairs_are_scored():
    results = evaluate(FakeModel(write=lambda post, name: ""), [Pair("你好", "好")], FakeJudge())
    assert results["bleu_1"] == results["distinct_2"] == results["emotion_control_accuracy"] == 0
    assert results["emotion_selection_accuracy"] is None


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        ([], {}, "no pairs"),
        ("missing.jsonl", {}, "missing.jsonl does not exist"),
        (PAIRS, {"limit": 0}, "limit must be"),
        (PAIRS, {"split": "tset"}, "Did you mean 'test'"),
        (PAIRS[3:4], {"balanced": True}, "no balanced slice"),
        (PAIRS, {"judge": FakeJudge(["other", "fear"])}, "judge knows none"),
        (PAIRS, {"beam_widht": 2}, "beam_width"),
    ],
)
def test_bad_input_is_refused_before_any_reply(data, arguments, message):
    model = FakeModel()
    with pytest.raises(UserError, match=message):
        evaluate(model, data, **arguments)
    assert not model.asked


def test_a_wrong_number_of_replies_is_refused():
    with pytest.raises(UserError, match="has 2 replies.*6 pairs.*5 distinct conversations"):
        evaluate_replies(["a", "b"], PAIRS)
