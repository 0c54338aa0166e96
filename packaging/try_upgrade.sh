#!/usr/bin/env bash
# Uses an earlier .deb, installs the new one over it, and compares what the user had. It changes the system, so it is
# for a scratch root. Needs Xvfb and xdotool.
# usage: try_upgrade.sh OLD.deb NEW.deb GALLERY      GALLERY has people and visits, in the old one's format
set -euo pipefail
HOME=$(mktemp -d)
install -D -m 600 "$3" "$HOME/.local/share/mien/gallery.db"
photos=$HOME/photos
settings=$HOME/.config/mien/mien.conf

# Opens the viewer, presses the keys, and quits.
use_viewer() {
    # shellcheck disable=SC2016 # for the inner shell
    xvfb-run --auto-servernum bash -ec 'mien demo & window=$(timeout 30 xdotool search --sync --onlyvisible --name ^Mien$ | head -n 1)
        sleep 3; xdotool windowfocus "$window" key --delay 300 "$@" ctrl+q; wait $!' bash "$@"
}
holdings() {
    mien gallery list --json
    mien gallery keep-visits
    mien visits --stored
    mien cameras --saved
    mien folders list
    mien find Third "$photos" 2>/dev/null
    grep -E '^(boxes|pose|names|mirrorCameras|strictness)=' "$settings" | sort
}

apt-get install -y -qq --no-install-recommends "$1" >/dev/null
mien enroll Third /usr/share/mien/demo/collins.jpg 2>/dev/null
cp -r /usr/share/mien/demo "$photos"
mien group --remember "$photos" >/dev/null 2>&1
mien cameras --save door=rtsp://door.invalid/live # never opened, since the viewer is given a source
use_viewer ctrl+1 ctrl+3 ctrl+m
before=$(holdings)
grep -q 'pose=true' <<<"$before"
(($(mien visits --stored | wc -l) > 1))

apt-get install -y -qq --no-install-recommends "$2" >/dev/null
[[ $(mien --version) == *"$(dpkg-deb --field "$2" Version)"* ]]
use_viewer
mien gallery check
diff <(echo "$before") <(holdings)
echo "The upgrade kept everything."
