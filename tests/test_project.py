"""The package keeps the shape that the manual describes."""

import re
from pathlib import Path

from keras_tgeacm.config.settings import Settings
from keras_tgeacm.models.registry import model_class, model_names

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_setting_is_in_the_manual():
    sections = [
        field.annotation for name, field in Settings.model_fields.items() if name != "model"
    ]
    sections += [model_class(name).settings_class for name in model_names()]
    manual = "".join(
        page(f"{name}.md") for name in ("settings", "decoding", "safety", "retrieval", "lm")
    )
    named = set(re.findall(r"`(?:model\.)?(\w+)`", manual))
    assert [
        name for section in sections for name in section.model_fields if name not in named
    ] == []


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for file in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        text = file.read_text(encoding="utf-8")
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = file.parent / path if path else file
            assert target.exists(), (file.name, path)
            assert not anchor or anchor in anchors(target), (file.name, path, anchor)


def test_a_folder_imports_only_those_above_it():
    folders = re.findall(r"^\| `(\w+)/`", page("architecture.md"), re.MULTILINE)
    assert len(folders) == 14
    for place, folder in enumerate(folders):
        for file in (ROOT / "keras_tgeacm" / folder).rglob("*.py"):
            imported = re.findall(r"from keras_tgeacm\.(\w+)", file.read_text(encoding="utf-8"))
            assert not {*folders[place + 1 :], "baselines"} & set(imported), file
