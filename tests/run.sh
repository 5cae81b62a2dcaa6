#!/usr/bin/env bash
# Installs what is missing, then builds, lints and tests.
#
#     tests/run.sh                  everything; run this before a release
#     tests/run.sh --quick          leaves out the tests labelled slow, the linters and the sanitizers
#     tests/run.sh CTEST_OPTIONS    only the tests that ctest picks, as with -R NAME or -L gpu
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/test
sanitized=$root/build/sanitized
threaded=$root/build/threaded
venv=$root/build/venv
# shellcheck source=jobs/packages.sh
source "$root/jobs/packages.sh"
[[ ${1:-} != --quick ]] || set -- --label-exclude slow "${@:2}"

packages=(
    "${build_packages[@]}" gfortran git pkg-config python3-venv dpkg-dev file
    libcmocka-dev libmd-dev libmpfr-dev locales hdf5-tools netcdf-bin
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
    local targets
    read -ra targets <<<"${target:-all}"
    cmake --build "$1" --parallel "$(nproc)" --target "${targets[@]}" >/dev/null
}
test_in() { ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"; }

check_and_build_sanitized() {
    "$root/tests/lint.sh" "$build"
    "$root/tests/fuzz/run.sh" -seed=1 -runs=15000 -verbosity=0
    local flags="-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    local plain=(-DRANDGRID_CUDA=OFF -DRANDGRID_FORTRAN=OFF -DCMAKE_BUILD_TYPE=None)
    build_in "$sanitized" "${plain[@]}" -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags"
    target="test_threads pinned_bits" build_in "$threaded" "${plain[@]}" -DCMAKE_C_COMPILER=clang \
        -DCMAKE_C_FLAGS="-O1 -g -fsanitize=thread"
}

echo "Building"
# With no GPU to run the kernels, one architecture will do. tests/stacks/run.sh builds them all.
nvidia-smi -L &>/dev/null || export CUDAARCHS=${CUDAARCHS:-90}
build_in "$build" -DRANDGRID_BENCH=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

if (($# == 0)); then
    # The tests often wait for MPI and Slurm. This takes only the time that they leave.
    (
        renice -n 19 -p "$BASHPID" >/dev/null
        check_and_build_sanitized
    ) &>"$root/build/checks.log" &
    checks=$!
fi

echo "Testing"
status=0
test_in "$build" "$@" || status=$?
# CTest shows a Python file as passed even if some of its tests were skipped.
grep -h '^SKIPPED' "$build/Testing/Temporary/LastTest.log" || true
(($# == 0)) || exit "$status"

echo "Linting, and fuzzing the parsers briefly"
if ! wait "$checks"; then
    cat "$root/build/checks.log"
    exit 1
fi
((status == 0)) || exit "$status"

echo "Testing under ASan and UBSan"
test_in "$sanitized" -R '^(test_|pinned_|cli_(defaults|embedded|file|resume|state|stats|usage|verify))' \
    -E '^test_(jumps|known_draws)$' # long jumps, whose code test_properties also runs

echo "Testing under ThreadSanitizer"
# ThreadSanitizer needs addresses where it expects them.
setarch -R ctest --test-dir "$threaded" --output-on-failure --no-tests=error \
    -R '^(test_threads|pinned_bits)$'
