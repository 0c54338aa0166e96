#!/usr/bin/env bash
# Rebuilds those of Debian's libraries that drag in what Mien never uses, such as GDAL, GStreamer and dozens of codecs.
# They are made from the very sources of the installed ones, so the same program runs on either.
# usage: build_lean_libraries.sh FOLDER
set -euo pipefail
# shellcheck source=scripts/install_packages.sh
source "$(dirname "$0")/../scripts/install_packages.sh"
# shellcheck source=scripts/debian_source.sh
source "$(dirname "$0")/../scripts/debian_source.sh"
out=$(realpath -m "$1")
packages=(libavcodec-dev libopencv-videoio-dev libicu-dev)
install_packages "${packages[@]}" icu-devtools libdav1d-dev libopus-dev libvpx-dev libx264-dev make nasm

recipe=$(sha256sum <"$0" && dpkg-query --show "${packages[@]}")
[[ -f $out/recipe && $(<"$out/recipe") == "$recipe" ]] && exit
echo "Building lean libraries for the archive, which takes a few minutes." >&2
work=$(mktemp -d)
trap '(($? == 0)) || tail -n 30 "$work/log" >&3; rm -rf "$work"' EXIT
exec 3>&2 >"$work/log" 2>&1
cd "$work"
mkdir lib
system=/usr/lib/$(g++ -print-multiarch)
export MAKEFLAGS
MAKEFLAGS=-j$(nproc)
unset CFLAGS CXXFLAGS

build_ffmpeg() (
    get_source libavcodec-dev ffmpeg
    cd ffmpeg
    local video=dnxhd,dvvideo,ffv1,flv,gif,h263,h264,hevc,huffyuv,libdav1d,mjpeg,mpeg1video,mpeg2video,mpeg4
    video+=',msmpeg4v*,png,prores,rawvideo,theora,vc1,vp6f,vp8,vp9,wmv1,wmv2,wmv3'
    local sound='aac,aac_latm,ac3,adpcm_*,alac,amrnb,amrwb,dca,eac3,flac,mp2,mp3,opus,pcm_*,truehd,vorbis,wma*'
    local text=ass,ccaption,movtext,srt,ssa,subrip,text,webvtt
    ./configure --prefix="$work/ffmpeg-installed" --enable-shared --disable-static --enable-gpl --toolchain=hardened \
        --disable-{autodetect,programs,doc,debug,avdevice,postproc,encoders,decoders,muxers,filters} \
        --enable-{libdav1d,libopus,libvpx,libx264,zlib} --enable-filter=aresample,atempo,bwdif,scale \
        --enable-decoder="$video,libvpx_vp8,libvpx_vp9,$sound,$text" \
        --enable-encoder=aac,libopus,libvpx_vp9,libx264,movtext,subrip,webvtt --enable-muxer=matroska,mov,mp4,webm
    make install-libs
    cp -P "$work"/ffmpeg-installed/lib/*.so.* "$work/lib"
)

# Only the two modules that read files and cameras. They link to Debian's core and imgproc.
build_opencv() {
    get_source libopencv-videoio-dev opencv
    cmake -S opencv -B opencv-build -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release -DCMAKE_SKIP_RPATH=ON \
        -DBUILD_LIST=videoio -DVIDEOIO_ENABLE_PLUGINS=OFF -DBUILD_{JAVA,PERF_TESTS,TESTS}=OFF \
        -DWITH_{1394,ADE,EIGEN,FFMPEG,GSTREAMER,GTK,IPP,ITT,JASPER,LAPACK,OPENCL,OPENEXR,OPENJPEG,PROTOBUF,QUIRC,VA,VA_INTEL,VTK}=OFF \
        -DWITH_IMGCODEC_{HDR,PFM,PXM,SUNRASTER}=OFF
    ln -s "$system"/libopencv_{core,imgproc}.so.* opencv-build/lib
    make -C opencv-build opencv_imgcodecs/fast
    make -C opencv-build opencv_videoio/fast
    cp -P opencv-build/lib/libopencv_{imgcodecs,videoio}.so.* lib
}

# Mien needs ICU only for Qt to sort names. Qt has its own words for languages, currencies and units.
trim_icu_data() {
    local version data
    version=$(pkgconf --modversion icu-uc | cut -d. -f1)
    data=icudt${version}l.dat
    objcopy -O binary --only-section=.rodata "$system/libicudata.so" "$data"
    icupkg --list "$data" | grep -E '^(brkitr|curr|lang|rbnf|region|translit|unit|zone)/|\.cnv$' >unused.txt
    icupkg --remove unused.txt "$data"
    genccode --assembly gcc --entrypoint "icudt$version" "$data"
    gcc -shared -nostdlib -Wl,-z,noexecstack,-soname,"libicudata.so.$version" ./icudt*.[sS] -o "lib/libicudata.so.$version"
}

build_ffmpeg
build_opencv
trim_icu_data
find lib -type f -exec strip --strip-unneeded {} +
echo "$recipe" >lib/recipe
rm -rf "$out"
mv lib "$out"
