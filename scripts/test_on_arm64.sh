#!/usr/bin/env bash
# Cross-compiles the tests of models/ for arm64, and runs them under qemu-user. Run ./run build first.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/install_packages.sh
source scripts/install_packages.sh
install_packages g++-aarch64-linux-gnu qemu-user
build=$PWD/build-arm64
sysroot=$build/sysroot

# The arm64 libraries are only unpacked, so this machine's own packages stay as they are.
if [[ ! -d $sysroot ]]; then
    mkdir -p "$build"/apt/{lists,archives}/partial
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o Dir::State="$build/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$build/apt")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends libhwy-dev libqt6test6 libutf8proc-dev \
        nlohmann-json3-dev
    (cd "$build/apt/archives" && "${apt[@]}" download qmake6 qt6-base-dev)
    for package in "$build"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
fi

libraries=$sysroot/usr/lib/aarch64-linux-gnu:$sysroot/lib/aarch64-linux-gnu
cmake -B "$build" -G Ninja -DMIEN_MODELS_ONLY=ON -DMIEN_WEIGHTS_DIR="$PWD/build/share/mien/weights" \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_PREFIX_PATH="$sysroot/usr" -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$libraries" \
    -DQT_HOST_PATH=/usr -DQT_HOST_PATH_CMAKE_DIR="/usr/lib/$(gcc -print-multiarch)/cmake" \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-cpu;${1-neoverse-n1};-L;$sysroot;-E;LD_LIBRARY_PATH=$libraries"
cmake --build "$build"
ctest --test-dir "$build" --parallel 2 --verbose | grep -E 'QINFO|FAIL|Test +#|tests passed'
