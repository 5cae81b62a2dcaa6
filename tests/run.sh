#!/usr/bin/env bash
# Installs what is missing, then builds, lints and tests. Arguments go to ctest (-R NAME, -L gpu).
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/test
sanitized=$root/build/sanitized
threaded=$root/build/threaded
venv=$root/build/venv
# shellcheck source=jobs/packages.sh
source "$root/jobs/packages.sh"

packages=(
    "${build_packages[@]}" gfortran git pkg-config python3-venv dpkg-dev file
    libcmocka-dev libmd-dev libmpfr-dev hdf5-tools netcdf-bin
    clang clang-tidy libclang-rt-dev shellcheck
    slurmctld slurmd slurm-client munge iproute2 procps glusterfs-server qemu-user
)
[[ $(uname -m) != x86_64 ]] || packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
install_packages "${packages[@]}"

[[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check -r "$root/tests/requirements.txt"
export PATH=$venv/bin:$PATH

build_in() {
    cmake -S "$root" -B "$1" --log-level=WARNING -DRANDGRID_TESTS=ON -DRANDGRID_WERROR=ON \
        -DPython3_EXECUTABLE="$venv/bin/python" "${@:2}" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" --target "${target:-all}" >/dev/null
}
test_in() { ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"; }

echo "Building"
build_in "$build" -DRANDGRID_BENCH=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
if (($# == 0)); then
    echo "Linting"
    "$root/tests/lint.sh" "$build"

    echo "Fuzzing the parsers briefly"
    "$root/tests/fuzz/run.sh" -seed=1 -runs=15000 -verbosity=0

    echo "Testing under ASan and UBSan"
    flags="-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    build_in "$sanitized" -DRANDGRID_CUDA=OFF -DRANDGRID_FORTRAN=OFF -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags"
    test_in "$sanitized" -R '^(test_|pinned_|cli_(embedded|file|resume|state|stats|usage|verify))' \
        -E '^test_(jumps|known_draws)$' # long jumps, whose code test_properties also runs

    echo "Testing under ThreadSanitizer"
    target=test_threads build_in "$threaded" -DRANDGRID_CUDA=OFF -DRANDGRID_FORTRAN=OFF \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS="-O1 -g -fsanitize=thread"
    # ThreadSanitizer needs addresses where it expects them.
    setarch -R ctest --test-dir "$threaded" --output-on-failure --no-tests=error -R '^test_threads$'
fi
echo "Testing"
test_in "$build" "$@"
# CTest shows a Python file as passed even if some of its tests were skipped.
grep -h '^SKIPPED' "$build/Testing/Temporary/LastTest.log" || true
