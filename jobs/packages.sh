# shellcheck shell=bash
# Sourced by local.sh and tests/run.sh: installs missing Debian or Ubuntu packages.

# shellcheck disable=SC2034 # for the scripts that source this
build_packages=(gcc g++ make cmake openmpi-bin libopenmpi-dev libhdf5-openmpi-dev libxxhash-dev)

# Where it cannot install, it names the packages and lets the build say if something is lacking,
# since modules may provide the same things.
install_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. You need your system's form of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! sudo -n true 2>/dev/null; then
            echo "Missing packages. As root, run: apt-get install ${missing[*]}" >&2
            return
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
