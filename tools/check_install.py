"""Installs the project outside the checkout with no constraints, as a user would, and tries it.

Usage: python -m tools.check_install

The wheel runs the demo. Without the extras it gets the latest Keras, which KerasHub holds back in
the checkout's own environment, so the contract tests run on it too. The git URL gives the last
commit, without uncommitted changes, and must install the same files.
"""

import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def pip(python: Path | str, *arguments: Path | str) -> None:
    subprocess.run([sys.executable, "-m", "pip", "-q", "--python", python, *arguments], check=True)


def run_demo(python: Path, folder: Path) -> float:
    """Returns the seconds that the demo takes."""
    start = time.monotonic()
    demo = [str(python.with_name("tgeacm")), "demo"]
    output = subprocess.run(demo, cwd=folder, check=True, stdout=subprocess.PIPE).stdout.decode()
    if "show nothing about real data" not in output or not any(folder.glob("*/export/1/*.pb")):
        sys.exit(f"The demo did not finish its job:\n{output}")
    return time.monotonic() - start


def installed_files(folder: Path) -> dict[Path, bytes]:
    [package] = folder.glob("venv/lib/python*/site-packages/keras_tgeacm")
    files = (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(package): file.read_bytes() for file in files}


def run_contract_tests(python: Path, folder: Path) -> None:
    """Runs them from a copy, where the checkout's own package is out of sight."""
    pip(python, "install", "--no-compile", "hypothesis", "pytest", "pytest-xdist")
    for name in ("tests", "tools", "pyproject.toml"):
        (CHECKOUT / name).copy_into(folder)
    subprocess.run([python, "-c", "import keras; print('Keras', keras.__version__)"], check=True)
    tests = "tests/models/test_contract.py tests/test_internals.py"
    pytest = f"-m pytest -q --numprocesses 2 --dist loadgroup {tests}"
    # Exports and replicas are slow to test and meet Keras in shared code, so one stands for all.
    chosen = ["-k", "tgeacm or not (c_runtime or replicas)"]
    subprocess.run([python, *pytest.split(), *chosen], cwd=folder, check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        venv.create(folder / "venv")
        python = folder / "venv/bin/python"
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        pip(python, "install", "--no-compile", *folder.glob("*.whl"))
        print(f"wheel: the demo ran in {run_demo(python, folder):.0f} s", flush=True)
        from_wheel = installed_files(folder)
        pip(python, "install", "--no-deps", "--force-reinstall", f"git+{CHECKOUT.as_uri()}")
        if (from_git := installed_files(folder)) != from_wheel:
            differing = {str(name) for name, _ in from_git.items() ^ from_wheel.items()}
            sys.exit(f"The git URL and the wheel differ in {', '.join(sorted(differing))}")
        run_contract_tests(python, folder)


if __name__ == "__main__":
    main()
