#!/usr/bin/env bash
# What scripts/test_with_vivid.sh runs inside its virtual machine. usage: vivid_steps.sh MIEN
set -euxo pipefail
mien=$1
cd

soon() {
    for _ in {1..300}; do
        "$@" && return
        sleep 1
    done
    return 1
}

has_frames() {
    (($(wc -l <frames) >= $1))
}

# vivid also makes output, metadata and touch nodes, which must not be listed.
"$mien" cameras >list
[[ $(grep -c '^/dev/video' list) == 1 ]]
grep -m1 -A2 vivid list

for mode in '640x360@30 GREY' '640x360@30 Y16'; do
    { "$mien" analyze 0 --camera-mode "$mode" || true; } | head -n 1 | grep '"width":640,"height":360'
done

"$mien" analyze 0 >frames 2>messages &
reader=$!
soon has_frames 3
{ "$mien" analyze 0 2>&1 || true; } | grep -m1 'is in use'

v4l2-ctl --set-ctrl percentage_of_dropped_buffers=100
soon grep 'sends no pictures' messages
v4l2-ctl --set-ctrl percentage_of_dropped_buffers=0
soon grep 'works again' messages
soon has_frames $(($(wc -l <frames) + 3))

# vivid plugs itself in again once the last program has closed it.
before=$(grep -c 'works again' messages)
v4l2-ctl --set-ctrl disconnect=1 || true
soon grep -E 'unplugged|not connected' messages
recovered() {
    (($(grep -c 'works again' messages) > before))
}
soon recovered
kill -TERM "$reader"
wait "$reader"
tail -n 1 frames | grep ']}$'
echo "All vivid steps" passed
