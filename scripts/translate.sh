#!/usr/bin/env bash
# Creates or updates a translation, for Qt Linguist. The build installs every resources/translations/mien_*.ts.
# usage: translate.sh resources/translations/mien_de.ts
set -euo pipefail
translation=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$(dirname "$translation")"

# vision/ has no Qt, so xgettext finds its errors' patterns. They have no context.
find vision ui -name '*.cpp' -o -name '*.h' | sort | xgettext --files-from=- --language=C++ --qt --from-code=UTF-8 \
    --keyword --keyword=Error:1 --keyword=IncompleteVideo:1 --keyword=translatable --output=- |
    sed s/charset=CHARSET/charset=UTF-8/ >"$work/errors.po"
"$(qmake6 -query QT_INSTALL_BINS)/lupdate" -silent -I . -locations none -no-obsolete ui "$work/errors.po" -ts "$translation"
