# shellcheck shell=bash
# Unpacks the source of an installed package into a folder of the current one, which must be a scratch folder.
# usage: get_source PACKAGE FOLDER
get_source() {
    # The mirrors that this machine uses, in a list of our own, so that the system's settings stay as they are.
    local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
    if [[ ! -f sources.list ]]; then
        mkdir -p lists/partial cache/archives/partial
        # shellcheck disable=SC2016 # apt's own variables
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' \
            "Origin: $(dpkg-vendor --query Vendor)" | sort -u >sources.list
        "${apt[@]}" update
    fi
    "${apt[@]}" source --only-source --download-only \
        "$(dpkg-query --show --showformat='${source:Package}=${source:Version}' "$1")"
    dpkg-source --extract ./*.dsc "$2"
    rm ./*.dsc
}
