#!/usr/bin/env bash
# Builds and tests randgrid against other stacks, which it installs from conda-forge. Run it by hand
# after tests/run.sh, whose Python environment it uses. It needs micromamba. `cuda` is this machine's
# own toolkit, for every architecture. `debian` installs the Debian package on a bare system, for
# which it needs root and debootstrap.
#
#     tests/stacks/run.sh [openmpi5] [mpich] [cuda] [cuda12] [xxhash07] [debian]      by default, all
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
stacks=${RANDGRID_STACKS:-$root/build/stacks}
python=${RANDGRID_PYTHON:-$root/build/venv/bin/python}
(($# > 0)) || set -- openmpi5 mpich cuda cuda12 xxhash07 debian

install() {
    [[ -d $prefix/conda-meta ]] || micromamba create -q -y -p "$prefix" -c conda-forge --override-channels "$@"
    micromamba list -p "$prefix" | awk '$1 ~ /^(openmpi|mpich|hdf5|xxhash|cuda-nvcc-impl)$/ { print $1, $2 }'
}

configure() {
    cmake -S "$root" -B "$build" --log-level=WARNING -DRANDGRID_WERROR=ON -DRANDGRID_FORTRAN=OFF \
        -DPython3_EXECUTABLE="$python" "$@" >/dev/null
}

compile() { cmake --build "$build" --parallel "$(nproc)" "$@" >/dev/null; }

# Takes another MPI's mpirun, then options for CMake. conda-forge's compiler wrappers would name a
# compiler of its own.
test_mpi() (
    foreign=$1
    shift
    export PATH=$prefix/bin:$PATH OMPI_CC=cc MPICH_CC=cc HDF5_CC=cc HDF5_CLINKER=cc
    configure -DRANDGRID_TESTS=ON -DRANDGRID_CUDA=OFF -DMPI_C_COMPILER="$prefix/bin/mpicc" \
        -DXXHASH_INCLUDE_DIR="$prefix/include" -DXXHASH_LIBRARY="$prefix/lib/libxxhash.so" "$@"
    compile --target randgrid_program randgrid_python randgrid randgrid_hdf5 faults guest jobs_as_library
    cmake --install "$build" --prefix "$build/installed" >/dev/null
    for program in "$build/randgrid" "$build/installed/bin/randgrid"; do
        env -u LD_LIBRARY_PATH ldd "$program" | grep "libhdf5.* => $prefix" >/dev/null
        env -u LD_LIBRARY_PATH "$program" selftest
    done
    RANDGRID_FOREIGN_MPIRUN=$foreign RANDGRID_BUILD=$build "$python" -m pytest "$root/tests/cli" "$root/tests/stacks"
)

# The system gets only what the package depends on.
test_debian_package() {
    configure -DRANDGRID_CUDA=OFF
    compile
    rm -rf "$prefix"
    debootstrap --variant=minbase "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$prefix" >/dev/null
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$prefix/tmp" >/dev/null
    unshare --mount bash -e /dev/stdin "$prefix" <<'END'
for folder in dev proc sys; do mount --rbind "/$folder" "$1/$folder"; done
chroot "$1" sh -ec '
    cd /tmp
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ./randgrid_*.deb >/dev/null
    mpirun --allow-run-as-root --oversubscribe -n 2 randgrid generate x.h5 --seed 1 --count 2^22
    randgrid verify x.h5' </dev/null
END
}

for stack in "$@"; do
    echo "== $stack"
    prefix=$stacks/$stack
    build=$stacks/build-$stack
    case $stack in
    openmpi5)
        install 'openmpi=5' 'hdf5=2.*=mpi_openmpi*' xxhash
        test_mpi "$stacks/mpich/bin/mpirun" -DHDF5_DIR="$prefix/lib/cmake/hdf5"
        ;;
    mpich)
        install mpich 'hdf5=1.14.6=mpi_mpich*' xxhash
        test_mpi "$(command -v mpirun)" -DHDF5_DIR="$prefix"
        ;;
    cuda)
        configure -DRANDGRID_TESTS=ON -DRANDGRID_CUDA=ON
        compile --target randgrid
        ctest --test-dir "$build" --output-on-failure -R '^product_cuda_gates$'
        ;;
    cuda12)
        install cuda-nvcc-impl=12.0 cuda-cudart-static=12.0 cuda-cudart-dev=12.0
        configure -DRANDGRID_TESTS=ON -DRANDGRID_CUDA=ON -DCMAKE_CUDA_COMPILER="$prefix/bin/nvcc" \
            -DCUDAToolkit_ROOT="$prefix"
        compile
        ctest --test-dir "$build" --output-on-failure -R '^(gpu_|standin_.*late|product_cuda_gates)'
        ;;
    xxhash07)
        install xxhash=0.7.2
        refusal=$(configure -DRANDGRID_CUDA=OFF -DCMAKE_PREFIX_PATH="$prefix" 2>&1 || true)
        grep "is 0.7" <<<"$(tr -s ' \n' ' ' <<<"$refusal")"
        ;;
    debian)
        test_debian_package
        ;;
    *)
        echo "unknown stack: $stack" >&2
        exit 2
        ;;
    esac
done
