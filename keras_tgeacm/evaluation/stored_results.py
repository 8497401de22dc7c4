"""The format of results.json, and writing a comparison's files without losing earlier ones."""

import itertools
import shutil
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

from keras_tgeacm.atomic import atomic_path, write_text
from keras_tgeacm.evaluation.significance import mark_significance
from keras_tgeacm.formats import Format, Record

EARLIER_FOLDER = "earlier"


def _add_context_and_verdicts(results: Record) -> Record:
    results = deepcopy(results)
    data = results["data"]
    data["samples"] = [
        {"post": post, "context": [], "references": references}
        for post, references in data["samples"]
    ]
    unmeasured = ("judge_accuracy", "judge_chance_accuracy", "judge_note", "similarity_encoder")
    data |= dict.fromkeys(unmeasured)
    for parts in results["scores"].values():
        for table in parts.values():
            for tests in table["tests"].values():
                mark_significance(tests)
    for system in results["systems"].values():
        for run in system["runs"]:
            run["context_turns"] = 0
    results["notes"].append("An earlier release timed these models on unequal batches.")
    return results | {"version": 2}


RESULTS_FORMAT = Format(_add_context_and_verdicts)


def write_keeping_earlier(folder: Path, files: Mapping[str, str]) -> Path | None:
    """Writes texts by file name. Returns the folder to which it first copied differing ones."""
    existing = [folder / name for name in files if (folder / name).is_file()]
    kept = None
    if any(_text(file) != files[file.name] for file in existing):
        numbered = (folder / EARLIER_FOLDER / str(number) for number in itertools.count(1))
        kept = next(path for path in numbered if not path.exists())
        with atomic_path(kept) as partial:
            partial.mkdir(exist_ok=True)
            for file in existing:
                shutil.copy2(file, partial)
    for name, text in files.items():
        write_text(folder / name, text)
    return kept


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
