#!/usr/bin/env bash
# Builds randgrid, then makes and describes a dataset on this machine's cores.
#
#     jobs/local.sh [FILE RECIPE...]      by default, 512 MiB of normals in example.h5
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${RANDGRID_BUILD:-$root/build}
# shellcheck source=jobs/packages.sh
source "$root/jobs/packages.sh"
(($# > 0)) || set -- example.h5 --generator philox --seed 1 --distribution normal --shape path=2^20,step=64

install_packages "${build_packages[@]}"
echo "Building in $build" >&2
cmake -S "$root" -B "$build" --log-level=WARNING >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target randgrid_program >/dev/null

# A rank for each GPU or, with none, a rank for each core.
launch=(mpirun)
gpus=$(nvidia-smi --list-gpus 2>/dev/null | grep -c '^GPU' || true)
((gpus == 0)) || launch+=(-n "$gpus" --oversubscribe)
((EUID != 0)) || launch+=(--allow-run-as-root)
"${launch[@]}" "$build/randgrid" generate "$@"
"$build/randgrid" info "$1"
