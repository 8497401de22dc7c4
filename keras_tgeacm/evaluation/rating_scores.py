"""Scores the filled sheets of a blind rating."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.evaluation.protocols import Marks, Protocol, protocol_named
from keras_tgeacm.evaluation.rating import SHEETS_FOLDER, Key, matchup_name, read_key
from keras_tgeacm.evaluation.sheets import Ratings, read_sheet
from keras_tgeacm.evaluation.significance import bootstrap, summarize
from keras_tgeacm.evaluation.statistic import Items
from keras_tgeacm.evaluation.terminal import markdown_table
from keras_tgeacm.text.files import FilePath

RATER_KINDS = {"people": "Rated by people", "model": "Model-labelled"}

logger = logging.getLogger("keras_tgeacm")


def score_study(
    study: FilePath, sheets: Sequence[FilePath] = (), *, rated_by: str | None = None
) -> dict[str, Any]:
    """Scores `sheets`, files or folders; by default, those in the study's own folder.

    Args:
        rated_by: `people` or `model`, which the result repeats. No sheet can tell.
    """
    if rated_by not in (None, *RATER_KINDS):
        raise UserError(unknown_name("kind of rater", str(rated_by), RATER_KINDS))
    key = read_key(study)
    protocol = protocol_named(key.protocol)
    folder = Path(study) if Path(study).is_dir() else Path(study).parent
    raters = _read_raters(key, protocol, list(map(Path, sheets)) or [folder / SHEETS_FOLDER])

    def marks_of(items: Iterable[str]) -> Marks:
        table = np.array([[ratings[item] for ratings in raters.values()] for item in items])
        return dict(zip(protocol.aspects, np.moveaxis(table, -1, 0), strict=True))

    if protocol.paired:
        systems, leads = {}, _chosen_leads(key, list(raters.values()))
    else:
        scores = {name: protocol.derive(marks_of(items)) for name, items in key.systems.items()}
        systems = {name: _system_scores(each) for name, each in scores.items()}
        points = {name: sum(each[a] for a in protocol.aspects) for name, each in scores.items()}
        leads = {(a, b): np.subtract(points[a], points[b]) for a, b in combinations(points, 2)}
    return {
        "protocol": key.protocol,
        "rated_by": rated_by,
        "raters": list(raters),
        "posts": len(key.posts),
        "systems": systems,
        "fleiss_kappa": {
            aspect: fleiss_kappa((marks[..., None] == [*protocol.scale.values()]).sum(axis=1))
            for aspect, marks in marks_of(key.rows).items()
        },
        "preference": [
            {"first": first, "second": second} | _preference(lead)
            for (first, second), lead in leads.items()
        ],
    }


def fleiss_kappa(counts: ArrayLike) -> float | None:
    """Takes `[items, categories]` counts of raters. None for one rater or one category."""
    table = np.asarray(counts, float)
    raters = table[0].sum()
    by_chance = np.sum((table.sum(axis=0) / table.sum()) ** 2)
    if raters < 2 or by_chance == 1:
        return None
    observed = np.mean(np.sum(table * (table - 1), axis=1)) / (raters * (raters - 1))
    return float((observed - by_chance) / (1 - by_chance))


def format_study(results: Mapping[str, Any]) -> str:
    """Formats a study's results as Markdown tables."""
    systems = results["systems"]
    names = list(next(iter(systems.values()))["intervals"]) if systems else []
    scores = [["Mean score (95% interval)", *names]]
    pairs = [["Emotion-semantic scores", "1-1", "1-0", "0-1", "0-0"]]
    for name, system in systems.items():
        cells = [(system[key], *system["intervals"][key]) for key in names]
        scores.append([name, *("{:.3f} ({:.3f} to {:.3f})".format(*cell) for cell in cells)])
        if "score_pairs" in system:
            pairs.append([name, *(f"{share:.1%}" for share in system["score_pairs"].values())])
    preference = [["Preference", "wins", "ties", "losses", "where not tied", "p, sign test"]]
    for row in results["preference"]:
        shares = (row[key] for key in ("wins", "ties", "losses", "preferred"))
        texts = ["–" if share is None else f"{share:.1%}" for share in shares]
        p = "–" if row["p"] is None else f"{row['p']:.2g}"
        preference.append([f"{row['first']} over {row['second']}", *texts, p])
    kappas = ", ".join(
        f"{aspect} {'undefined' if kappa is None else format(kappa, '.3f')}"
        for aspect, kappa in results["fleiss_kappa"].items()
    )
    tables = [markdown_table(rows) for rows in (scores, pairs, preference) if len(rows) > 1]
    unstated = "Not stated whether people or a model rated (see --rated-by)"
    kind = RATER_KINDS.get(results["rated_by"], unstated)
    title = f"{kind}: {results['posts']:,} posts, on the sheets {', '.join(results['raters'])}"
    return "\n\n".join([title, *tables, f"Fleiss' kappa: {kappas}"])


def _read_raters(key: Key, protocol: Protocol, sources: list[Path]) -> dict[str, Ratings]:
    """Reads each rater's scores. CSV and xlsx files of one name are one rater."""
    copies: dict[Path, list[Path]] = {}
    for source in sources:
        for file in sorted(filter(_is_sheet, source.iterdir())) if source.is_dir() else [source]:
            copies.setdefault(file.resolve().with_suffix(""), []).append(file)
    raters = {}
    for stem, files in copies.items():
        filled = [ratings for file in files if (ratings := read_sheet(file, protocol, key.rows))]
        if any(ratings != filled[0] for ratings in filled):
            names = " and ".join(map(str, files))
            raise UserError(f"{names} hold different scores. Keep one, or rename one.")
        if filled:
            raters[str(stem) if stem.name in raters else stem.name] = filled[0]
        else:
            logger.warning("%s has no scores yet, and is left out.", files[0].with_suffix(""))
    if not raters:
        raise UserError(f"no filled sheet was found in {', '.join(map(str, sources))}.")
    return raters


def _is_sheet(file: Path) -> bool:
    is_lock = file.name.startswith(("~$", "."))
    return file.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls") and not is_lock


def _system_scores(scores: Marks) -> dict[str, Any]:
    """Returns each score's mean, with its bootstrap interval over conversations."""
    count = len(next(iter(scores.values())))
    items = Items(range(count), count)
    estimates = bootstrap({name: items.ratio(each.mean(axis=1)) for name, each in scores.items()})
    summary = {name: estimate["value"] for name, estimate in estimates.items()}
    summary["intervals"] = {name: summarize([each])["interval"] for name, each in estimates.items()}
    if "quality" in scores:  # The article's Table 5.
        emotion, semantic = scores["emotion"], scores["semantic"]
        summary["score_pairs"] = {
            f"{first}-{second}": float(np.mean((emotion == first) & (semantic == second)))
            for first in (1, 0)
            for second in (1, 0)
        }
    return summary


def _chosen_leads(key: Key, raters: Sequence[Ratings]) -> dict[tuple[str, str], np.ndarray]:
    """Returns, for every two systems, 1 where a rater chose the first and -1 for the second."""

    def lead(first: str, second: str) -> list[int]:
        if first == second:
            return [0] * len(raters)
        row = matchup_name(first, second)
        side = 1 if key.matchups[row][0] == first else -1
        return [side * ratings[row][0] for ratings in raters]

    return {
        (first, second): np.array(
            list(map(lead, key.systems[first], key.systems[second], strict=True))
        )
        for first, second in combinations(key.systems, 2)
    }


def _preference(lead: np.ndarray) -> dict[str, Any]:
    """Summarises `[conversations, raters]` leads of one system over another."""
    wins, ties, losses = (float(np.mean(np.sign(lead) == sign)) for sign in (1, 0, -1))
    # Raters of one conversation are not independent, so each conversation votes once.
    votes = np.sign(lead).sum(axis=1)
    won, decided = int(np.sum(votes > 0)), int(np.sum(votes != 0))
    return {
        "wins": wins,
        "ties": ties,
        "losses": losses,
        "preferred": wins / (wins + losses) if wins + losses else None,
        "p": float(stats.binomtest(won, decided).pvalue) if decided else None,
    }
