#!/usr/bin/env bash
# Lints the packages in build/packages, and tries each unpacked away from the checkout.
# Run ./run test and ./run package first.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/install_packages.sh
source "$root/scripts/install_packages.sh"
install_packages appstream desktop-file-utils lintian xdotool xvfb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root/build/packages"

sha256sum --check --quiet SHA256SUMS
lintian --allow-root --fail-on error mien_*.deb
dpkg-deb --extract mien_*.deb "$work/deb"
desktop-file-validate "$work"/deb/usr/share/applications/mien.desktop
appstreamcli validate --no-net "$work"/deb/usr/share/metainfo/*.xml
"$root/packaging/try_installed.sh" "$work/deb/usr" "$work/first home"

mkdir "$work/any folder"
tar -xf mien-*.tar.xz -C "$work/any folder" --strip-components=1
"$root/packaging/try_installed.sh" "$work/any folder" "$work/second home"
for file in lib/systemd/user/mien-watch.service share/doc/mien/copyright; do
    cmp "$work/deb/usr/$file" "$work/any folder/$file"
done
for prefix in "$work/deb/usr" "$work/any folder"; do
    diff --recursive "$root/build/share/mien/weights" "$prefix/share/mien/weights"
done
heif-enc -o "$work/photo.heic" "$root/tests/data/hopper.jpg"
LIBHEIF_PLUGIN_PATH=$work/nowhere "$work/any folder/bin/mien" analyze "$work/photo.heic" >/dev/null
"$work/deb/usr/bin/mien" analyze "$work/photo.heic" >/dev/null
# A fresh system must be able to install it.
if dpkg-deb --field mien_*.deb Depends | grep -F '~bpo'; then exit 1; fi
# Each network of the pack has its own licence.
for file in "$work"/deb/usr/share/mien/weights/pack/*.json; do
    [[ ! -f $file ]] || grep -qE "^Files:.*pack/$(basename "$file" .json | cut -d- -f1)" "$work/deb/usr/share/doc/mien/copyright"
done

ln -s ../plugins/heif "$work/any folder/lib/mien/heif" # where a program other than mien looks
# The suites that read and write media, on the archive's own libraries.
for suite in blur cameras colour copies photos streams videos web; do
    program="$work/any folder/bin/${suite}_test"
    cp "$root/build/tests/${suite}_test" "$program"
    # shellcheck disable=SC2016 # $ORIGIN is for the loader
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$program"
    "$program" -silent
done
