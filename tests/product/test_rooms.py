"""Each room of docs/architecture.md uses only those before it, and only the program prints."""

import re

from harness import BUILD, ROOT, execute

ROOMS = ["maths", "base", "generators", "distributions", "recipe", "cpu", "cuda", "api"]
ROOMS += ["text", "mpi", "io", "io/file", "job", "guest", "cli"]


def sources(room):
    folder = ROOT / room if (ROOT / room).is_dir() else ROOT / "src" / room
    return [path for path in folder.iterdir() if path.suffix in (".c", ".h", ".cu", ".cuh")]


def test_includes_go_one_way():
    for place, room in enumerate(ROOMS):
        for path in sources(room):
            used = re.findall(r'^#include "(.*)/', path.read_text(), re.MULTILINE)
            assert set(used) <= set(ROOMS[: place + 1]), path


def test_the_back_ends_see_no_recipe():
    for path in sources("cpu") + sources("cuda"):
        assert "randgrid_recipe" not in path.read_text(), path


def test_the_later_rooms_name_no_generator():
    for room in ("mpi", "io", "io/file", "job", "guest", "cli"):
        for path in sources(room):
            assert not re.search("RANDGRID_M[RT]|RG_FAMILY|rg_mrg|rg_twister", path.read_text()), (
                path
            )


def test_jobs_neither_print_nor_exit_nor_start_mpi():
    libraries = [BUILD / "librandgrid_jobs.a", BUILD / "librandgrid.a"]
    libraries.append(BUILD / "CMakeFiles/randgrid_hdf5.dir/src/guest/hdf5.c.o")
    symbols = execute(["nm", "-u", "--format=just-symbols", *libraries]).stdout
    forbidden = "stdout stderr printf __printf_chk puts exit _exit setenv sigaction"
    forbidden += " MPI_Init_thread MPI_Finalize MPI_Abort ompi_mpi_comm_world"
    assert "MPI_Bcast" in symbols and not set(forbidden.split()) & set(symbols.split())
