import csv
import json
import re

import openpyxl
import pytest
from typer.testing import CliRunner

from keras_tgeacm.cli.rate import app
from keras_tgeacm.errors import UserError
from keras_tgeacm.evaluation.rating import write_study
from keras_tgeacm.evaluation.rating_scores import fleiss_kappa, format_study, score_study
from tests.evaluation.fakes import DIALOGUES, PAIRS, FakeModel, write_pairs

# The semantic and emotion score that each rater gives to a reply, by its last character.
VERDICTS = {"好": [(1, 1), (1, 1)], "差": [(0, 1), (0, 0)]}


def saying(text):
    return FakeModel(write=lambda post, name: text)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def filled(study, rater):
    header, *rows = rows_of(study / "sheets" / f"rater-{rater}.csv")
    return [header, *([*row[:3], *VERDICTS[row[2][-1]][rater - 1]] for row in rows)]


def save(path, rows, encoding="utf-8", delimiter=","):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        return book.save(path)
    with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
        return csv.writer(stream, delimiter=delimiter).writerows(rows)


@pytest.fixture
def study(tmp_path):
    """Two raters, of whom the second has filled in the sheet."""
    systems = {"alpha": saying("很好"), "beta": saying("很差"), "twin": saying("很好")}
    write_study(systems, PAIRS, tmp_path / "study", raters=2)
    save(tmp_path / "study/sheets/rater-2.xlsx", filled(tmp_path / "study", 2))
    return tmp_path / "study"


def test_kappa_of_the_worked_example_in_wikipedias_article():
    table = "0 0 0 0 14, 0 2 6 4 2, 0 0 3 5 6, 0 3 9 2 0, 2 2 8 1 1, 7 7 0 0 0, 3 2 6 3 0, "
    table += "2 5 3 2 2, 6 5 2 1 0, 0 2 2 3 7"
    counts = [list(map(int, row.split())) for row in table.split(",")]
    assert fleiss_kappa(counts) == pytest.approx(0.210, abs=5e-4)
    assert fleiss_kappa([[3, 0], [3, 0]]) is fleiss_kappa([[1, 0], [0, 1]]) is None


def test_sheets_are_blind_shuffled_and_hold_each_reply_once(study):
    first, second = (rows_of(study / f"sheets/rater-{rater}.csv")[1:] for rater in (1, 2))
    assert first != second and sorted(first) == sorted(second) and len(first) == 10
    assert {row[2] for row in (first + second)[::2]} == {"很好", "很差"}
    assert "alpha" not in str(first) and "alpha" in (study / "key.json").read_text("utf-8")
    sheet = openpyxl.load_workbook(study / "sheets/rater-1.xlsx").active
    assert [list(row[:3]) for row in sheet.values][1:] == [row[:3] for row in first]


@pytest.mark.parametrize("reply", ["=1+1", "+1", "-_-", "@你", " =1\n+\x07 1"])
def test_a_reply_like_a_formula_stays_text(tmp_path, reply):
    write_study({"a": saying(reply)}, PAIRS, tmp_path, raters=1)
    cell = openpyxl.load_workbook(tmp_path / "sheets/rater-1.xlsx").active["C2"]
    assert cell.data_type == "s" and cell.value[:2] == reply.strip()[:2]
    assert rows_of(tmp_path / "sheets/rater-1.csv")[1][2] == "'" + cell.value


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8", ","), ("gbk", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_scores_of_a_sheet_saved_again(study, encoding, delimiter):
    header, *rows = filled(study, 1)
    rows = [[*row[:3], f" {row[3]}.0", row[4], "a note"] for row in sorted(rows)]
    header = [name.title() for name in [*header, "notes"]]
    save(study / "sheets/rater-1.csv", [["Mine"], [], header, *rows, []], encoding, delimiter)
    results = score_study(study)
    beta = results["systems"]["beta"]
    assert (beta["semantic"], beta["emotion"], beta["quality"]) == (0, 0.5, 0)
    assert beta["score_pairs"] == {"1-1": 0, "1-0": 0.5, "0-1": 0, "0-0": 0.5}
    assert results["systems"]["alpha"]["quality"] == results["systems"]["twin"]["quality"] == 1
    assert results["fleiss_kappa"] == pytest.approx({"semantic": 1, "emotion": -1 / 3})
    assert [row["preferred"] for row in results["preference"]] == [1, None, 0]
    assert "alpha over beta" in format_study(results)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        (3, "", "line 4: the semantic score of row R.* is missing"),
        (4, "2", "line 4: the emotion score .* must be 0 or 1, not '2'"),
        (4, "0.5", "line 4: .* not '0.5'"),
        (0, "R1", "line 4: the key has no item 'R1'"),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_bad_cell_names_its_row(study, suffix, column, value, message):
    rows = filled(study, 1)
    rows[3][column] = value
    save(study / f"sheets/rater-1{suffix}", rows)
    with pytest.raises(UserError, match=f"rater-1{suffix}, {message}"):
        score_study(study)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("rater-1.csv", lambda rows: rows[:-1], "lacks 1 of its rows"),
        ("rater-1.csv", lambda rows: [*rows, rows[1]], "line 12: item .* occurs twice"),
        ("rater-2.csv", lambda rows: rows, "hold different scores"),
    ],
)
def test_a_bad_sheet_is_refused(study, name, change, message):
    save(study / "sheets" / name, change(filled(study, 1)))
    with pytest.raises(UserError, match=message):
        score_study(study)


def test_a_blank_sheet_is_left_out_and_said_to_be(study, caplog):
    results = score_study(study / "key.json")
    assert results["raters"] == ["rater-2"] and results["fleiss_kappa"]["semantic"] is None
    assert "rater-1 has no scores" in caplog.text
    with pytest.raises(UserError, match="no filled sheet"):
        score_study(study, [study / "sheets/rater-1.csv"])


def answer(study, judge):
    """Rates as a model would, from the text sheet alone. `judge` gets an item's replies."""
    sheet = (study / "sheets/rater-1.txt").read_text("utf-8")
    items = {}
    for item, reply in re.findall(r"^  (R\w+)(?: [AB])?: (.*)", sheet, re.M):
        items.setdefault(item, []).append(reply)
    lines = [f"{item},{judge(*replies)}" for item, replies in items.items()]
    header = re.search("^item,.*", sheet, re.M)[0]
    (study / "sheets/rater-1.csv").write_text("\n".join(["```csv", header, *lines, "```"]))


def test_sensible_and_specific_with_the_real_reply_mixed_in(tmp_path):
    systems = {"dull": saying("yes"), "odd": saying("purple")}
    write_study(systems, DIALOGUES, tmp_path, protocol="sensible", raters=1)
    answer(tmp_path, lambda reply: {"yes": "1,0", "purple": "0,1"}.get(reply, "1,1"))
    results = score_study(tmp_path, rated_by="model")
    scores = {n: (s["sensible"], s["specific"], s["ssa"]) for n, s in results["systems"].items()}
    assert scores == {"dull": (1, 0, 0.5), "odd": (0, 0, 0), "reference": (1, 1, 1)}
    assert results["rated_by"] == "model" and format_study(results).startswith("Model-labelled")
    assert format_study(score_study(tmp_path)).startswith("Not stated")


@pytest.mark.parametrize("protocol", ["paper", "sensible", "likert", "ab"])
def test_models_read_the_context_and_raters_see_its_last_turns(tmp_path, protocol):
    systems = {"echo": FakeModel(context_turns=2), "dull": saying("yes")}
    write_study(systems, DIALOGUES[:1], tmp_path, protocol=protocol, raters=1, turns=1)
    header, *rows = rows_of(tmp_path / "sheets/rater-1.csv")
    assert header[1:3] == ["context", "post"] and rows[0][1:3] == ["on w0", "why 0?"]
    assert any("hi 0 on w0 why 0?" in row for row in rows)
    prompt = (tmp_path / "sheets/rater-1.txt").read_text("utf-8")
    assert "\n\ncontext: on w0\npost: why 0?\n" in prompt and "echo" not in prompt


def test_likert_scores_are_means_from_1_to_5(tmp_path):
    write_study({"dull": saying("yes")}, DIALOGUES, tmp_path, protocol="likert", raters=1)
    answer(tmp_path, lambda reply: "1,2,5" if reply == "yes" else "4,5,5")
    dull = score_study(tmp_path)["systems"]["dull"]
    assert (dull["empathy"], dull["relevance"], dull["fluency"]) == (1, 2, 5)
    answer(tmp_path, lambda reply: "0,1,1")
    with pytest.raises(UserError, match="empathy score .* must be 1, 2, 3, 4 or 5, not '0'"):
        score_study(tmp_path)


def test_a_choice_counts_for_the_system_whichever_side_it_was_shown_on(tmp_path):
    systems = {"good": saying("good"), "bad": saying("bad"), "twin": saying("good")}
    write_study(systems, DIALOGUES, tmp_path, protocol="ab", raters=1)
    rows = rows_of(tmp_path / "sheets/rater-1.csv")[1:]
    assert len(rows) == 10 and {row[3] for row in rows} == {"good", "bad"}
    answer(tmp_path, lambda first, second: "a" if first == "good" else "B")
    results = score_study(tmp_path, rated_by="people")
    outcomes = [(r["wins"], r["ties"], r["losses"], r["p"]) for r in results["preference"]]
    assert outcomes == [(1, 0, 0, 2 / 2**10), (0, 1, 0, None), (0, 0, 1, 2 / 2**10)]
    assert format_study(results).startswith("Rated by people")


@pytest.mark.parametrize(
    ("name", "protocol", "message"),
    [
        ("a", "ab", "two systems whose replies differ"),
        ("reference", "sensible", "names the real replies"),
        ("a", "lickert", "Did you mean 'likert'"),
    ],
)
def test_a_study_that_cannot_be_rated_is_refused(tmp_path, name, protocol, message):
    with pytest.raises(UserError, match=message):
        write_study({name: saying("好")}, PAIRS, tmp_path / "study", protocol=protocol)
    assert not (tmp_path / "study").exists()


def test_a_study_of_format_1_is_still_scored(study):
    expected, key = score_study(study), json.loads((study / "key.json").read_bytes())
    old = {name: key[name] for name in ("posts", "systems", "replies")}
    (study / "key.json").write_text(json.dumps(old | {"version": 1}))
    assert score_study(study) == expected
    (study / "key.json").write_text(json.dumps(key | {"version": 99}))
    with pytest.raises(UserError, match="Upgrade"):
        score_study(study)


def test_a_study_is_never_overwritten(study):
    with pytest.raises(UserError, match="already holds"):
        write_study({"a": saying("好")}, PAIRS, study)


def test_the_commands_rate_files_of_replies(tmp_path):
    good, bad, study = tmp_path / "good.txt", tmp_path / "bad.txt", tmp_path / "study"
    good.write_text("好\n" * 6, "utf-8")
    bad.write_text("差\n" * 5, "utf-8")
    options = ["--data", write_pairs(tmp_path / "test.jsonl"), "--out", study, "--posts", 3]
    written = CliRunner().invoke(app, list(map(str, ["write", good, f"poor={bad}", *options])))
    assert "6 replies to 3 posts" in written.stdout
    save(study / "sheets/rater-1.csv", filled(study, 1))
    results = json.loads(CliRunner().invoke(app, ["score", str(study), "--json"]).stdout)
    assert {name: each["quality"] for name, each in results["systems"].items()} == {
        "good": 1,
        "poor": 0,
    }
