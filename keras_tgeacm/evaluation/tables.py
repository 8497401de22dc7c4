"""A comparison's scores as tables: Markdown for the terminal, CSV and LaTeX."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

from keras_tgeacm.evaluation.catalogue import HEADLINE, HIGHER, METRICS, metric_named
from keras_tgeacm.evaluation.sheets import never_a_formula
from keras_tgeacm.evaluation.significance import SIGNIFICANCE
from keras_tgeacm.evaluation.terminal import markdown_table

type Results = Mapping[str, Any]

_CSV_HEADER = "decoding slice system metric value low high deviation seeds standing"
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def standing(table: Mapping[str, Any], name: str, system: str) -> str:
    """Returns `best`; `behind`, if the test over seeds tells it from every best one; or ''.

    Figures that print alike tie. If all of them tie, none is the best.
    """
    metric = metric_named(name)
    merits = {
        key: metric.better * round(cell["value"], metric.digits)
        for key, cell in table["metrics"][name].items()
    }
    best = {key for key, merit in merits.items() if merit == max(merits.values())}
    if system in best:
        return "best" if len(best) < len(merits) else ""
    told_apart = [
        {t["first"], t["second"]} for t in table["tests"].get(name, []) if t["significant"]
    ]
    return "behind" if all({system, each} in told_apart for each in best) else ""


def significance_note(results: Results) -> str:
    """Says what the tests can show, given the number of seeds."""
    single = [name for name, system in results["systems"].items() if len(system["runs"]) < 2]
    if len(results["systems"]) - len(single) < 2:
        return (
            "Intervals cover the choice of test rows only, not the luck of training. No difference "
            "is called significant, because that takes two models with two or more seeds each."
        )
    return (
        f"† Significantly behind the best, by Welch's t-test over seeds at {SIGNIFICANCE} with "
        "Holm's correction." + (f" Not tested, with one seed: {', '.join(single)}." * bool(single))
    )


def format_comparison(results: Results) -> str:
    """Formats the headline metrics on all pairs, as a Markdown table for each decoding."""
    tables = []
    for decoding, parts in results["scores"].items():
        table = parts["all"]
        shown = [name for name in HEADLINE if name in table["metrics"]]
        rows = [[f"Decoding: {decoding}", *(metric_named(name).label for name in shown)]]
        for system in results["systems"]:
            rows.append([system, *(_plain_cell(table, name, system) for name in shown)])
        tables.append(markdown_table(rows))
    return "\n\n".join([*tables, "\n".join(_notes(results))])


def csv_table(results: Results) -> str:
    """Returns every score, unrounded, with a row for each decoding, slice, system and metric."""
    stream = io.StringIO()
    stream.write("\ufeff")  # Excel reads UTF-8 only after a byte-order mark.
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(_CSV_HEADER.split())
    for decoding, part, table in _score_tables(results):
        for name, cells in table["metrics"].items():
            for system, cell in cells.items():
                labels = map(never_a_formula, [decoding, part, system, name])
                figures = [cell["value"], *(cell["interval"] or [None, None]), cell["deviation"]]
                writer.writerow(
                    [*labels, *figures, len(cell["runs"]), standing(table, name, system)]
                )
    return stream.getvalue()


def latex_tables(results: Results) -> str:
    """Returns a table for each decoding and slice, with a row for each metric."""
    tables = [_latex_table(results, *each) for each in _score_tables(results) if results["systems"]]
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *tables]) + "\n"


def _score_tables(results: Results) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    for decoding, parts in results["scores"].items():
        for part, table in parts.items():
            yield decoding, part, table


def _notes(results: Results) -> list[str]:
    data = results["data"]
    return list(filter(None, [significance_note(results), data["labelling"], data["judge_note"]]))


def _plain_cell(table: Mapping[str, Any], name: str, system: str) -> str:
    cell = table["metrics"][name].get(system)
    is_behind = cell and standing(table, name, system) == "behind"
    return metric_named(name).format(cell and cell["value"]) + ("†" if is_behind else "")


def _latex_table(results: Results, decoding: str, part: str, table: Mapping[str, Any]) -> str:
    data, systems = results["data"], list(results["systems"])
    rows = [["Metric", *map(_latex, systems)]]
    for name, metric in METRICS.items():
        if metric.better and name in table["metrics"]:
            arrow = r"$\uparrow$" if metric.better == HIGHER else r"$\downarrow$"
            cells = (_latex_cell(table, name, system) for system in systems)
            rows.append([f"{_latex(metric.label)} {arrow}", *cells])
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    pairs = f"{data['slices'][part]['pairs']:,} {data['split']} pairs of {data['name']}"
    balance = ", equally many of each emotion" if part == "balanced" else ""
    caption = [
        _latex(f"Scores on {pairs}{balance}. Decoding: {decoding}. The best are bold."),
        r"Several seeds give a mean $\pm$ standard deviation, and one seed a [95\% interval].",
        *(_latex(note).replace("†", r"$\dagger$") for note in _notes(results) + results["notes"]),
    ]
    return "\n".join(
        [
            r"\begin{table*}\centering\small",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * len(systems)}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            rf"\caption{{{' '.join(caption)}}}",
            r"\end{table*}",
        ]
    )


def _latex_cell(table: Mapping[str, Any], name: str, system: str) -> str:
    cell, show = table["metrics"][name].get(system), metric_named(name).format
    if cell is None:
        return "--"
    value = show(cell["value"])
    marked = {"best": rf"\textbf{{{value}}}", "behind": rf"{value}$^\dagger$"}
    text = marked.get(standing(table, name, system), value)
    if cell["deviation"] is not None:
        return rf"{text} {{\scriptsize$\pm${show(cell['deviation'])}}}"
    if cell["interval"]:
        return rf"{text} {{\scriptsize[{', '.join(map(show, cell['interval']))}]}}"
    return text


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_ESCAPES)
