#!/usr/bin/env bash
# Checks the format of all code and lints it. Everything must have been built, as by ./run test.
# usage: lint.sh [--each-alone]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/install_packages.sh
source scripts/install_packages.sh
install_packages clang-format clang-tidy git mypy pycodestyle pyflakes3 python3-numpy python3-pil shellcheck

files() {
    git ls-files -z --cached --others --exclude-standard "$@"
}

scripts/layers.py
files '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' run .ci/run | xargs -0 shellcheck --external-sources
files '*.py' | xargs -0 pyflakes3
files '*.py' | xargs -0 pycodestyle --max-line-length=120 --ignore=E203,W503
# The other engines are installed only for a comparison, so their types are unknown here.
files '*.py' | xargs -0 /usr/bin/mypy --strict --ignore-missing-imports --cache-dir=build/mypy

files '*.cpp' | xargs -0 scripts/tidy.py "$@"
echo "Format and lint are clean."
