import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from keras_tgeacm import UserError
from keras_tgeacm.atomic import atomic_path, require_unused, write_text

KILLED_WRITER = """
import os, sys
from keras_tgeacm.atomic import atomic_path
with atomic_path(sys.argv[1]) as partial:
    partial.write_text("half")
    os.kill(os.getpid(), 9)
"""


def write_folder(target):
    require_unused(target)
    with atomic_path(target) as folder:
        folder.mkdir()
        (folder / "a").write_text("1")
        (folder / "b").write_text("2")


def names(folder):
    return sorted(entry.name for entry in Path(folder).iterdir())


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_to_a_folder_is_followed(tmp_path, exists):
    if exists:
        (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    write_folder(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and names(tmp_path / "real") == ["a", "b"]


def test_an_empty_folder_stays_the_same_folder_as_a_mount_point_must(tmp_path, monkeypatch):
    (tmp_path / "lost+found").mkdir()
    tmp_path.chmod(0o700)
    before = tmp_path.stat()
    monkeypatch.chdir(tmp_path)
    write_folder(".")
    assert names(".") == ["a", "b", "lost+found"]
    assert (tmp_path.stat().st_ino, tmp_path.stat().st_mode) == (before.st_ino, before.st_mode)


def test_a_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "blob", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_path(link) as partial:
        assert partial.suffix == ".json" and stat.S_IMODE(partial.parent.stat().st_mode) == 0o700
        partial.write_text("new")
    assert link.is_symlink() and real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_a_mounted_file_is_overwritten(tmp_path, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "busy")

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(Path, "replace", busy)
    write_text(tmp_path / "file", "new")
    assert (tmp_path / "file").read_text() == "new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(tmp_path / "pipe", "new")
        assert reader.read() == "new"


def test_a_failed_write_changes_nothing(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyError), atomic_path(tmp_path / "file") as partial:
        partial.write_text("half")
        raise KeyError
    assert names(tmp_path) == ["file"] and (tmp_path / "file").read_text() == "old"


@pytest.mark.parametrize("name", ["file/out", "loop", "x" * 300])
def test_an_unwritable_target_is_refused_before_the_work(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(UserError, match="cannot be written"):
        require_unused(tmp_path / name)


def test_work_that_arrived_meanwhile_is_kept(tmp_path):
    with pytest.raises(UserError, match="meanwhile"), atomic_path(tmp_path) as folder:
        with pytest.raises(UserError, match="already holds"):
            require_unused(tmp_path)
        folder.mkdir()
        (folder / "a").write_text("ours")
        (tmp_path / "a").write_text("theirs")
    assert (tmp_path / "a").read_text() == "theirs"


def test_the_next_write_removes_what_a_kill_left(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path], check=False)
    assert names(tmp_path)
    write_folder(tmp_path)
    assert names(tmp_path) == ["a", "b"]


def test_a_live_writers_files_and_a_users_own_stay(tmp_path):
    (tmp_path / ".partial-notes").touch()
    (tmp_path / ".partial-0123abcd-second").touch()
    with atomic_path(tmp_path / "first") as partial:
        partial.write_text("1")
        write_text(tmp_path / "second", "2")
    assert names(tmp_path) == [".partial-notes", "first", "second"]
