#!/usr/bin/env bash
# Fills FOLDER with Mien's source, and Debian's of each bundled library whose notice mentions the GPL or LGPL.
# usage: gather_sources.sh NOTICES FOLDER      NOTICES is the archive's share/doc/mien/third-party
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/install_packages.sh
source "$root/scripts/install_packages.sh"
# shellcheck source=scripts/debian_source.sh
source "$root/scripts/debian_source.sh"
notices=$(realpath "$1")
mkdir -p "$2"
cd "$2"

mapfile -t wanted < <(sed -nE 's/^([^ ]+): ([^ ]+=[^ ]+)$/\1 \2/p' "$notices/README" | while read -r package origin; do
    if grep -qE 'GPL|General Public' "$notices/$package.copyright"; then echo "$origin"; fi
done | sort -u)
download_sources "${wanted[@]}" >&2 || {
    echo 'The mirror lacks some sources. If it has only newer versions, run "apt-get upgrade" and package again.' >&2
    exit 1
}
rm -r sources.list lists cache
git -C "$root" ls-files -z | tar -C "$root" --null --files-from=- --transform='s,^,mien/,' -czf mien.tar.gz
cp "$notices/README" .
