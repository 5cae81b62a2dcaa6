"""The lazy array beside the program's values and NumPy's indexing."""

import pickle
import shlex
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import randgrid
from harness import execute, printed, report, run, run_in_control_group

PHILOX = dict(generator="philox", seed=1)
RECIPES = [
    dict(**PHILOX, distribution="normal", shape=(7, 30, 4), type="float32"),
    dict(**PHILOX, distribution="integer", max=99, nb=3, nt=5, np=40, spacing="packed"),
    dict(seed=2, shape=dict(a=3, b=1, c=6, d=5, e=2), stream="é x"),
    dict(seed=2, count=90, no_stream=True, epoch=5, first_substream=3),
    dict(seed=2, count=900, resolution=53, distribution="gamma", alpha=0.3),
    dict(seed=2, nb=4, nt=6, np=17, distribution="bits", state=[1, 2, 3, 4, 5, 6]),
    dict(generator="mtgp32", seed=3, shape=(6, 50), distribution="poisson", mean=4.5),
    dict(generator="sobol", scramble="none", nb=4, nt=4, np=21),
    dict(
        generator="sobol",
        seed=1,
        distribution="normal",
        shape=dict(path=8, step=37, f=3),
        bridge=True,
    ),
    dict(**PHILOX, distribution="normal", nb=3, nt=3, np=40, factors=4, correlation=0.25),
]


def options_of(keywords):
    def text(value):
        if isinstance(value, dict):
            return ",".join(f"{name}={length}" for name, length in value.items())
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return shlex.join(f"--{key.replace('_', '-')}={text(each)}" for key, each in keywords.items())


def random_item(dice, length, together):
    def end():
        return None if dice.random() < 0.3 else int(dice.integers(-length - 2, length + 3))

    kind = dice.integers(7)
    if kind < 2:
        return [int, np.int32][kind](dice.integers(-length, length))
    if kind < 5:
        return slice(end(), end(), [None, 1, 2, 3, 7, -1, -2][dice.integers(7)])
    if kind == 5:
        indices = dice.integers(-length, length, together[dice.integers(len(together)) :])
        return indices.tolist() if dice.random() < 0.3 else indices
    return dice.random(length) < 0.5


def random_key(dice, shape):
    together = tuple(dice.integers(1, 4, dice.integers(1, 3)))
    items = [random_item(dice, length, together) for length in shape]
    first, end = sorted(dice.integers(0, len(items) + 1, 2))
    if dice.random() < 0.6:
        items[first:end] = [...] * int(dice.random() < 0.7)
    if dice.random() < 0.3:
        items.insert(dice.integers(len(items) + 1), None)
    return tuple(items)


@pytest.mark.parametrize("keywords", RECIPES, ids=options_of)
def test_it_is_the_programs_dataset_indexed_as_numpy_would(keywords):
    z = randgrid.array(**keywords)
    whole = printed(options_of(keywords), z.dtype).reshape(z.shape)
    assert np.array_equal(np.asarray(z), whole) and np.array_equal(list(z), whole)
    dice = np.random.default_rng(1)
    for key in [whole > np.median(whole), [], (), *(random_key(dice, z.shape) for _ in range(600))]:
        try:
            wanted = whole[key]
        except IndexError:
            with pytest.raises(IndexError):
                z[key]
            continue
        found = z[key]
        assert (type(found), found.dtype) == (type(wanted), wanted.dtype), key
        assert np.array_equal(found, wanted), key


@pytest.mark.parametrize("keywords", RECIPES, ids=options_of)
def test_its_recipe_pickle_and_command_give_it_again(keywords):
    z = randgrid.array(**keywords)
    packed = pickle.dumps(z)
    made = report(shlex.split(z.command("a b.h5"))[1:])
    again = [pickle.loads(packed), randgrid.array(**z.recipe), randgrid.open("a b.h5"), z.like()]
    assert len(packed) < 600 and z.digest() == made["digest"]
    assert (list(z.shape), list(z.dims)) == (made["shape"], made["axis_names"])
    assert all(each.recipe == z.recipe for each in again)


@pytest.mark.parametrize("key", [9, -10, (0, 0, 0), 1.0, "a", [0.5], [9], True, (..., ...), 2**70])
def test_a_bad_index_is_refused(key):
    with pytest.raises(IndexError):
        randgrid.uniform(seed=1, shape=(9, 2))[key]


def test_a_vast_array_gives_any_part_and_refuses_the_whole_at_once():
    z = randgrid.normal(**PHILOX, shape=dict(path=2**50, step=252))
    wanted = printed("--generator philox --seed 1 --distribution normal --shape 2^50,252 --path 7")
    assert np.array_equal(z[7 :: 2**49][0], wanted) and z[[-1, 7], 251][1] == wanted[-1]
    assert "(path: 1125899906842624, step: 252) float64 normal: generator='philox'" in repr(z)
    for asked in (lambda: np.asarray(z), lambda: z[: 2**32], lambda: z[:, [0, 1]]):
        with pytest.raises(MemoryError, match="take a slice"):
            asked()


@pytest.mark.parametrize("generator", ["philox", "mt19937"])
def test_threads_change_no_value(generator):
    z = randgrid.uniform(generator=generator, seed=1, shape=(1001, 1500))
    assert np.array_equal(z.like(threads=3)[1:, 3:], z[1:, 3:])


def test_other_threads_run_during_a_fill():
    """With the interpreter's own switching off, only a call that releases the GIL lets them."""
    z, ticks, done = randgrid.normal(**PHILOX, count=2**25), [], threading.Event()
    out = np.empty(z.shape)

    def tick():
        while not done.is_set():
            time.sleep(0.001)
            ticks.append(None)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    threading.Thread(target=tick).start()
    try:
        for _ in range(1000):
            if len(ticks) <= 1:
                z.fill(out)
        assert len(ticks) > 1
    finally:
        done.set()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_fill_that_would_take_hours(threads):
    script = f"""
import os, randgrid, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
randgrid.uniform(generator="mt19937", seed=1, count=2**60, threads={threads})[::2**40]
"""
    result = execute([sys.executable, "-c", script], code=-signal.SIGINT, timeout=60)
    assert "KeyboardInterrupt" in result.stderr


@pytest.mark.parametrize(
    "keywords, words",
    [
        (dict(count=5), "^seed is missing"),
        (dict(seed=1), "give shape, count"),
        (dict(seed=-1, count=5), "^seed"),
        (dict(seed=1.5, count=5), "^seed"),
        (dict(seed=1, count=5, first_dimension=3), "^first_dimension does not apply"),
        (dict(seed=1, count=5, generator="--sequence-version"), "'--sequence-version'"),
        (dict(seed=1, count=5, stream="a\0b"), "NUL"),
        (dict(seed=1, count=5, low=float("nan")), "^low"),
        (dict(seed=1, shape=(2, 0)), "^shape"),
        (dict(seed=1, shape=[1] * 9), "at most 8"),
        (dict(seed=1, shape={"a=1,b": 2}), "name"),
        (dict(seed=1, count=5, substream=1), "give epoch.*give first_substream"),
        (dict(seed=1, count=5, offset=2), "^offset addresses single draws"),
        (dict(generator="sobol", scramble="none", shape=(4, 2), distribution="normal"), "corner"),
        (dict(seed=1, count=5, threads=0), "threads"),
        (dict(seed=1, count=5, distribution="gamma"), "^alpha is missing"),
        (dict(seed=1, count=5, distribution="tabulated", table=np.ones((2, 4))), r"\(rows, 2\)"),
        (dict(seed=1, count=5, distribution="categorical", weights=[1, -1]), "negative"),
        (dict(seed=1, shape=(2, 2), distribution="normal", correlation=[1, 0, 0, 1]), "factors"),
    ],
)
def test_a_bad_recipe_is_refused_in_pythons_names(keywords, words):
    with pytest.raises(ValueError, match=words):
        randgrid.array(**keywords)


def test_a_keyword_that_is_not_one_is_a_type_error():
    with pytest.raises(TypeError, match="'dtype': give type"):
        randgrid.normal(seed=1, count=5, dtype=np.float32)


def test_the_programs_notes_are_warnings():
    z = randgrid.normal(**PHILOX, count=5, type=np.float32)
    with pytest.warns(randgrid.RecipeNote, match="its own stream") as notes:
        assert z.like(distribution="exponential", stream="normal").dtype == np.float32
    assert notes[0].filename == __file__


def test_a_table_is_copied_from_an_array_or_read_from_a_file():
    table = np.array([[1, 0], [2, 7.5], [5, 0]])
    Path("t.csv").write_text("1;0\n2;7,5\n5;0\n")
    given = randgrid.tabulated(seed=1, count=9, table=table).like(seed=2)
    table[:] = 0
    read = randgrid.tabulated(seed=2, count=9, table=Path("t.csv"))
    wanted = printed("--seed 2 --count 9 --distribution tabulated --table t.csv")
    assert np.array_equal(given[:], wanted) and np.array_equal(read[:], wanted)
    assert given.command(table="t.csv") == read.command()
    assert "--table '[[1,0],[2,7.5],[5,0]]'" in given.command()
    with pytest.raises(ValueError, match="give that file as table"):
        given.like(table=np.ones((3000, 2)).cumsum(0)).command()
    assert randgrid.categorical(seed=1, count=9, table=[0, 3])[:].tolist() == [1] * 9


def test_each_distribution_has_a_function_documented_as_the_help_is():
    shown = run("print --help").stdout
    names = shown.partition("--distribution")[2].partition("\n  --")[0].splitlines()[1:]
    assert len(names) == 17
    for name, summary in (line.split(None, 1) for line in names):
        assert summary.replace("--", "") in getattr(randgrid, name.replace("-", "_")).__doc__
    assert "1 / rate (1)" in randgrid.gamma.__doc__ and "alpha" not in randgrid.normal.__doc__


def test_fill_takes_any_layout_and_touches_nothing_else():
    z = randgrid.normal(**PHILOX, shape=(20, 6))
    around = np.zeros((12, 14))
    for out in (np.empty((5, 6)), np.empty((6, 5)).T, around[1:11:2, 12:0:-2]):
        assert z.fill(out, np.s_[9:4:-1]) is out and np.array_equal(out, z[9:4:-1])
        assert np.array_equal(z.fill(out, np.s_[3:8]), z[3:8])
    assert np.count_nonzero(around) == 30
    assert z.fill(np.empty(()), (3, 4)) == z[3, 4]


@pytest.mark.parametrize(
    "out, error, words",
    [
        (np.zeros(4, np.float32), TypeError, "out is float32"),
        (np.zeros(4, ">f8"), TypeError, "out is >f8"),
        ([0.0] * 4, TypeError, "not list"),
        (np.zeros((2, 2)), ValueError, "shape"),
        (np.frombuffer(bytes(32)), ValueError, "read-only"),
        (np.lib.stride_tricks.as_strided(np.zeros(1), (4,), (0,)), ValueError, "broadcast"),
    ],
)
def test_fill_refuses_an_array_that_does_not_suit(out, error, words):
    with pytest.raises(error, match=words):
        randgrid.normal(seed=1, count=4).fill(out)
    assert not np.any(out)


def test_comparisons_arithmetic_and_numpys_functions_work_on_the_values():
    z = randgrid.normal(seed=1, shape=(5, 3))
    x = printed("--seed 1 --distribution normal --shape 5,3").reshape(5, 3)
    assert (z == x).all() and (x == z).all() and (z == z.like()).all() and not (z != x).any()
    for found, wanted in [
        (2 * z - x / 3, 2 * x - x / 3),
        (abs(-z) ** 0.5, abs(x) ** 0.5),
        (z > 0, x > 0),
        (z @ x.T, x @ x.T),
        (np.exp(z), np.exp(x)),
        (np.cumsum(z, axis=1), x.cumsum(axis=1)),
        (np.sum(x, where=z > 0), x.sum(where=x > 0)),
        (np.mean(z), x.mean()),
        (np.concatenate([z, z]), np.concatenate([x, x])),
    ]:
        assert type(found) is type(wanted) and np.array_equal(found, wanted)
    assert x[2, 1] in z and 7 not in z
    with pytest.raises(ValueError, match="read-only"):
        z += 1
    with pytest.raises(ValueError, match="np.any"):
        bool(z)
    with pytest.raises(MemoryError, match="take a slice"):
        _ = z.like(shape=(2**50, 3)) == 0


def test_overlap_counts_the_draws_in_common():
    z = randgrid.normal(**PHILOX, shape=(100, 7))
    assert randgrid.overlap(z, z.like(shape=(30, 9))) == 30 * 7 * 2
    assert randgrid.overlap(z, z.like(distribution="exponential")) == 0
    states = [randgrid.bits(state=[k] * 6, count=5) for k in (1, 2)]
    with pytest.raises(ValueError, match="cannot be counted"):
        randgrid.overlap(*states)


def test_a_locale_with_a_decimal_comma_changes_nothing():
    if execute(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE"], code=None).returncode:
        pytest.skip("needs the sources of the locales")
    Path("t").write_text("1.5 0\n2.5 7.5\n")
    script = """
import locale, randgrid
locale.setlocale(locale.LC_ALL, "de_DE")
assert locale.str(0.5) == "0,5"
z = randgrid.normal(seed=1, count=1, mean=0.25)
print(z.command(), z[0], randgrid.tabulated(seed=1, count=1, table="t")[0], locale.str(0.5))
"""
    *words, normal, tabulated, half = execute(
        [sys.executable, "-c", script], env={"LOCPATH": str(Path.cwd())}
    ).stdout.split()
    assert "--mean 0.25" in " ".join(words) and half == "0,5"
    assert float(normal) == printed("--seed 1 --count 1 --distribution normal --mean 0.25")[0]
    assert float(tabulated) == printed("--seed 1 --count 1 --distribution tabulated --table t")[0]


@pytest.mark.parametrize(
    "membership, name",
    [
        ("0::/job/step", "job/memory.max"),
        ("9:memory:/job/step", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_a_control_groups_memory_limit_counts(membership, name):
    words = [sys.executable, "-c", "import randgrid; randgrid.uniform(seed=1, count=2**28)[:]"]
    result = run_in_control_group(words, membership, {name: 2**30}, code=1)
    assert "only 1.0 GiB of memory" in result.stderr
