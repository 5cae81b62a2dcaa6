"""The ways in which a site installs randgrid: beside its modules, or as a Debian package."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness import BUILD, PROGRAM, ROOT, assert_runs_the_main_job, execute, run

DEBIANS_HDF5 = Path("/usr/include/hdf5/openmpi")
pytestmark = pytest.mark.skipif(not DEBIANS_HDF5.exists(), reason="needs Debian's packages")


def loaded_by(program):
    return dict(re.findall(r"(\S+) => (/.*) \(0x", execute(["ldd", program]).stdout))


def make_modules():
    """Copies of the system's libraries, which do not lead to each other. Only MPI loads hwloc."""
    contents = {"mpi": "mpi|open-", "hdf5": "hdf5", "xxhash": "xxhash", "hwloc": "hwloc"}
    copies = {}
    for module, pattern in contents.items():
        folder = Path("modules", module, "lib").resolve()
        folder.mkdir(parents=True)
        for name, path in loaded_by(PROGRAM).items():
            if re.match(f"lib({pattern})", name):
                copies[name] = str(shutil.copy(path, folder / name))
                (folder / re.sub(r"(_openmpi)?\.so.*", ".so", name)).symlink_to(name)
    shutil.copytree(DEBIANS_HDF5, "modules/hdf5/include")
    prefixes = [str(Path("modules", module).resolve()) for module in contents]
    folders = ":".join(f"{prefix}/lib" for prefix in prefixes)
    return copies, {
        "CMAKE_PREFIX_PATH": ":".join(prefixes),
        "LIBRARY_PATH": folders,
        "LD_LIBRARY_PATH": folders,
        "OMPI_LDFLAGS": f"-L{prefixes[0]}/lib",
        "HDF5_ROOT": prefixes[1],
    }


def test_an_install_beside_modules_runs_without_them(monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    copies, modules = make_modules()
    settings = ["-DRANDGRID_CUDA=OFF", "-DRANDGRID_FORTRAN=OFF", "-DCMAKE_BUILD_TYPE=None"]
    execute(["cmake", "-S", ROOT, "-B", "b", *settings], env=modules)
    execute(["cmake", "b"])  # as happens by itself after an update, with no module loaded
    execute(["cmake", "--build", "b", "--parallel", "2"], env=modules)
    prefix = Path("opt").resolve()
    execute(["cmake", "--install", "b", "--prefix", prefix])
    shutil.rmtree("b")

    (library,) = prefix.glob("lib*/librandgrid_hdf5.so")
    assert len(copies) >= 4
    for installed in (prefix / "bin/randgrid", library):
        assert copies.items() <= loaded_by(installed).items()
    assert Path(loaded_by(library)["librandgrid.so.2"]).parent == library.parent
    assert_runs_the_main_job(prefix)


def test_the_debian_package_installs_and_runs_the_main_job():
    execute(["cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", "-B", os.getcwd()])
    version = run("--version").stdout.split()[1]
    (package,) = Path().glob(f"randgrid_{version}_*.deb")
    needs = execute(["dpkg-deb", "--field", package, "Depends"]).stdout
    assert all(each in needs for each in ("openmpi-bin", "libhdf5-openmpi", "libxxhash"))
    assert not re.search("cuda|nvidia|-dev", needs)

    # A root of its own, whose list of packages is this machine's, leaves the machine as it was.
    root = Path("root").resolve()
    (root / "var/lib/dpkg").mkdir(parents=True)
    shutil.copy("/var/lib/dpkg/status", root / "var/lib/dpkg")
    settings = [f"--root={root}", f"--log={root}/log", "--force-not-root", "--force-bad-path"]
    # Its one script runs ldconfig, for which that root has no shell.
    execute(["dpkg", *settings, "--unpack", package])
    (root / "var/lib/dpkg/info/randgrid.postinst").unlink()
    execute(["dpkg", *settings, "--configure", "randgrid"])
    assert "PATH)" not in execute(["readelf", "-d", root / "usr/bin/randgrid"]).stdout
    assert_runs_the_main_job(root / "usr")
