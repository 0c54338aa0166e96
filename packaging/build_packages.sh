#!/usr/bin/env bash
# Writes the .deb, the relocatable archive and their checksums to BUILD/packages.
# usage: build_packages.sh BUILD [--quick] [--sources]
#   --quick     takes Debian's libraries as they are, for a far larger archive
#   --sources   also writes the sources that whoever distributes the archive must offer
set -euo pipefail
umask 022
build=$(realpath "$1")
quick=false sources=false
for option in "${@:2}"; do
    case $option in
    --quick) quick=true ;;
    --sources) sources=true ;;
    *) echo "The options are --quick and --sources, not $option." >&2 && exit 2 ;;
    esac
done
out=$build/packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=mien-$("$build/mien" --version | cut -d' ' -f2)-linux-$(uname -m)
tree=$work/$name
lean=$work/no-lean-libraries
compression=(-1)
if ! $quick; then
    [[ -f $build/lib/mien/libheif.so.1 ]] || pkgconf --atleast-version 1.18 libheif ||
        { echo "The archive needs libheif 1.18. Run this again while online, or add --quick." >&2 && exit 1; }
    lean=$build/lean-libraries
    compression=(--x86 '--lzma2=preset=6,dict=32MiB')
    "$(dirname "$0")/build_lean_libraries.sh" "$lean" ||
        { echo "The lean libraries could not be built. \"./run package --quick\" does without them." >&2 && exit 1; }
fi
rm -rf "$out"
mkdir -p "$out"

cpack --config "$build/CPackConfig.cmake" -B "$work/deb" >&2
mv "$work"/deb/*.deb "$out"

cmake --install "$build" --prefix "$tree" --strip >/dev/null
bundled=()
bundle() {
    install -D -m 644 "$1" "$tree/$2"
    # A rebuilt library has the notices of the one that it stands in for.
    bundled+=("$(realpath "${1/#"$lean"//usr/lib/$(g++ -print-multiarch)}")")
}

plugins=$(qmake6 -query QT_INSTALL_PLUGINS)
for plugin in platforms/libq{xcb,wayland-generic,offscreen}.so wayland-shell-integration/libxdg-shell.so \
    wayland-decoration-client/libbradient.so platforminputcontexts/lib{compose,ibus}platforminputcontextplugin.so; do
    bundle "$plugins/$plugin" "lib/plugins/$plugin"
done
if [[ -d $tree/lib/mien/heif ]]; then
    mv "$tree/lib/mien/heif" "$tree/lib/plugins/"
else
    for plugin in "$(pkgconf --variable=libdir libheif)"/libheif/plugins/libheif-{dav1d,libde265}.so; do
        [[ ! -f $plugin ]] || bundle "$plugin" "lib/plugins/heif/${plugin##*/}"
    done
fi
# QtKeychain loads it by name. The system's own might not suit the GLib in here.
bundle "/usr/lib/$(g++ -print-multiarch)/libsecret-1.so.0" lib/libsecret-1.so.0
printf '[Paths]\nPrefix = ..\nPlugins = lib/plugins\n' >"$tree/bin/qt.conf"
for font in /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf; do
    bundle "$font" "share/mien/fonts/${font##*/}"
done

# Everything but glibc and libpipewire, which must be the system's own.
glibc=$(dpkg-query --listfiles "libc6:$(dpkg --print-architecture)" | sed 's|.*/||')
while read -r library path; do
    grep -qxF "$library" <<<"$glibc" || [[ $library == libpipewire-* || $path == "$tree"/* ]] || bundle "$path" "lib/$library"
done < <(LD_LIBRARY_PATH=$lean:$tree/lib/mien ldd "$tree/bin/mien" "$tree/lib/libsecret-1.so.0" "$tree"/lib/{mien,plugins/*}/*.so |
    awk '$2 == "=>" { print $1, $3 }' | sort -u)
[[ ! -f $tree/lib/mien/libheif.so.1 ]] || mv "$tree/lib/mien/libheif.so.1" "$tree/lib/"

# The program's RPATH serves every library, except one that has a search path of its own.
# shellcheck disable=SC2016 # $ORIGIN is for the loader
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$tree/bin/mien"
for library in "$tree"/lib/*.so* "$tree"/lib/{mien,plugins/*}/*.so; do
    [[ -z $(patchelf --print-rpath "$library") ]] || patchelf --remove-rpath "$library"
done

notices=$tree/share/doc/mien/third-party
mkdir -p "$notices"
cp -rL /usr/share/common-licenses "$notices"
cat >"$notices/README" <<'TEXT'
The libraries and fonts in this archive are those of the Debian packages below, whose notices are in this folder.
Some are under the GPL, such as x264, x265 and the FFmpeg built with them, so the archive as a whole may be passed
on only under the GPL, version 3. Their sources are in the "-sources.tar" of the same name, or from
"apt-get source NAME=VERSION" on Debian.
Unless the archive was made with --quick, FFmpeg, OpenCV and ICU have parts left out, by build_lean_libraries.sh.

TEXT
install -m 644 "$(dirname "$0")/build_lean_libraries.sh" "$notices"
[[ ! -f $build/lib/mien/libheif.so.1 ]] || cat "$build/libheif/source" >>"$notices/README"
# dpkg knows some files under /lib, and others under /usr/lib.
{ dpkg-query --search "${bundled[@]}" "${bundled[@]#/usr}" 2>/dev/null || true; } | grep -v '^diversion' |
    sed 's|: /.*||' | sort -u | while read -r package; do
    cp -L "/usr/share/doc/${package%:*}/copyright" "$notices/${package%:*}.copyright"
    dpkg-query --show --showformat='${Package}: ${source:Package}=${source:Version}\n' "$package" >>"$notices/README"
done

tar -C "$work" --owner=0 --group=0 --sort=name -cf - "$name" | xz --threads=0 "${compression[@]}" >"$out/$name.tar.xz"
(cd "$out" && sha256sum -- mien* >SHA256SUMS)
if $sources; then
    "$(dirname "$0")/gather_sources.sh" "$notices" "$work/$name-sources"
    tar -C "$work" --owner=0 --group=0 --sort=name -cf "$out/$name-sources.tar" "$name-sources"
    (cd "$out" && sha256sum -- "$name-sources.tar" >>SHA256SUMS)
fi
[[ -d $build/share/mien/weights/pack && -n $(ls "$build/share/mien/weights/pack") ]] ||
    echo "These packages lack the optional pack, so don't publish them. docs/building.md says how to get it." >&2
du -h -- "$out"/mien*
echo "The archive needs $(objdump -p "$tree/bin/mien" "$tree"/lib/{.,mien}/*.so* | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -n 1)."
