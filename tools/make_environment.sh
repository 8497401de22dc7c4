#!/bin/sh
# Usage: make_environment.sh FOLDER [PYTHON]
# Makes FOLDER a virtual environment of the Python in .python-version, unless it is one already.
set -eu
folder=$1
version=$(cat "$(dirname "$0")/../.python-version")

is_right() {
  "$1" -c "import sys; sys.exit('%d.%d' % sys.version_info[:2] != '$version')" 2>/dev/null
}

fail() {
  echo "error: $1" >&2
  exit 1
}

python_from_uv() {
  if ! command -v uv; then
    python3 -m venv "$scratch" && "$scratch/bin/pip" install uv || return
    PATH=$scratch/bin:$PATH
  fi >/dev/null
  uv python find --system "$version" || { uv python install --no-bin "$version" && uv python find --system "$version"; }
}

is_right "$folder/bin/python" && "$folder/bin/python" -c "import pip" 2>/dev/null && exit
if [ -n "$(ls -A "$folder" 2>/dev/null)" ] && [ ! -f "$folder/pyvenv.cfg" ]; then
  fail "$folder is not a virtual environment. Move it away, or choose another with VENV=."
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for python in "${2:-}" "python$version" python3; do
  is_right "$python" && break
done
is_right "$python" || python=$(python_from_uv 2>/dev/null) ||
  fail "install Python $version, so that python$version is on the PATH. uv could not get it."
"$python" -m venv --clear "$folder"
