# shellcheck shell=bash

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "That needs root, and there is no sudo. As root, run: $*" >&2
        return 1
    fi
}

apt_install() {
    echo "Installing: $*" >&2
    # One broken third-party source shouldn't stop the rest.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@" >&2
}

# Installs those of the named Debian packages that are missing, through sudo unless run as root.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. docs/building.md lists what is needed." >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

# The first of the machine's mirrors that serves this release of Debian.
mirror_of() {
    # shellcheck disable=SC2016 # apt's own variable
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $1" 2>/dev/null | sed -n 1p
}

is_debian_12() {
    grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release && command -v apt-get >/dev/null
}

# Runs apt-get on the sources.list of the current folder, so that the system's sources stay as they are.
own_apt() {
    mkdir -p lists/partial cache/archives/partial
    apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" \
        -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Installs those of the named plugins of libheif that exist as packages. Debian 12's libheif has them built in.
install_heif_plugins() {
    # shellcheck disable=SC2046 # one name a word
    is_debian_12 || ! command -v apt-get >/dev/null ||
        install_packages $(apt-cache search --names-only "^libheif-plugin-($(IFS='|' && echo "$*"))\$" | cut -d' ' -f1)
}

# iOS 18's photos need libheif 1.18. Debian 12 has that only in its backports, whose packages are unpacked into FOLDER.
# usage: unpack_recent_libheif FOLDER
unpack_recent_libheif() {
    is_debian_12 && [[ ! -d $1 ]] || return 0
    install_packages libdav1d6 libde265-0
    [[ -n $(mirror_of bookworm) ]] || as_root apt-get update -qq >&2 || true
    local work package keys=/usr/share/keyrings/debian-archive-keyring.gpg
    work=$(mktemp -d)
    echo "deb [signed-by=$keys] $(mirror_of bookworm) bookworm-backports main" >"$work/sources.list"
    if (cd "$work" && own_apt update -qq && own_apt download -qq -t bookworm-backports libheif{1,-dev,-plugin-{dav1d,libde265}}) >&2; then
        for package in "$work"/*.deb; do
            dpkg-deb --extract "$package" "$work/unpacked"
        done
        # shellcheck disable=SC2016 # dpkg's own variables
        dpkg-deb --show --showformat='${Package}: libheif=${Version}\n' "$work"/libheif1_*.deb >"$work/unpacked/source"
        mkdir -p "$(dirname "$1")"
        mv "$work/unpacked" "$1"
    else
        echo "A recent libheif couldn't be fetched, so photos from iOS 18 won't be read. The next ./run tries again." >&2
    fi
    rm -rf "$work"
}
