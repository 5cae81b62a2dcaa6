"""The installed product and the examples, used from outside the checkout."""

import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from harness import (
    BUILD,
    PROGRAM,
    RECIPE,
    ROOT,
    assert_runs_the_main_job,
    execute,
    fingerprint,
    printed,
    report,
    run,
    unbroken,
)

FIRST_DRAW = """
#include <randgrid/randgrid.h>
int main(void) {
    randgrid_recipe recipe;
    uint32_t draw = 0;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, RANDGRID_BITS);
    float wrong[2][2];
    return randgrid_fill(&recipe, 0, 1, &draw) != RANDGRID_OK || draw != 545508589 ||
           randgrid_fill(&recipe, 0, 1, wrong) != RANDGRID_BAD_ARGUMENT ||
           randgrid_fill_device(&recipe, 0, 1, wrong, NULL) != RANDGRID_BAD_ARGUMENT ||
           randgrid_fill_device(&recipe, 0, 0, NULL, 0) != RANDGRID_OK ||
           randgrid_fill(&recipe, 0, 1, (void *)wrong) != RANDGRID_OK;
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An install that has been moved, as an unpacked package is."""
    folder = tmp_path_factory.mktemp("package")
    execute(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder])
    (package,) = folder.glob("*.tar.gz")
    execute(["tar", "-xf", package, "-C", folder])
    with tarfile.open(package) as archive:
        return folder / archive.getnames()[0].split("/")[0]


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    out = tmp_path_factory.mktemp("examples")
    installed = prefix / "share/doc/randgrid/examples"
    execute(["cmake", "-S", installed, "-B", out, f"-DCMAKE_PREFIX_PATH={prefix}"])
    execute(["cmake", "--build", out])
    return out


def build_consumer(lines, *settings):
    Path("main.c").write_text(FIRST_DRAW)
    project = ["cmake_minimum_required(VERSION 3.21)", "project(user C)", *lines]
    Path("CMakeLists.txt").write_text("\n".join(project))
    execute(["cmake", "-B", "b", *settings])
    execute(["cmake", "--build", "b", "--parallel", "2"])
    execute(["b/user"])


def test_the_package_runs_the_main_job(prefix):
    assert_runs_the_main_job(prefix)
    assert (prefix / "share/man/man1/randgrid.1").exists()
    assert (prefix / "share/bash-completion/completions/randgrid").exists()


@pytest.mark.parametrize(
    "name, header", [("randgrid", "randgrid bindings quantile_arrays"), ("randgrid_hdf5", "hdf5")]
)
def test_a_library_exports_only_its_header(prefix, name, header):
    (library,) = prefix.glob(f"lib*/**/lib{name}.so")
    symbols = execute(["nm", "-D", "--defined-only", "--format=just-symbols", library]).stdout
    header = "".join((prefix / f"include/randgrid/{each}.h").read_text() for each in header.split())
    for_c = {symbol for symbol in symbols.split() if not symbol.startswith("randgrid_fortran_")}
    assert for_c == set(re.findall(r"^RANDGRID_API[^(]*?(\w+)\(", header, re.M))


def test_the_library_needs_no_mpi(prefix):
    (library,) = prefix.glob("lib*/**/librandgrid.so")
    dynamic = execute(["readelf", "-d", library]).stdout
    assert "[librandgrid.so.2]" in dynamic and not re.search("mpi|hdf5|cuda|stdc|gomp", dynamic)


@pytest.mark.parametrize(
    "compiler", ["gcc -std=c99", "g++ -std=c++11 -x c++", "clang -std=c11", "clang++ -x c++"]
)
def test_pkg_config_and_a_strict_compiler(prefix, compiler):
    (settings,) = prefix.glob("lib*/**/randgrid.pc")
    Path("main.c").write_text(FIRST_DRAW)
    strict = "-pedantic -Wall -Wextra -Wconversion -Werror"
    script = f"{compiler} {strict} main.c $(pkg-config --cflags --libs randgrid) && ./a.out"
    execute(["sh", "-c", script], env={"PKG_CONFIG_PATH": str(settings.parent)})


def test_nvcc_takes_pkg_configs_flags_and_the_threads_own_default_stream(prefix):
    if not (nvcc := os.environ.get("RANDGRID_NVCC")):
        pytest.skip("built without the CUDA Toolkit")
    Path("main.cu").write_text(
        f"{FIRST_DRAW}\n#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM\n#error\n#endif\n"
    )
    execute(
        [built_by_pkg_config(prefix, f"{nvcc} --default-stream per-thread", "main.cu", "randgrid")]
    )


@pytest.mark.parametrize(
    "language, name, source, target",
    [
        ("CXX", "main.cpp", "#include <randgrid/hdf5.h>\nint main() { return !H5open(); }", "hdf5"),
        ("Fortran", "main.f90", "use randgrid_hdf5\nend", "hdf5_fortran"),
    ],
)
def test_a_project_without_c_finds_the_hdf5_component(prefix, language, name, source, target):
    if (
        language == "Fortran"
        and not (prefix / "include/randgrid/fortran/randgrid_hdf5.mod").exists()
    ):
        pytest.skip("built without MPI for Fortran")
    Path(name).write_text(source)
    Path("CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.21)
        project(user {language})
        find_package(randgrid 2 REQUIRED COMPONENTS hdf5)
        add_executable(user {name})
        target_link_libraries(user randgrid::{target})"""
    )
    execute(["cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}"])
    execute(["cmake", "--build", "b"])


def test_find_package_gives_the_static_library(prefix):
    lines = ["find_package(randgrid 2.0 REQUIRED)", "add_executable(user main.c)"]
    linked = "target_link_libraries(user randgrid::randgrid_static)"
    build_consumer([*lines, linked], f"-DCMAKE_PREFIX_PATH={prefix}")


def test_fetch_content_gives_an_install_that_runs_the_main_job():
    shutil.copytree(ROOT, "upstream", ignore=shutil.ignore_patterns(".*", "build*", "*.h5"))
    upstream = Path("upstream").resolve().as_uri()
    git = "git -c user.name=test -c user.email=test@localhost"
    execute(
        ["sh", "-c", f"git init -q -b main && git add -A && {git} commit -qm all"], cwd="upstream"
    )
    build_consumer(
        [
            "include(FetchContent)",
            f"FetchContent_Declare(randgrid GIT_REPOSITORY {upstream} GIT_TAG main)",
            "FetchContent_MakeAvailable(randgrid)",
            "add_executable(user main.c)",
            "target_link_libraries(user randgrid::randgrid)",
        ],
        "-DRANDGRID_CUDA=OFF",
        "-DCMAKE_C_FLAGS=-O3 -march=native -ffast-math",  # which must change no bit
    )
    execute(["cmake", "--install", "b", "--prefix", "installed"])
    assert_runs_the_main_job(Path("installed").resolve())
    result = run("devices --backend cuda", program="installed/bin/randgrid", code=1)
    assert "built without CUDA" in result.stderr


def configure(*settings, code):
    off = ["-DRANDGRID_CUDA=OFF", "-DRANDGRID_FORTRAN=OFF"]
    result = execute(["cmake", "-S", ROOT, "-B", "b", *off, *settings], code=code)
    return " ".join(result.stderr.split())


@pytest.mark.parametrize("is_parallel", [False, True])
def test_hdf5s_header_says_whether_it_is_parallel(is_parallel):
    """HDF5 2's package does not say so in the way that CMake looks for."""
    lines = ["HDF5_FOUND ON", "HDF5_VERSION 2.0.0", f"HDF5_INCLUDE_DIRS {os.getcwd()}"]
    Path("FindHDF5.cmake").write_text("".join(f"set({line})\n" for line in lines))
    Path("H5pubconf.h").write_text("#define H5_HAVE_PARALLEL 1\n" * is_parallel)
    said = configure(f"-DCMAKE_MODULE_PATH={os.getcwd()}", code=int(not is_parallel))
    assert ("is serial" in said) != is_parallel


def test_a_wrong_hdf5_dir_is_not_passed_over():
    assert "has neither" in configure(f"-DHDF5_DIR={os.getcwd()}", code=1)


def test_an_old_xxhash_is_refused_when_building_and_when_loaded():
    Path("xxhash.h").write_text("#define XXH_VERSION_MAJOR 0\n#define XXH_VERSION_MINOR 7\n")
    assert "is 0.7" in configure(f"-DXXHASH_INCLUDE_DIR={os.getcwd()}", code=1)
    Path("old.c").write_text("unsigned XXH_versionNumber(void) { return 702; }")
    execute(["cc", "-shared", "old.c", "-o", "old.so"])
    result = run("digest --seed 1 --count 1", env={"LD_PRELOAD": "./old.so"}, code=1)
    assert "0.7.2" in result.stderr


def test_the_local_script_makes_and_describes_a_dataset():
    result = execute([ROOT / "jobs/local.sh", "x.h5", *RECIPE.split()])
    assert "To make it again" in result.stdout and fingerprint("x.h5") == unbroken()


def test_the_asian_option(examples):
    prices = {run("", ranks, program=examples / "asian_option").stdout for ranks in (1, 3, 7)}
    assert len(prices) == 1
    run("generate paths.h5 --seed 1 --distribution normal --nb 512 --nt 256 --np 64")
    lines = execute([sys.executable, ROOT / "examples/asian_option.py", "paths.h5"]).stdout
    found = {name: float(value) for name, value in map(str.split, lines.splitlines())}
    assert found["arithmetic"] == pytest.approx(float(prices.pop().split()[1]), rel=1e-12)
    assert abs(found["geometric"] - found["closed_form"]) < 3 * found["standard_error"] < 0.1


def test_quasi_random_paths_agree_on_the_price_with_a_far_smaller_error(examples):
    rows = [line.split(",") for line in execute([examples / "quasi_paths"]).stdout.splitlines()]
    pseudo, quasi, bridged = (np.array(row[2:], float) for row in rows if row[1] == "16384")
    assert abs(pseudo[0] - bridged[0]) < 4 * pseudo[1] and abs(quasi[0] - bridged[0]) < 4 * quasi[1]
    assert bridged[2] < quasi[2] < pseudo[2] and bridged[2] < pseudo[2] / 15


def figures_in(text):
    return {name: float(value) for name, value in map(str.split, text.splitlines())}


def test_the_thermostat_has_one_trajectory_and_the_right_temperature(examples):
    (output,) = {run("", ranks, program=examples / "thermostat").stdout for ranks in (1, 3)}
    found = figures_in(output)
    assert abs(found["temperature"] - 1.5) < 3 * found["standard_error"] < 0.05


def test_tau_leaping_settles_to_poisson_populations(examples):
    found = figures_in(execute([examples / "tau_leaping"]).stdout)
    assert abs(found["population"] - found["expected"]) < 3 * found["expected"] ** 0.5
    assert found["variance_over_mean"] == pytest.approx(1, abs=0.03)


def test_fortran_draws_by_id(prefix):
    folder = prefix / "include/randgrid/fortran"
    if not folder.exists():
        pytest.skip("built without a Fortran compiler")
    (library,) = prefix.glob("lib*/librandgrid_fortran.a")
    links = [library, f"-L{library.parent}", f"-Wl,-rpath,{library.parent}", "-lrandgrid"]
    execute(["gfortran", "-O2", f"-I{folder}", ROOT / "tests/product/fortran_draws.f90", *links])
    found = np.array(execute(["./a.out"]).stdout.split(), float)

    def path(options, dtype=np.float64):
        keys = "--seed 1 --stream kick --replicate 2 --epoch 3 --sequence-version 1"
        return printed(f"--generator philox {keys} --shape 5,20 {options}", dtype)[80:]

    u = path("--distribution uniform")
    wanted = [path("--distribution normal")[0], path("--distribution exponential")[1], u[2]]
    wanted += [1 + int(1000 * u[3]), stats.poisson.ppf(u[4], 1e4), stats.binom.ppf(u[5], 5000, 0.3)]
    wanted += [stats.gamma.ppf(u[6], 2.5), stats.beta.ppf(u[7], 2, 3)]
    wanted += [path("--distribution normal --type float32", np.float32)[16]]
    wanted += [*stats.gamma.ppf([0.25, 0.75], [1, 9])]
    rows = printed("--generator philox --seed 0 --distribution normal --shape 100,5").reshape(
        100, 5
    )
    np.testing.assert_allclose(found, [*wanted, *rows[[99, 7], 1:4].flat], 1e-11)


def test_fortran_sees_the_axes_reversed(examples):
    if not (examples / "fortran_paths").exists():
        pytest.skip("built without a Fortran compiler")
    path = np.array(execute([examples / "fortran_paths"]).stdout.split(), float)
    values = printed("--seed 3 --distribution normal --nb 3 --nt 2 --np 5").reshape(3, 5, 2)
    assert np.array_equal(path, values[2, :, 1])


@pytest.mark.parametrize("example", ["field", "fortran_field"])
def test_a_field_is_the_same_on_any_decomposition(examples, example):
    if not (examples / example).exists():
        pytest.skip("built without MPI for Fortran")
    recipe = "--generator philox --distribution normal --seed 1 --stream density --shape 10,9,8"
    for ranks in (1, 4, 6):
        found = np.array(run("", ranks, program=examples / example).stdout.split(), float)
        assert np.array_equal(found, printed(recipe))


@pytest.mark.parametrize("example, ranks", [("particles", 3), ("fortran_particles", 2)])
def test_a_particle_code_writes_its_inputs(examples, example, ranks):
    if not (examples / example).exists():
        pytest.skip("built without MPI and HDF5 for Fortran")
    run("", ranks, program=examples / example)
    run("overlap particles.h5")
    Path("t").write_text("1 0\n2 7.5\n5 0")
    inputs = [
        "energy --shape particle=4e5 --distribution tabulated --table t",
        "position --shape particle=4e5,component=3 --high 100",
        "velocity --shape particle=4e5,component=3 --distribution normal --stddev 0.5",
    ]
    wanted = [report(f"digest --generator philox --seed 2026 --stream {each}") for each in inputs]
    found = report("verify particles.h5")["datasets"]
    assert [each["digest"] for each in found] == [each["digest"] for each in wanted]


def built_by_pkg_config(prefix, compiler, source, package):
    (settings,) = prefix.glob("lib*/**/randgrid.pc")
    script = f"{compiler} {source} $(pkg-config --cflags --libs {package})"
    execute(["sh", "-c", script], env={"PKG_CONFIG_PATH": str(settings.parent)})
    return "./a.out"


def test_pkg_config_for_the_hdf5_library_and_its_fortran_module(prefix):
    if execute(["pkg-config", "hdf5-openmpi"], code=None).returncode:
        pytest.skip("pkg-config does not know the parallel HDF5")
    source = ROOT / "examples/particles.c"
    execute([built_by_pkg_config(prefix, "mpicc", source, "randgrid-hdf5 hdf5-openmpi")])
    if not (prefix / "include/randgrid/fortran/randgrid_hdf5.mod").exists():
        pytest.skip("built without MPI for Fortran")
    source = f"{ROOT}/tests/product/fortran_guest.f90 -lhdf5_fortran"
    program = built_by_pkg_config(prefix, "mpifort", source, "randgrid-hdf5-fortran hdf5-openmpi")
    assert run("", program=program).stdout.split() == ["1.0", "2026"]


def test_fortran_has_tables_and_whole_numbers(prefix):
    if not (prefix / "include/randgrid/fortran").exists():
        pytest.skip("built without a Fortran compiler")
    source = ROOT / "tests/product/fortran_tables.f90"
    built_by_pkg_config(prefix, "gfortran -std=f2018", source, "randgrid-fortran")
    Path("t").write_text("1 0\n2 7\n5 0")
    recipe = "--generator philox --seed 0 --count 10 --distribution"
    wanted = [
        printed(f"{recipe} tabulated --table t"),
        printed(f"{recipe} categorical --weights 1,0,3", np.int64),
        printed(f"{recipe} binomial --trials 100 --probability 0.25", np.int64),
        printed(f"{recipe} histogram --table t"),
        printed(f"{recipe} normal --bridge --factors 2 --times 1,3,6,12,24"),
    ]
    assert np.array_equal(np.array(execute(["./a.out"]).stdout.split(), float), np.ravel(wanted))


def test_r_draws_are_reproduced():
    """From R 4.2.2, after set.seed(42), and then after nextRNGStream and nextRNGSubStream."""
    script = [
        ROOT / "examples/from_r.sh",
        "10407 -2133391687 507561766 1260545903 1362917092 -1772566379 -1344458670",
    ]
    for more, wanted in [
        (["3"], "0x1.6409276147701p-3 0x1.1c06e4dac59ap-1 0x1.eefa698e2b75dp-2"),
        (
            ["2", "--seed", "1", "--first-substream", "1"],
            "0x1.fd35222fbb2bdp-1 0x1.5751dd12f283bp-1",
        ),
    ]:
        found = execute([*script, *more], env={"RANDGRID": str(PROGRAM)}).stdout
        assert list(map(float, found.split())) == list(map(float.fromhex, wanted.split()))
