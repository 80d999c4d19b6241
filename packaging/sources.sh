# shellcheck shell=bash disable=SC2154 # the caller sets cache
# Fetches the system's source packages into $cache/sources.

# apt, with a list of sources and a state of its own. It needs no root and changes no system file.
apt_sources() {
    "$1" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$cache/apt/sources" \
        -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" \
        -o APT::Sandbox::User="$(id -un)" -qq "${@:2}"
}

# list_sources NAME[=VERSION]...: writes apt/wanted, with "FILE SHA256" for each of their files.
# With no network, the last lists serve.
list_sources() {
    local file
    rm -rf "$cache/apt/sources"
    mkdir -p "$cache/apt/"{sources,lists/partial,archives/partial}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [ ! -f "$file" ] || sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' \
            "$file" >"$cache/apt/sources/${file##*/}"
    done
    apt_sources apt-get update >"$cache/apt/update.log" 2>&1 ||
        echo "Not every package source answered; see $cache/apt/update.log."
    (cd "$cache/apt" && apt_sources apt-get source --only-source --print-uris "$@") |
        awk '$4 ~ /^SHA256:/ && $2 !~ /\.asc$/ { print $2, substr($4, 8) }' >"$cache/apt/wanted"
}

has_source() {
    awk -v name="$1_" 'index($1, name) == 1 { print $2 "  " $1 }' "$cache/apt/wanted" |
        sha256sum --check --status 2>/dev/null
}

# Some mirrors lack upstream's signatures, so the signed list's checksums decide, and not apt's exit.
fetch_source() {
    cd "$cache/sources"
    has_source "${1%=*}" || apt_sources apt-get source --only-source --download-only "$1" || true
    if ! has_source "${1%=*}"; then
        echo "The source of $1 could not be fetched, and an older one may lack security fixes."
        return 1
    fi
}

# copy_source NAME VERSION FOLDER: the files of a source package that was fetched.
copy_source() {
    local description=$1_${2#*:}.dsc
    {
        echo "$description"
        awk '/^Files:/ { on = 1; next } !/^ / { on = 0 } on && $3 !~ /\.asc$/ { print $3 }' \
            "$cache/sources/$description"
    } | xargs -I {} cp "$cache/sources/{}" "$3"
}
