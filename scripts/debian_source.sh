# shellcheck shell=bash
# These work in the current folder, which must be a scratch folder.

# Downloads source packages.
# usage: download_sources NAME=VERSION...
download_sources() {
    if [[ ! -f sources.list ]]; then
        # shellcheck disable=SC2016 # apt's own variables
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' \
            "Origin: $(dpkg-vendor --query Vendor)" | sort -u >sources.list
        ! is_debian_12 || echo "deb-src $(mirror_of bookworm) bookworm-backports main" >>sources.list
        own_apt update
    fi
    own_apt source --only-source --download-only "$@"
}

# Unpacks the source of an installed package.
# usage: get_source PACKAGE FOLDER
get_source() {
    download_sources "$(dpkg-query --show --showformat='${source:Package}=${source:Version}' "$1")"
    dpkg-source --extract ./*.dsc "$2"
    rm ./*.dsc
}
