"""A launcher that belongs to another MPI than the program does."""

import os

import pytest

from harness import command, execute, only_message

MPIRUN = os.environ.get("RANDGRID_FOREIGN_MPIRUN", "")


@pytest.mark.skipif(not os.path.exists(MPIRUN), reason="needs the mpirun of another MPI")
def test_it_never_runs_separate_copies():
    result = execute([MPIRUN, "-n", "3", *command("generate x.h5 --seed 1 --count 9")], code=None)
    assert result.returncode != 0 and os.listdir() == []
    if "randgrid: " in result.stderr:  # unless MPI_Init itself refused
        assert "3 separate copies" in only_message(result)
