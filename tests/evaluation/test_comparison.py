import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
import typer
import yaml
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from keras_tgeacm.cli import compare as compare_command
from keras_tgeacm.cli import evaluate as evaluate_command
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation import comparison
from keras_tgeacm.evaluation.comparison import compare
from keras_tgeacm.evaluation.report import render_report
from keras_tgeacm.evaluation.significance import paired_tests, summarize
from keras_tgeacm.evaluation.tables import format_comparison, standing
from keras_tgeacm.models import loading
from keras_tgeacm.models.building import load_settings
from tests.evaluation.fakes import DIALOGUES, PAIRS, FakeJudge, FakeModel, write_pairs
from tests.support import tiny
from tools.screenshot import chromium_path

MARKUP = "<script>alert(1)</script>$x^$😭"


class Trainer:
    """Stands in for training and loading. Runs of `echo` repeat the post; others answer alike."""

    def __init__(self):
        self.trained, self.models, self.broken = {}, [], None

    def train(self, preset, data, out, overrides, progress):
        if out.parent.name == self.broken:
            raise RuntimeError("out of memory")
        self.trained[out.parent.name, overrides["training.seed"]] = overrides
        make_run(out)
        settings = load_settings(preset, overrides).model_dump()
        (out / "config.yaml").write_text(yaml.safe_dump(settings))
        return self.load(out)

    def load(self, path):
        write = None if "echo" in path.parts else lambda post, name: MARKUP
        self.models.append(FakeModel(write=write, gives_likelihood="picker" not in path.parts))
        return self.models[-1]


def make_run(path, **metrics):
    history = [{"step": step, "loss": 1 / step, "val_kl": 0.1} for step in (1, 2)]
    path.mkdir(parents=True, exist_ok=True)
    (path / "model.keras").write_text(str(path))
    (path / "metrics.json").write_text(json.dumps({"history": history} | metrics))
    return path


def invoke(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def trainer(monkeypatch):
    trainer = Trainer()
    monkeypatch.setattr(comparison.gc, "collect", lambda: None)
    monkeypatch.setattr(comparison, "train", trainer.train)
    monkeypatch.setattr(comparison, "load_model", trainer.load)
    return trainer


@pytest.fixture
def no_page(monkeypatch):
    monkeypatch.setattr(comparison, "render_report", lambda results: "")


@pytest.fixture
def data(tmp_path):
    for split in ("train", "valid", "test"):
        write_pairs(tmp_path / "data" / f"{split}.jsonl", [PAIRS[0]._replace(post=MARKUP), *PAIRS])
    return tmp_path / "data"


def test_presets_share_budget_vocabulary_and_seeds(trainer, no_page, data, tmp_path):
    (tmp_path / "small.yaml").write_text("extends: tgeacm\ntext: {vocabulary_size: 99}")
    systems = [tmp_path / "small.yaml", "eacm", "cold=eacm"]
    overrides = ["training.steps=7", "cold:training.use_init=false"]
    results = compare(systems, data, tmp_path / "out", overrides, seeds=[3, 4], warm_start=True)
    assert len(trainer.trained) == 6
    for seed in (3, 4):
        warm = trainer.trained["eacm", seed]
        assert warm["training.init"] == str(tmp_path / f"out/runs/small/seed-{seed}")
        assert (warm["training.steps"], warm["text.vocabulary_size"]) == (7, 99)
        assert "training.init" not in trainer.trained["cold", seed]
    assert "eacm was trained with text.vocabulary_size=99" in results["notes"][0]
    assert len(results["scores"]["own"]["all"]["metrics"]["bleu_1"]["eacm"]["runs"]) == 2


def test_scores_are_kept_until_what_they_depend_on_changes(trainer, no_page, data, tmp_path):
    run = make_run(tmp_path / "echo")

    def replies_generated(**arguments):
        trainer.models.clear()
        compare([run], data, tmp_path / "out", **{"decodings": ["greedy"]} | arguments)
        return sum(model.asked.total() for model in trainer.models)

    once = replies_generated()
    assert once == len(trainer.models[0].asked) and replies_generated() == 0
    assert replies_generated(decodings=["greedy", "search=greedy", "own"]) == once
    assert replies_generated(judge=FakeJudge()) and not replies_generated(judge=FakeJudge())
    assert replies_generated(limit=3)
    (run / "model.keras").write_text("trained further")
    assert replies_generated() == once


def test_another_budget_trains_anew_and_earlier_results_stay(trainer, no_page, data, tmp_path):
    out = tmp_path / "out"

    def folders(*overrides):
        results = compare(["eacm", "ecm"], data, out, overrides, warm_start=True, limit=2)
        return [Path(each["runs"][0]["path"]).name for each in results["systems"].values()]

    assert folders("training.steps=9") == ["seed-0", "seed-0"]
    first = {file.name: file.read_bytes() for file in out.glob("re*")}
    assert folders("training.steps=9") == ["seed-0", "seed-0"] and not (out / "earlier").exists()
    assert folders("training.steps=5") == ["seed-0-2", "seed-0-2"]
    assert folders("training.steps=9", "eacm:training.steps=5") == ["seed-0-2", "seed-0-3"]
    assert folders("training.minutes=9") == ["seed-0-3", "seed-0-4"]
    assert folders("training.steps=9") == ["seed-0", "seed-0"]
    assert {file.name: file.read_bytes() for file in (out / "earlier/1").iterdir()} == first
    assert len(first) == 4 and len(list((out / "earlier").iterdir())) == 4


def test_every_table_says_who_labelled_the_data(trainer, data, tmp_path):
    description = {"version": 1, "labelled_by": ["a model, bilstm"]}
    (data / "corpus.json").write_text(json.dumps(description))
    results = compare([make_run(tmp_path / "echo")], data, tmp_path / "out", decodings=["own"])
    files = [
        (tmp_path / "out" / name).read_text("utf-8") for name in ("report.html", "results.tex")
    ]
    assert all("Labelled by: a model, bilstm." in t for t in [*files, format_comparison(results)])


def test_a_retriever_is_compared_on_what_it_can_give(trainer, no_page, data, tmp_path):
    write_pairs(data / "test.jsonl", DIALOGUES)
    systems = [make_run(tmp_path / "echo"), make_run(tmp_path / "picker")]
    metrics = compare(systems, data, tmp_path / "out")["scores"]["own"]["all"]["metrics"]
    assert list(metrics["perplexity"]) == ["echo"]
    assert [cell["value"] for cell in metrics["recall_1_of_10"].values()] == [1, 1]
    assert set(trainer.models[0].ranked.values()) == {1}


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([[0.9], [0.1]], ["best", ""]),
        ([[0.9, 0.91], [0.1, 0.11], [0.95, 0.3]], ["best", "behind", ""]),
        ([[0.90001], [0.9], [0.5]], ["best", "best", ""]),
        ([[0.90001], [0.9]], ["", ""]),
    ],
)
def test_only_seeds_put_a_model_behind_and_equal_figures_tie(runs, expected):
    systems = {
        str(place): [{"value": value, "draws": [value] * 200} for value in values]
        for place, values in enumerate(runs)
    }
    name = "recall_1_of_10"
    cells = {system: summarize(estimates) for system, estimates in systems.items()}
    table = {"metrics": {name: cells}, "tests": {name: paired_tests(systems)}}
    assert [standing(table, name, system) for system in systems] == expected


def test_names_stay_text_in_csv_and_latex(trainer, no_page, data, tmp_path):
    name = r"@a_b & 5% \input{x}"
    systems = [make_run(tmp_path / "echo"), f"{name}={make_run(tmp_path / 'picker')}"]
    results = compare(systems, data, tmp_path / "out", decodings=["own"])
    with (tmp_path / "out/results.csv").open(encoding="utf-8-sig") as stream:
        rows = {(r["slice"], r["system"], r["metric"]): r for r in csv.DictReader(stream)}
    cell, row = results["scores"]["own"]["all"]["metrics"]["bleu_1"], rows["all", "echo", "bleu_1"]
    assert [float(row[key]) for key in ("low", "high")] == cell["echo"]["interval"]
    assert float(rows["all", f"'{name}", "bleu_1"]["value"]) == cell[name]["value"]
    latex = (tmp_path / "out/results.tex").read_text("utf-8")
    assert r"Metric & echo & @a\_b \& 5\% \textbackslash{}input\{x\} \\" in latex
    assert r"Perplexity $\downarrow$ & 7.4 {\scriptsize[7.4, 7.4]} & -- \\" in latex
    assert "test rows only" in latex


def test_results_of_format_1_still_make_a_report(trainer, no_page, data, tmp_path):
    systems = [make_run(tmp_path / "echo"), make_run(tmp_path / "b")]
    old = compare(systems, data, tmp_path / "out", decodings=["own"], limit=3) | {"version": 1}
    old["data"] = {k: v for k, v in old["data"].items() if not k.startswith(("judge", "simil"))}
    old["data"]["samples"] = [[s["post"], s["references"]] for s in old["data"]["samples"]]
    for table in old["scores"]["own"].values():
        for [test] in table["tests"].values():
            del test["significant"], test["p_over_seeds_holm"]
    for system in old["systems"].values():
        del system["runs"][0]["context_turns"]
    page = render_report(old)
    assert "Reference: 今天真开心" in page and "not tested" in page


@pytest.mark.skipif(not chromium_path(), reason="needs Chromium")
def test_row_labels_stay_in_view_on_a_phone(trainer, data, tmp_path):
    systems = [make_run(tmp_path / "echo"), make_run(tmp_path / "a-model-with-a-very-long-name")]
    compare(systems, data, tmp_path / "out", judge=FakeJudge(["other", "sad"]), decodings=["own"])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.goto((tmp_path / "out/report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        card = page.locator(".card").first
        assert card.evaluate("card => { card.scrollLeft = 9999; return card.scrollLeft }") > 0
        label, last = (card.locator(cell).last.bounding_box() for cell in ("th", "td"))
        assert 0 < label["x"] < label["x"] + label["width"] < last["x"] < 375
        assert not page.get_by_text("The balanced slice is").is_visible()
        page.get_by_text("Balanced slice", exact=True).click()
        assert page.get_by_text("The balanced slice is").is_visible()
        assert page.locator(".card + .notice:visible").first.inner_text().startswith("The judge")


def test_one_failure_loses_nothing_else_and_is_tried_again(trainer, data, tmp_path):
    arguments = ["tgeacm", "echo=eacm", "--data", data, "--out", tmp_path / "out"]
    trainer.broken = "tgeacm"
    failed = invoke(compare_command.compare, *arguments)
    results = json.loads((tmp_path / "out/results.json").read_bytes())
    assert failed.exit_code == 1 and "| echo" in failed.stdout
    assert list(results["systems"]) == ["echo"]
    assert "RuntimeError: out of memory" in (tmp_path / "out/report.html").read_text("utf-8")
    warm = compare(["tgeacm", "eacm"], data, tmp_path / "warm", warm_start=True)
    assert not warm["systems"] and "starts from tgeacm" in warm["failures"][1]["error"]
    trainer.broken = None
    assert invoke(compare_command.compare, *arguments).exit_code == 0


def test_a_run_on_other_data_is_refused_or_noted(trainer, no_page, data, tmp_path):
    systems = ["tgeacm", make_run(tmp_path / "old", corpus_fingerprint="elsewhere")]
    with pytest.raises(UserError, match="old was trained on other data"):
        compare(systems, data, tmp_path / "out")
    assert not trainer.trained
    results = compare(systems, data, tmp_path / "out", allow_other_data=True)
    assert any(re.match("old .* may have seen the test posts", n) for n in results["notes"])


@pytest.mark.parametrize(
    ("systems", "arguments", "message"),
    [
        (["eacm", "tgeamc"], {}, "Did you mean 'tgeacm'"),
        (["eacm", "eacm"], {}, "named twice"),
        (["eacm"], {"overrides": ["training.stepz=1"]}, "training.steps"),
        (["eacm"], {"overrides": ["ecam:training.steps=1"]}, "Did you mean 'eacm'"),
        (["eacm"], {"overrides": ["training.init=nowhere"]}, "nowhere does not exist"),
        (["eacm"], {"overrides": ["training.init=."], "warm_start": True}, "not both"),
        (["eacm"], {"decodings": ["gredy"]}, "Did you mean 'greedy'"),
        (["eacm"], {"decodings": ["top_p=7"]}, "top_p"),
        (["eacm"], {"judge": FakeJudge(["fear"])}, "judge knows none"),
    ],
)
def test_bad_input_is_refused_before_training(trainer, data, tmp_path, systems, arguments, message):
    with pytest.raises(UserError, match=message):
        compare(systems, data, tmp_path / "out", **arguments)
    assert not trainer.trained and not (tmp_path / "out").exists()


def test_a_folder_that_holds_something_else_is_left_alone(trainer, data):
    with pytest.raises(UserError, match="already holds"):
        compare(["eacm"], data, data)


def test_the_page_is_self_contained_and_all_text_stays_text(trainer, data, tmp_path):
    systems = [make_run(tmp_path / "echo"), f"{MARKUP}={make_run(tmp_path / 'b')}"]
    results = compare(systems, data, tmp_path / "out", judge=FakeJudge())
    table = results["scores"]["greedy"]["all"]
    assert [standing(table, "emotion_control_accuracy", n) for n in ("echo", MARKUP)] == [
        "best",
        "",
    ]
    results["data"]["emotions"][:2] = [MARKUP, "难过"]
    results["systems"]["echo"]["word_tables"] = {"beta": {MARKUP: {"valence": -0.25}}}
    page, parser, tags, texts = render_report(results), HTMLParser(), set(), []
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = lambda text: texts.append((parser.lasttag, text))
    parser.feed(page)
    assert "script" not in tags and not re.search(r'(src|href)="(?!#|data:)', page)
    assert {(tag, MARKUP) for tag in ("text", "td", "th", "summary")} <= set(texts)
    assert {("text", "难过"), ("td", "-0.250"), ("figcaption", "Training loss")} <= set(texts)


def test_two_real_models_from_training_to_the_report(
    toy_data, toy_run, toy_model, tmp_path, monkeypatch
):
    # The shared model has traced its graphs already, which a loaded copy would do again.
    for module in (comparison, loading):
        monkeypatch.setattr(module, "load_model", {toy_run: toy_model}.__getitem__)
    overrides = tiny("eacm", training__steps=4)
    out, donor = tmp_path / "out", f"donor={toy_run}"
    results = compare(
        [donor, "eacm"], toy_data, out, overrides, warm_start=True, decodings=["greedy"], limit=24
    )
    assert not results["failures"] and results["notes"][-1] == "The training budgets differ."
    assert results["notes"][0].startswith("donor has seen the posts of")
    assert results["systems"]["eacm"]["runs"][0]["started_from"] == "donor"
    page = (out / "report.html").read_text("utf-8")
    assert page.count("by PCA") == 2 and "recognition accuracy" in page
    arguments = [toy_run, "--data", toy_data, "--limit", 24, "--search", "greedy", "--json"]
    arguments.append("--include-seen")
    alone = json.loads(invoke(evaluate_command.evaluate, *arguments).stdout)
    for name in ("recall_1_of_10", "bits_per_character", "bleu_2", "emotion_selection_accuracy"):
        compared = results["scores"]["greedy"]["all"]["metrics"][name]["donor"]
        assert compared["value"] == pytest.approx(alone[name])
