"""The arithmetic behind the published ratios. Nothing here is timed."""

import numpy as np

from tools.peers.__main__ import against_peers, race_to_loss
from tools.peers.arithmetic import operations_per_pair
from tools.peers.environments import Entry
from tools.peers.ours import make_workload
from tools.peers.workload import Pairs, Workload


class Named:
    def __init__(self, module):
        self.entry = Entry(module, "")


def test_a_ratio_is_to_the_fastest_setting_of_the_faster_peer():
    ours = Named("ours")
    rates = {
        Named("opennmt_tf"): [10, 10, 10],
        Named("opennmt_py"): [5, 5, 50],
        Named("opennmt_py"): [20, 25, 40],
        ours: [100, 100, 80],
    }
    assert against_peers(rates, ours) == ["10", "25", "100", "**4.0** (2.0–5.0)"]


def test_the_race_is_to_the_lower_of_the_peers_losses():
    class Learner:
        def __init__(self, entry):
            self.entry = entry

        def ask(self, _, seconds):
            losses = {"fast": 6.6, "apt": 5.7, "ours": 6 - seconds / 100}
            return {"steps": 1, "loss": losses[self.entry.module]}

    rows = race_to_loss(Learner, [Entry("fast", "adam"), Entry("apt", "adam")], 400)
    assert [row[1] for row in rows] == ["400", "400", "20", "40"]


def test_operations_count_each_weight_once_for_each_real_token():
    batch = Pairs(post=np.array([[5, 6, 0]]), reply=np.array([[7, 2500, 3, 0]]))
    workload = Workload("", dict.fromkeys("abcd", 0), ["word"] * 39_996, [batch], [], [])
    grus = 200 * 768 + 3 * 256 * 768
    shared = 2 * (grus + 256 * 256) + 3 * (grus + 256 * 256 + 512 * 256)
    adaptive = 3 * 256 * 2000 + 256 * 64 + 64 * 8000
    assert operations_per_pair("paper/seq2seq", workload) == 6 * (shared + 3 * 256 * 40_000)
    assert operations_per_pair("seq2seq", workload) == 6 * (shared + adaptive)


def test_the_peers_get_each_pair_once_and_with_the_same_words(toy_data, tmp_path):
    make_workload(str(toy_data)).save(tmp_path / "workload.json")
    workload = Workload.load(tmp_path / "workload.json")
    assert sum(len(batch.post) for batch in workload.train) == 500
    words = np.array(["?", "", "<s>", "</s>", *workload.words])
    ids = workload.renumbering(4, unknown=0, pad=1, start=2, end=3)
    assert all(" ".join(words[ids[post.ids]]) == post.text for post in workload.posts)
