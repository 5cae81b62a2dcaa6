"""Each module of docs/architecture.md uses only those before it, and only the program prints."""

import graphlib
import re

from harness import BUILD, ROOT, execute

MODULES = ["maths", "base", "generators", "distributions", "recipe", "cpu", "cuda", "text"]
MODULES += ["api", "mpi", "io", "io/file", "job", "stats", "hdf5_api", "cli"]


def sources(module):
    folder = ROOT / module if (ROOT / module).is_dir() else ROOT / "src" / module
    return [path for path in folder.iterdir() if path.suffix in (".c", ".h", ".cu", ".cuh")]


def test_includes_go_one_way():
    for place, module in enumerate(MODULES):
        for path in sources(module):
            used = re.findall(r'^#include "(.*)/', path.read_text(), re.MULTILINE)
            assert set(used) <= set(MODULES[: place + 1]), path


def test_no_files_include_each_other_in_a_circle():
    """A header and the source file of the same name count as one."""
    uses = {}
    for module in MODULES:
        for path in sources(module):
            name = f"{module}/{path.stem}"
            included = re.findall(r'^#include "(.*)\.\w+"', path.read_text(), re.MULTILINE)
            uses.setdefault(name, set()).update(set(included) - {name})
    order = list(graphlib.TopologicalSorter(uses).static_order())  # which raises at a circle
    assert order.index("recipe/recipe") < order.index("job/generate")


def test_the_back_ends_see_no_recipe():
    for path in sources("cpu") + sources("cuda"):
        assert "randgrid_recipe" not in path.read_text(), path


def test_the_later_modules_name_no_generator():
    for module in ("mpi", "io", "io/file", "job", "stats", "hdf5_api", "cli"):
        for path in sources(module):
            assert not re.search("RANDGRID_M[RT]|RG_FAMILY|rg_mrg|rg_twister", path.read_text()), (
                path
            )


def test_jobs_neither_print_nor_exit_nor_start_mpi():
    libraries = [BUILD / "librandgrid_jobs.a", BUILD / "librandgrid.a"]
    libraries.append(BUILD / "CMakeFiles/randgrid_hdf5.dir/src/hdf5_api/hdf5.c.o")
    symbols = execute(["nm", "-u", "--format=just-symbols", *libraries]).stdout
    forbidden = "stdout stderr printf __printf_chk puts exit _exit setenv sigaction"
    forbidden += " MPI_Init_thread MPI_Finalize MPI_Abort ompi_mpi_comm_world"
    assert "MPI_Bcast" in symbols and not set(forbidden.split()) & set(symbols.split())
