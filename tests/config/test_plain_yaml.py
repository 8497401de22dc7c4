import pytest

from keras_tgeacm import UserError
from keras_tgeacm.config.presets import read_preset, users_own


def bomb(level):
    """Nine anchors, each of which repeats the one before it nine times."""
    anchors = [f"a{n}: &a{n} " + level.format(", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 10)]
    return "{" + ", ".join(["a0: &a0 {x: 1}", *anchors]) + "}"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        pytest.param("[" * 5000 + "]" * 5000, "too deeply", id="very deep"),
        pytest.param("{a: " * 50 + "1" + "}" * 50, "too deeply", id="deep"),
        pytest.param("&a [*a]", "too deeply", id="circle"),
        pytest.param(bomb("[{}]"), "aliases", id="alias bomb"),
        pytest.param(bomb("{{<<: [{}]}}"), "aliases", id="merge bomb"),
        ("!!binary aGk=", "binary"),
        ("!!int ten", "cannot be read"),
        ("!!bool maybe", "cannot be read"),
        ("{[a]: 1}", "line 1"),
    ],
)
def test_odd_yaml_gives_one_short_message(tmp_path, value, message):
    file = tmp_path / "own.yaml"
    file.write_text(f"seed: {value}")
    for arguments in ([file], ["tgeacm", [f"seed={value}"]]):
        with pytest.raises(UserError, match=message) as caught:
            read_preset(*arguments)
        assert len(str(caught.value)) < 300


def test_a_deeply_dotted_name_is_refused():
    with pytest.raises(UserError, match="too deeply"):
        read_preset("tgeacm", ["a." * 5000 + "a=1"])


def test_dates_and_keys_are_text_and_aliases_work(tmp_path):
    file = tmp_path / "own.yaml"
    file.write_text("a: &a {day: 2024-13-45, 1: 2}\nb: {<<: *a, 1: 3}")
    assert read_preset(file, ["c=2024-01-02"]) == {
        "a": {"day": "2024-13-45", "1": 2},
        "b": {"day": "2024-13-45", "1": 3},
        "c": "2024-01-02",
    }


def test_the_users_own_values_are_told_from_the_presets(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: paper/ecm\ntraining: {steps: 5, seed: 1}")
    (tmp_path / "own.yaml").write_text("extends: base.yaml\ntraining: {steps: 6}")
    assert users_own("tgeacm") == (["tgeacm"], {})
    assert users_own(tmp_path / "own.yaml", ["text.subwords=true"]) == (
        ["paper/ecm"],
        {"training.steps": 6, "training.seed": 1, "text.subwords": True},
    )
