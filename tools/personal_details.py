"""Measures how many personal details cleaning keeps out, and how many harmless texts it spoils.

Usage: python -m tools.personal_details

A detail counts as caught if no four characters of it in a row are left. A false alarm is a
harmless sentence that is dropped or changed. Do not tune on the sentences: write new ones.
"""

import collections
import re
from pathlib import Path

from keras_tgeacm.text.cleaning import screen

SENTENCES = Path(__file__).with_suffix(".tsv")


def is_handled(marked: str) -> bool:
    """Whether the sentence's details are gone or, if it has none, whether it is unchanged."""
    details, text = re.findall("«(.+?)»", marked), re.sub("[«»]", "", marked)
    cleaned, _ = screen(text)
    if not details:
        return cleaned == text
    return not any(each[i : i + 4] in cleaned for each in details for i in range(len(each) - 3))


def main() -> None:
    results = collections.defaultdict(list)
    for line in SENTENCES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, sentence = line.split("\t")
            results[kind].append(is_handled(sentence))
            if not results[kind][-1]:
                print("false alarm:" if kind == "none" else "missed:", sentence)
    harmless = results.pop("none")
    results["all"] = [caught for each in results.values() for caught in each]
    for kind, caught in results.items():
        print(f"{kind}: caught {sum(caught)} of {len(caught)}")
    print(f"false alarms: {harmless.count(False)} of {len(harmless)}")


if __name__ == "__main__":
    main()
