#!/usr/bin/env bash
# Builds and tests against conda-forge's current compiler and libraries, which stand in for newer distributions.
# Needs micromamba, and ./run test to have been run once.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/build-conda/environment
[[ -d $prefix ]] || micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge \
    cli11 cmake cxx-compiler exiv2 ffmpeg lcms2 libcurl libexif libgl-devel libheif libhwy libjpeg-turbo libjxl libopencv \
    libpng libraw libsecret libsqlite libtiff libutf8proc libwebp mosquitto ninja nlohmann_json pkg-config \
    pulseaudio-client qt6-main tbb-devel zlib
micromamba list --prefix "$prefix" | grep -E ' (ffmpeg|gxx|libheif|libhwy|libopencv|qt6-main|tbb) ' | awk '{ print $1, $2 }'

# Debian's QtKeychain stands in, since conda-forge may lack it. It runs on any later Qt 6.
libraries=lib/$(gcc -print-multiarch)
(cd /usr && cp -a --parents include/qt6keychain "$libraries"/{libqt6keychain.so*,cmake/Qt6Keychain} "$prefix")

micromamba run --prefix "$prefix" cmake -B build-conda -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DQt6Keychain_DIR="$prefix/$libraries/cmake/Qt6Keychain" -DMIEN_WEIGHTS_DIR="$PWD/build/share/mien/weights"
micromamba run --prefix "$prefix" cmake --build build-conda -- -k 0
ctest --test-dir build-conda --parallel 2 --output-on-failure
