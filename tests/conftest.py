import os
import sys
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("cluster", "harness")

# The Python package, as the build lays it out.
packages = str(Path(os.environ.get("RANDGRID_BUILD", "build")).resolve() / "python")
sys.path.insert(0, packages)

# Copies of mpirun that start together can trip over a shared folder.
mpi_folder = tempfile.TemporaryDirectory()

os.environ.update(
    PYTHONPATH=packages,
    OMPI_MCA_orte_tmpdir_base=mpi_folder.name,
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_plm="isolated",
    HWLOC_COMPONENTS="-pci",  # Looking up the names of PCI devices slows every start of MPI.
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_odls_base_sigkill_timeout="0",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    PRTE_MCA_hwloc_default_binding_policy="none",
    RANDGRID_GPU_START_SECONDS="0",  # so that `auto` takes a GPU for the tests' small jobs
    ASAN_OPTIONS="detect_leaks=0:verify_asan_link_order=0",  # Open MPI leaks by design
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_sessionfinish(session, exitstatus):
    """Let CTest report a file as skipped when all of it was."""
    mpi_folder.cleanup()
    counts = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and "passed" not in counts:
        session.exitstatus = 77
