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

# The first of the machine's mirrors that serves this release.
mirror_of() {
    # shellcheck disable=SC2016 # apt's own variable
    apt-get indextargets --format '$(REPO_URI)' "Codename: $1" 2>/dev/null | sed -n 1p
}

# On Debian 12, adds its backports to the system's sources. Nothing is taken from them unless it is asked for.
enable_backports() {
    [[ -n $(mirror_of bookworm) && -z $(mirror_of bookworm-backports) ]] || return 0
    echo "deb $(mirror_of bookworm) bookworm-backports main" |
        as_root tee /etc/apt/sources.list.d/bookworm-backports.list >/dev/null
    as_root apt-get update -qq >&2
}

# Installs the named packages of libheif, and those of its plugins that exist. They come from Debian 12's backports
# where those are enabled, since iOS 18's photos need version 1.18.
install_libheif() {
    command -v apt-get >/dev/null || return 0
    local package version wanted=() from=()
    [[ -z $(mirror_of bookworm-backports) ]] || from=(--target-release bookworm-backports)
    for package in "$@"; do
        version=$(dpkg-query --show --showformat='${Version}' "$package" 2>/dev/null || true)
        if is_installed "$package"; then
            if ((${#from[@]} == 0)) || dpkg --compare-versions "$version" ge 1.18; then
                continue
            fi
        elif [[ $package == *-plugin-* && -z $(apt-cache search --names-only "^$package\$") ]]; then
            continue
        fi
        wanted+=("$package")
    done
    ((${#wanted[@]} == 0)) || apt_install "${from[@]}" "${wanted[@]}"
}
