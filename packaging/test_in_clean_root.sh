#!/usr/bin/env bash
# Proves the packages, or the README's commands, in a minimal Debian that has neither Qt nor OpenCV.
# usage, as root, after ./run package: test_in_clean_root.sh packages|source [RELEASE [EARLIER.deb]]
# RELEASE is bookworm or trixie. The .deb is tried only on this machine's own release, and over EARLIER.deb if given.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/install_packages.sh
source "$project/scripts/install_packages.sh"
[[ ${1-} =~ ^(packages|source)$ ]] || { echo "usage: $0 packages|source [RELEASE [EARLIER.deb]]" >&2 && exit 2; }
own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
release=${2-$own}
install_packages debootstrap
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

# The same mirror, reached the same way, as this machine uses.
mirror=$(mirror_of "$own")
debootstrap --variant=minbase "$release" "$root" ${mirror:+"$mirror"} >/dev/null
cp /etc/hosts "$root/etc/"
apt-config dump Acquire::http >"$root/etc/apt/apt.conf.d/90host"
mkdir "$root/given"
cp "$project"/packaging/try_{installed,upgrade}.sh "$project"/tests/data/{gallery-v1.db,hopper-tone-map.heic} "$root/given/"

# Runs the script on standard input in the root. Its mounts and processes end with it.
inside() {
    cat >"$root/given/steps"
    unshare --pid --fork --mount-proc="$root/proc" chroot "$root" \
        env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive bash -euo pipefail /given/steps
}

if [[ $1 == packages ]]; then
    cp "$project"/build/packages/*.{deb,tar.xz} "$root/given/"
    [[ $release == "$own" ]] || rm "$root"/given/*.deb
    [[ -z ${3-} ]] || cp "$3" "$root/given/earlier.deb"
    inside <<'STEPS'
apt-get update -qq
apt-get install -y -qq --no-install-recommends xauth xdotool xvfb xz-utils >/dev/null
if dpkg-query --show | grep -E 'qt6|opencv'; then exit 1; fi
mkdir "/opt/any folder"
tar -xf /given/mien-*.tar.xz -C "/opt/any folder" --strip-components=1
/given/try_installed.sh "/opt/any folder"
"/opt/any folder/bin/mien" analyze /given/hopper-tone-map.heic >/dev/null
rm -r "/opt/any folder"

compgen -G '/given/mien_*.deb' >/dev/null || exit 0
[[ ! -f /given/earlier.deb ]] || /given/try_upgrade.sh /given/earlier.deb /given/mien_*.deb /given/gallery-v1.db
apt-get install -y -qq --no-install-recommends /given/mien_*.deb >/dev/null
/given/try_installed.sh /usr /home/user
mien analyze /given/hopper-tone-map.heic >/dev/null
sha256sum /home/user/.local/share/mien/gallery.db >/tmp/gallery.sum
dpkg --install /given/mien_*.deb >/dev/null
apt-get purge -y -qq mien >/dev/null
[[ ! -e /usr/bin/mien && ! -e /usr/share/mien ]]
sha256sum --check /tmp/gallery.sum
STEPS
else
    git clone --quiet --bare --no-hardlinks "$project" "$root/given/mien.git"
    # The one thing that is handed in, so that the test needs no host but the mirror.
    cp -r "$project/build/share/mien/weights" "$root/given/"
    cp "$project"/build/pack-originals/* "$root/given/weights/" || echo "Without the pack, this is a basic build." >&2
    inside <<'STEPS'
apt-get update -qq
apt-get install -y -qq --no-install-recommends git >/dev/null
git clone --quiet file:///given/mien.git /root/mien
cd /root/mien
export MIEN_WEIGHTS_DIR=/given/weights
./run analyze /given/hopper-tone-map.heic | grep -q '"box"'
./run test --parallel 2
./run package
if grep -r backports /etc/apt/sources.list*; then exit 1; fi

apt-get install -y -qq --no-install-recommends xdotool xvfb ./build/packages/mien_*.deb >/dev/null
mkdir "/opt/any folder"
tar -xf build/packages/mien-*.tar.xz -C "/opt/any folder" --strip-components=1
cd /
mv /root/mien /root/away
for prefix in /usr "/opt/any folder"; do
    /given/try_installed.sh "$prefix"
    "$prefix/bin/mien" analyze /given/hopper-tone-map.heic | grep -q '"box"'
done
STEPS
fi
echo "The $1 test passed on $release."
