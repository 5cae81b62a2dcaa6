"""--shape, the dimension scales, and print's --select and --path."""

import os
import shlex

import h5py
import numpy as np
import pytest
import xarray

from harness import TILE, execute, fingerprint, flip_bit, only_message, printed, report, run

STUDY = "--generator philox --distribution normal --seed 1"
SHAPE = "--shape path=1700,step=64,factor=5"


@pytest.mark.parametrize("generator", ["philox", "mrg32k3a", "mtgp32", "mt19937"])
def test_a_shape_is_a_view_of_the_layout(generator):
    recipe = f"--generator {generator} --seed 3"
    spacing = "--spacing substream" if generator == "mrg32k3a" else ""
    wanted = printed(f"{recipe} --nb 4 --np 30 {spacing}")
    assert np.array_equal(printed(f"{recipe} --shape 4,5,6"), wanted)
    assert np.array_equal(printed(f"{recipe} --shape n=50"), printed(f"{recipe} --count 50"))


@pytest.mark.parametrize(
    "text",
    ["16,8,2", "16x8x2", "16 X 8 X 2", "(16, 8, 2)", "[16,8,2,]", "2^4*8*2", "2**4 8 2", "0x10,8,2"]
    + ["16×8×2", " 1.6e1;8;2\r", "c(16, 8, 2)", "axis_0=16,8,2"],
)
def test_shapes_as_people_type_them(text):
    found = report(["digest", "--seed=1", "--shape", text])
    assert (found["shape"], found["axis_names"]) == ([16, 8, 2], ["axis_0", "axis_1", "axis_2"])


@pytest.mark.parametrize(
    "text", ["y=4,x=3", "y = 4, x = 3", "y=4 x=3", "(y: 4, x: 3)", "{'y': 4, 'x': 3}"]
)
def test_names_as_people_type_them(text):
    found = report(["digest", "--seed=1", "--shape", text])
    assert (found["shape"], found["axis_names"]) == ([4, 3], ["y", "x"])


@pytest.mark.parametrize(
    "options, words",
    [
        ("--shape a=2,a=3", "two axes named 'a'"),
        ("--shape axis_1=2,3", "two axes named 'axis_1'"),
        ("--shape a/b=2", "slash"),
        ("--shape .=2", "netCDF"),
        ("--shape =2", "name is empty"),
        ("--shape values=2", "taken"),
        (f"--shape {'n' * 64}=2", "longer than 63"),
        ("--shape 'a\tb=2'", "control character"),
        ("--shape 5,0", "length of 0"),
        ("--shape 5x0x10", "length of 0"),
        ("--shape 1,024", "thousands"),
        ("--shape 5,,3", "whole lengths"),
        ("--shape 5x", "whole lengths"),
        ("--shape 5,-3", "whole lengths"),
        ("--shape 5.5", "whole lengths"),
        ("--shape '(5,3'", "whole lengths"),
        ("--shape ''", "empty"),
        ("--shape 2^32,2^32,2", "more than 2^60"),
        ("--shape 1,1,1,1,1,1,1,1,1", "more than 8 axes"),
        ("--shape 5 --count 5", "in place of --count"),
        ("--shape 5,3 --nb 5", "in place of --nb"),
    ],
)
def test_a_bad_shape_is_refused_and_nothing_is_made(options, words):
    message = only_message(run(f"generate x.h5 --seed 1 {options}", code=2))
    assert "--shape" in message and words in message and not os.listdir()


@pytest.mark.parametrize(
    "size, sizes",
    [
        (SHAPE, dict(path=1700, step=64, factor=5)),
        ("--shape 3,3", dict(axis_0=3, axis_1=3)),
        ("--shape 'tile=2,é \"x\"=1'", {"tile": 2, 'é "x"': 1}),
        ("--nb 2 --nt 2 --np 2 --generator mrg32k3a", dict(block=2, point=2, thread=2)),
        ("--count 7 --generator mrg32k3a", dict(point=7)),
    ],
)
def test_xarray_and_netcdf_know_the_axes(size, sizes):
    run(f"generate x.h5 --seed 1 {size}", 2)
    tile = "tile_" if "tile" in sizes else "tile"
    for engine in ("netcdf4", "h5netcdf"):
        with xarray.open_dataset("x.h5", engine=engine) as opened:
            assert dict(opened["values"].sizes) == sizes and opened["values"].dims == tuple(sizes)
            assert set(opened.dims) == {*sizes, tile}
            assert set(opened.variables) == {"values", "checksums", "done"}
            assert np.array_equal(opened["values"].data.ravel(), printed(f"--seed 1 {size}"))
    with h5py.File("x.h5") as file:
        for axis, name in enumerate(sizes):
            assert file[name].id.get_storage_size() == 0
            assert h5py.h5ds.is_attached(file["values"].id, file[name].id, axis)
        assert h5py.h5ds.is_attached(file["done"].id, file[tile].id, 0)
    if size == SHAPE:
        assert "values(path, step, factor)" in execute(["ncdump", "-h", "x.h5"]).stdout


def test_eight_axes_are_written_alike_on_any_ranks():
    recipe = f"{STUDY} --shape 7,3,5,11,2,13,9,7"
    run(f"generate 1.h5 {recipe}")
    run(f"generate 3.h5 {recipe}", 3)
    assert fingerprint("1.h5") == fingerprint("3.h5")
    with h5py.File("3.h5") as file:
        assert np.array_equal(file["values"][:].ravel(), printed(recipe))


def test_reports_speak_in_the_users_axes():
    run(f"generate x.h5 {STUDY} {SHAPE}")
    assert "(path, step, factor) = (1700, 64, 5)" in run("info x.h5").stdout
    assert "corr. along factor" in run("stats x.h5").stdout
    values = printed("--like x.h5").reshape(1700, 64, 5)
    for axis, found in enumerate(report("stats x.h5")["axis_correlations"]):
        along = np.moveaxis(values, axis, 0)
        assert found["value"] == pytest.approx(np.mean(along[1:] * along[:-1]))
    flip_bit("x.h5", "values", 8 * TILE)
    assert "bad: tile 1, path 1638 to 1699" in run("verify x.h5", code=1).stdout
    (bad,) = report("verify x.h5", code=1)["bad_tiles"]
    assert (bad["axis"], bad["first_index"], bad["last_index"]) == ("path", 1638, 1699)


@pytest.mark.parametrize("spacing", ["", "--spacing packed"])
def test_the_printed_command_makes_the_file_again(spacing):
    shape = """--shape "it's \\"$x\\"=3,y=2" """
    run(f"generate x.h5 --seed 1 {shape} {spacing}")
    found = report("info x.h5")
    assert found["recipe"]["axis_names"] == ['it\'s "$x"', "y"]
    assert report(shlex.split(found["command"])[1:])["status"] == "unchanged"
    assert "differs in --shape." in run("generate x.h5 --like x.h5 --shape 3,2", code=2).stderr


def test_like_takes_another_size():
    run("generate x.h5 --seed 1 --shape a=3,b=2")
    assert report("digest --like x.h5 --nb 5")["shape"] == [5, 2, 1]
    assert report("digest --like x.h5 --count 5")["axis_names"] == ["point"]
    grown = printed("--like x.h5 --shape a=4,b=5").reshape(4, 5)
    assert np.array_equal(grown[:3, :2].ravel(), printed("--like x.h5"))


@pytest.mark.parametrize("generator", ["philox", "mrg32k3a", "mt19937"])
def test_selections_are_numpys(generator):
    recipe = f"--generator {generator} --seed 1 {SHAPE}"
    z = printed(recipe).reshape(1700, 64, 5)
    for text, wanted in [
        ("1000,0:64,:", z[1000]),
        ("path=1000", z[1000]),
        ("factor=2,path=:3", z[:3, :, 2]),
        ("[:, 1:, -1]", z[:, 1:, -1]),
        ("step=-2:", z[:, -2:]),
        ("3:-3,:,1:4", z[3:-3, :, 1:4]),
    ]:
        assert np.array_equal(printed(f"{recipe} --select '{text}'"), wanted.ravel()), text
    assert np.array_equal(printed(f"{recipe} --path 7"), z[7].ravel())
    assert np.array_equal(printed(f"{recipe} --select :,0,0 --limit 9"), z[:9, 0, 0])


def test_a_path_in_any_layout():
    recipe = "--seed 1 --nb 2 --nt 3 --np 70001"
    values = printed(recipe).reshape(2, 70001, 3)
    assert np.array_equal(printed(f"{recipe} --path 5"), values[1, :, 2])
    assert np.array_equal(printed(f"{recipe} --select thread=1,point=:2"), values[:, :2, 1].ravel())
    far = printed(f"{STUDY} --shape 2^40,252 --path {2**40 - 1}")
    assert np.array_equal(far, printed(f"{STUDY} --count 252 --first-substream {2**40 - 1}"))


@pytest.mark.parametrize(
    "options, words",
    [
        ("--select 1700", "1700 is out of range for 'path'"),
        ("--select 0,0:65", "65 is out of range for 'step'"),
        ("--select -1701", "out of range"),
        ("--select 5:5", "empty"),
        ("--select ::2", "no step"),
        ("--select 0,,0", "nothing for 'step'"),
        ("--select 0,0,0,0", "3 axes"),
        ("--select time=0", "only path, step, factor"),
        ("--select 0,path=1", "twice"),
        ("--select 0 --first 1", "only one of"),
        ("--path 1700", "past the last path"),
    ],
)
def test_a_bad_selection_is_refused(options, words):
    result = run(f"print {STUDY} {SHAPE} {options}", code=2)
    assert words in only_message(result) and not result.stdout
