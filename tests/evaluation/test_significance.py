import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from keras_tgeacm.evaluation.significance import bootstrap, holm, paired_tests, summarize
from keras_tgeacm.evaluation.statistic import Items
from keras_tgeacm.evaluation.text_metrics import derangement, distinct_ngrams


def items(count):
    return Items(range(count), count)


def mean_of(values):
    return bootstrap({"mean": items(len(values)).ratio(values)})["mean"]


def zipf_replies(random, count=300):
    return (random.zipf(1.3, (count, 8)) % 5000).tolist()


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(1).normal(5, 2, 800)
    margin = 1.96 * stats.sem(values)
    interval = summarize([mean_of(values)])["interval"]
    assert interval == pytest.approx(values.mean() + np.array([-margin, margin]), abs=0.1 * margin)


def test_pairing_finds_a_small_steady_gain_and_agrees_with_the_t_test():
    random = np.random.default_rng(2)
    base = random.normal(0, 5, 600)
    systems = {"base": base, "gain": base + random.normal(0.1, 0.3, 600)}
    systems |= {"noise": base + random.normal(0, 1, 600), "copy": base}
    tests = paired_tests({name: [mean_of(values)] for name, values in systems.items()})
    gain, noise, copy = tests[:3]
    assert gain["p_holm"] < 0.01 < stats.ttest_ind(base, systems["gain"]).pvalue
    assert gain["interval"][0] < -0.1 < gain["interval"][1] < 0
    assert noise["p"] == pytest.approx(stats.ttest_rel(base, systems["noise"]).pvalue, abs=0.03)
    assert copy["p"] == 1


def test_seeds_are_averaged_and_tested_by_welch():
    first, second = [1.0, 1.2, 1.1], [2.0, 2.5, 1.9]
    runs = {n: [mean_of([v] * 5) for v in values] for n, values in (("a", first), ("b", second))}
    [test] = paired_tests(runs)
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert test["p_over_seeds"] == pytest.approx(welch.pvalue)
    summary = summarize(runs["a"])
    assert (summary["value"], summary["deviation"]) == pytest.approx((1.1, 0.1))


def seeded_runs(random, seeds, level=0.0):
    """Training luck moves a run by 1, and the test rows are so many that they hide nothing."""
    values = random.normal(level, 1, seeds)
    return [{"value": value, "draws": value + random.normal(0, 0.05, 40)} for value in values]


@pytest.mark.parametrize("seeds", [(1, 1), (1, 3), (2, 2), (3, 3), (2, 8), (3, 3, 3)])
def test_seeds_of_one_preset_are_called_different_at_most_one_time_in_twenty(seeds):
    random = np.random.default_rng(4)
    trials = [
        paired_tests({str(place): seeded_runs(random, count) for place, count in enumerate(seeds)})
        for _ in range(600)
    ]
    assert np.mean([any(test["significant"] for test in tests) for tests in trials]) <= 0.05
    assert np.mean([tests[0]["p"] < 0.05 for tests in trials]) > 0.5


def test_a_real_difference_is_found_over_seeds():
    random = np.random.default_rng(5)
    trials = [{"a": seeded_runs(random, 3), "b": seeded_runs(random, 3, 5)} for _ in range(100)]
    assert np.mean([paired_tests(systems)[0]["significant"] for systems in trials]) > 0.9


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.6, 0.005]) == pytest.approx([0.04, 0.09, 0.09, 0.6, 0.025])


@pytest.mark.parametrize("order", [1, 2])
def test_the_interval_of_distinct_n_covers_the_truth_without_being_wide(order):
    random = np.random.default_rng(3)
    samples = [distinct_ngrams(items(300), zipf_replies(random), order) for _ in range(200)]
    values = np.array([sample.value for sample in samples])
    estimates = bootstrap({str(place): sample for place, sample in enumerate(samples)})
    low, high = np.array([summarize([each])["interval"] for each in estimates.values()]).T
    assert np.mean((low < values.mean()) & (values.mean() < high)) >= 0.93
    assert np.mean(high - low) < 1.5 * 2 * 1.96 * values.std()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(0, 6), max_size=5), min_size=2, max_size=8))
def test_distinct_rows_are_the_jackknife_worked_out_the_slow_way(replies):
    def distinct(some):
        words = [word for reply in some for word in reply]
        return len(set(words)) / max(len(words), 1)

    left_out = np.array([distinct(replies[:n] + replies[n + 1 :]) for n in range(len(replies))])
    statistic = distinct_ngrams(items(len(replies)), replies, 1)
    assert statistic.value == distinct(replies)
    assert statistic.rows[:, 0] == pytest.approx((len(replies) - 1) * (left_out.mean() - left_out))


@pytest.mark.parametrize("count", [2, 3, 50])
def test_the_shuffle_moves_every_reply(count):
    places = derangement(count)
    assert sorted(places) == list(range(count)) and np.all(places != np.arange(count))
