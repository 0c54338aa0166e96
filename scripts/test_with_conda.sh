#!/usr/bin/env bash
# Builds and tests against conda-forge's current compiler and libraries, which stand in for newer distributions.
# Needs micromamba, and ./run test to have been run once.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/build-conda/environment
[[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    cli11 cmake cxx-compiler ffmpeg lcms2 libcurl libexif libgl-devel libheif libhwy libjpeg-turbo libopencv libpng \
    libraw libsecret libsqlite libtiff libutf8proc libwebp mosquitto ninja \
    nlohmann_json pkg-config protozero qt6-main tbb-devel
micromamba list --prefix "$prefix" | grep -E ' (ffmpeg|gxx|libheif|libhwy|libopencv|qt6-main|tbb) ' | awk '{ print $1, $2 }'

# conda-forge has QtKeychain only for Qt 5.
[[ -d $prefix/include/qt6keychain ]] || (
    # shellcheck source=scripts/debian_source.sh
    source scripts/debian_source.sh
    cd "$(mktemp -d -p "$prefix")"
    get_source qtkeychain-qt6-dev qtkeychain
    micromamba run --prefix "$prefix" cmake -S qtkeychain -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POLICY_VERSION_MINIMUM=3.5 \
        -DBUILD_WITH_QT6=ON -DBUILD_TRANSLATIONS=OFF -DBUILD_TEST_APPLICATION=OFF
    micromamba run --prefix "$prefix" cmake --build build --target install
)

micromamba run --prefix "$prefix" cmake -B build-conda -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DMIEN_WEIGHTS_DIR="$PWD/build/share/mien/weights"
micromamba run --prefix "$prefix" cmake --build build-conda -- -k 0
ctest --test-dir build-conda --parallel 2 --output-on-failure
