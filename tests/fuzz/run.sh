#!/usr/bin/env bash
# Fuzzes each of Mien's own parsers with libFuzzer, AddressSanitizer and UBSan. Run ./run build first.
# usage: run.sh [SECONDS_EACH [TARGET...]]      Findings are left in build-fuzz/TARGET/.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=scripts/install_packages.sh
source "$root/scripts/install_packages.sh"
install_packages clang libclang-rt-dev libimage-exiftool-perl ffmpeg
seconds=${1-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(manifest gallery_json photo_format stream_address xmp)

seed_manifest() {
    echo '[{"paths": ["a"], "weights": [{"name": "f", "shape": [2], "dtype": "float32"},
        {"name": "h", "shape": [2], "quantization": {"dtype": "float16"}},
        {"name": "q", "shape": [4], "quantization": {"dtype": "uint8", "scale": 0.5, "min": -1}}]}]' >corpus/list
    echo '{"weightsManifest": [{"paths": ["./a"], "weights": [{"name": "i", "shape": [4], "dtype": "int32"}]}]}' >corpus/model
    sources=(models/tfjs/weights.cpp models/tfjs/labels.cpp)
}

seed_gallery_json() {
    echo "[{\"label\": \"Zoe\\u0308\", \"descriptors\": [[$(seq -s, -f '%ge-3' 128)]]}]" >corpus/list
    echo "{\"labeledDescriptors\": [{\"_label\": \"A\", \"descriptors\": [{$(seq -s, -f '"%g":1' 0 127)}]}]}" >corpus/object
    sources=(vision/gallery/enrolment/faceapi_json.cpp vision/gallery/names.cpp)
}

seed_photo_format() {
    for format in jpg png tiff bmp webp; do
        ffmpeg -v error -y -i "$root/tests/data/hopper.jpg" -s 8x8 "corpus/seed.$format"
    done
    cat corpus/seed.jpg corpus/seed.jpg >corpus/two
    sources=(vision/media/photos/photo_format.cpp)
}

seed_stream_address() {
    printf %s 'rtsps://me:p%40s/s@[::1]:322/live?token=a#trust=AB:cd' >corpus/address
    sources=(vision/media/streams/stream_address.cpp vision/media/streams/urls.cpp)
}

seed_xmp() {
    rm -f corpus/*.xmp
    exiftool -q -o corpus/seed.xmp -XMP:DateTimeOriginal='2020:01:02 03:04:05' \
        -RegionInfo='{AppliedToDimensions={W=4,H=3},RegionList=[{Name=A,Type=Face,Area={X=0.5,Y=0.5,W=0.1,H=0.1,Unit=pixel}}]}' \
        -RegionInfoMP='{Regions=[{PersonDisplayName=B,Rectangle=0.1|, 0.1|, 0.2|, 0.2}]}'
    sources=(vision/media/tags/photo_notes.cpp vision/media/tags/xmp.cpp)
}

# Whatever the library needs, as the build itself links it.
read -ra libraries < <(ninja -C "$root/build" -t commands precision_eval | tail -n 1 |
    sed -E "s|.*precision_eval +||; s| && :\$||; s# (vision/|models/|lib/)# $root/build/\\1#g")

for target in "${targets[@]}"; do
    mkdir -p "$root/build-fuzz/$target/corpus"
    cd "$root/build-fuzz/$target"
    "seed_$target"
    # Only the parser is instrumented; what it calls comes from the ordinary build.
    clang++ -std=c++20 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$root" \
        -isystem /usr/include/opencv4 "$root/tests/fuzz/$target.cpp" "${sources[@]/#/$root/}" \
        "${libraries[@]}" -o fuzzer
    ./fuzzer corpus -max_total_time="$seconds" -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1
done
