# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: installing Debian packages, and building.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2> /dev/null) =~ ^installed ]]
}

# install_packages LIST...: each list is a file of Debian packages, with comments after #.
install_packages() {
    local package packages missing=() as_root=()
    mapfile -t packages < <(sed 's/#.*//' "$@" | xargs -n 1 | sort -u)
    if ! command -v apt-get > /dev/null; then
        echo "This is not Debian. Vitro needs the equivalents of: ${packages[*]}" >&2
        return
    fi
    for package in "${packages[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo > /dev/null; then
            echo "As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 < /dev/null
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >&2 < /dev/null
}

# Debian 12 packages only JDK 17, so the tests take the others from conda-forge, if micromamba is
# there. tests/releases.cmake looks for them in the same place.
install_newer_jdks() {
    local release folder
    for release in 21 25; do
        folder=${XDG_CACHE_HOME:-$HOME/.cache}/vitro/jdk$release
        if [[ ! -x $folder/lib/jvm/bin/javac ]] && command -v micromamba > /dev/null; then
            echo "Installing JDK $release in $folder" >&2
            micromamba create --quiet --yes --prefix "$folder" --override-channels \
                --channel conda-forge "openjdk=$release" >&2 < /dev/null ||
                echo "Could not install JDK $release" >&2
        fi
    done
}

# missing_jdks FOLDER: the supported releases that the tests built there do not run on.
missing_jdks() {
    local release
    for release in 17 21 25; do
        grep -q "^$release " "$1/tests/jdks.txt" || echo "$release"
    done
}

# build FOLDER [CMAKE OPTION...]: quiet unless it fails. TARGETS may name what to build.
build() {
    local folder=$1 log targets=()
    shift
    if [[ -n ${TARGETS:-} ]]; then
        read -ra targets <<< "--target $TARGETS"
    fi
    echo "Building in $folder" >&2
    if ! log=$({
        cmake -S "$root" -B "$folder" "$@" &&
            cmake --build "$folder" --parallel "$(nproc)" "${targets[@]}"
    } 2>&1 < /dev/null); then
        tail -n 100 <<< "$log" >&2
        exit 1
    fi
}
