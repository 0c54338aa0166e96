# shellcheck shell=bash
# These work in the current folder, which must be a scratch folder.

# Downloads source packages.
# usage: download_sources NAME=VERSION...
download_sources() {
    # The mirrors that this machine uses, in a list of our own, so that the system's settings stay as they are.
    local origin apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
    if [[ ! -f sources.list ]]; then
        mkdir -p lists/partial cache/archives/partial
        for origin in "$(dpkg-vendor --query Vendor)"{,' Backports'}; do
            # shellcheck disable=SC2016 # apt's own variables
            apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' "Origin: $origin"
        done | sort -u >sources.list
        "${apt[@]}" update
    fi
    "${apt[@]}" source --only-source --download-only "$@"
}

# Unpacks the source of an installed package.
# usage: get_source PACKAGE FOLDER
get_source() {
    download_sources "$(dpkg-query --show --showformat='${source:Package}=${source:Version}' "$1")"
    dpkg-source --extract ./*.dsc "$2"
    rm ./*.dsc
}
