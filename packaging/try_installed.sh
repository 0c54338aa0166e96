#!/usr/bin/env bash
# Uses an installed Mien as a new user would, in an empty home. Needs Xvfb and xdotool.
# usage: try_installed.sh PREFIX [HOME]
set -euo pipefail
mien=$1/bin/mien
photos=$1/share/mien/demo
export HOME=${2-$(mktemp -d)}
unset XDG_DATA_HOME XDG_CONFIG_HOME MIEN_DATA_DIR DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM
mkdir -p "$HOME"
cd "$HOME"
started=()
trap 'kill "${started[@]}" 2>/dev/null || true' EXIT

expect() {
    grep -q -- "$1" <<<"$2" || { echo "Expected $1 in: ${2:0:300}" >&2 && return 1; }
}

expect '"expression":"happy".*"open":true' "$("$mien" analyze "$photos/collins.jpg" --eyes --render drawn.png)"
"$mien" enroll Julien "$photos/tanguy.jpg"
expect '"name":"Julien"' "$("$mien" analyze "$photos/tanguy.jpg")"
expect '"name":null' "$("$mien" analyze "$photos/collins.jpg")"

Xvfb -displayfd 3 -screen 0 1280x800x24 3>display 2>/dev/null &
started+=($!)
timeout 30 sh -c 'until [ -s display ]; do sleep 0.2; done'
DISPLAY=:$(<display)
export DISPLAY
"$mien" demo &
viewer=$!
started+=("$viewer")
window=$(timeout 30 xdotool search --sync --onlyvisible --name '^Mien$' | head -n 1)
# A snapshot can be taken only once a frame has been analysed and shown.
for _ in {1..60}; do
    compgen -G 'Mien *.png' >/dev/null && break
    xdotool windowfocus "$window" key ctrl+s
    sleep 0.5
done
xdotool key ctrl+q
wait "$viewer"
expect '"name":"Julien"' "$("$mien" analyze Mien\ *.png --matching lenient)"
echo "$mien works."
