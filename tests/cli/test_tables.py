"""Reading a user's table, and keeping it in the file."""

import itertools
import os
import shlex
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

from harness import (
    command,
    execute,
    fault,
    fingerprint,
    messages,
    only_message,
    printed,
    report,
    run,
    run_in_little_memory,
)

TABULATED = "--seed 1 --count 9 --distribution tabulated --table t"
CATEGORICAL = "--seed 1 --count 9 --distribution categorical --table t"
ROWS = [[-1.5, 0], [0.25, 2.5], [1200, 1]]


def save(text):
    Path("t").write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "-1.5,0\n0.25,2.5\n1200,1",
        "-1,5;0;\r\n0,25;2,5;\r\n1200;1;\r\n;;\r\n",
        "\ufeffx\tf(x)\r-1.5\t0\r0.25\t2.5\r1200\t1\r",
        "Spectrum of 2024\n\nE (keV)  counts\n  -1.5   0\n# rising\n .25 2.5 # peak\n1.2D+03 1.",
        '"","x","d"\n"1",-1.5,0\n"2",0.25,2.5\n"3",1200,1\n',
        '"x" "d"\n"1" -1.5 0\n"2" 0.25 2.5\n"3" 1200 1\n',
        ",0,1\n0,-1.5,0.0\n1,0.25,2.5\n2,1200.0,1.0\n",
        '"-1,5","0"\n"0,25","2,500"\n"1200","1"\n',
        "\u22121,5 -0\n0,25\u00a02,5\n1200 1\n",
        "2theta,counts\n-1.5,0\n0.25,2.5\n1200,1",
        "#X;Y\n#NPOINTS 3\n-1.5;0\n#7;7\n0.25;2.5\n1200;1\n#END",
        "énergie;densité\n-1,5;0\n0,25;2,5\n1200;1\n".encode("cp1252"),
    ],
)
def test_a_table_as_people_save_it(text):
    save(text)
    assert report(f"digest {TABULATED}")["recipe"]["table"] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n0\n2\n",
        "weight\n0,5\n\n0\n2",
        ",w\na,0.5\nb,0\nc,2",
        "0,5;\n0,0;\n2,0;",
        "0,5\n0,0\n2,0",
        "fruit,share\napple,0.5\npear,0\nplum,2",
        "Fruit\nname share\nfig 0.5\nlime 0\ndate 2",
        ",0\n0,0.5\n1,0\n2,2",
        '"","x"\n"1",0.5\n"2",0\n"3",2',
    ],
)
def test_weights_as_people_save_them(text):
    save(text)
    typed = "--seed 1 --count 9 --distribution categorical --weights '[0.5, 0, 2]'"
    assert report(f"digest {CATEGORICAL}")["recipe"] == report(f"digest {typed}")["recipe"]


def test_a_header_is_not_passed_over_in_silence():
    save("Weights\nten\n1\n2\n")
    (note,) = messages(run(f"print {CATEGORICAL}"))
    assert "2 rows, after 2 lines" in note and "line 2: ten" in note
    save("1\n\n2\n")
    assert "such as line 2" in only_message(run(f"print {CATEGORICAL}"))


@pytest.mark.parametrize(
    "recipe, text, words",
    [
        (TABULATED, "0,2\n1,-2\n", "line 2: the density is negative"),
        (TABULATED, "x,d\n0,1\n2,1\n\n1,1\n", "line 5: x is out of order"),
        (TABULATED, "0,2\n1,nan\n2,1\n", "line 2: 'nan' is not a finite number"),
        (TABULATED, "0,2\n1,1e999\n", "line 2: '1e999' is not a finite"),
        (TABULATED, "O,1\n1,1\n2,1\n", "line 1: 'O' is not"),
        (TABULATED, ",1\n1,1\n2,1\n", "line 1: '' is not"),
        (TABULATED, "0,2\n1\n2,1\n", "line 2: it has 1 column, where 2 are wanted"),
        (TABULATED, "0,1,5\n1,1,5\n", "line 1: it has 3 columns"),
        (TABULATED, "0,2\n1,1\nTotal,2\n", "line 3: 'Total' is not"),
        (TABULATED, "0;2\n1,500;1\n", "line 2 has a comma that could be a decimal one"),
        (TABULATED, "0,5;1\n1.500;1\n", "line 1 has a comma in a number, but line 2"),
        (TABULATED, "0,0\n1,0\n", "no area"),
        (TABULATED, "3,1\n", "no area"),
        (TABULATED, "# nothing\n", "no rows"),
        (TABULATED, "a,b\nc,d\n", "line 2, 'c,d', has 2 columns, and neither"),
        (TABULATED, b"PK\3\4\0\0", "not text"),
        (TABULATED, "1" * 70000, "line 1: it is longer"),
        (CATEGORICAL, "w\nabout 5\n1\n", "line 2: 'about 5' is not a number"),
        (CATEGORICAL, "w\n\uff15\n1\n", "line 2: '\uff15' is not a number"),
        (CATEGORICAL, "NA\n1\n2\n", "line 1: 'NA' is not"),
        (CATEGORICAL, "1\n#N/A\n2\n", "line 2: '#N/A' is not"),
        (CATEGORICAL, '1\n""\n2\n', "line 2: '' is not"),
        (CATEGORICAL, "0,5\n1,3\n2,2\n", "a decimal comma, or two columns"),
        (CATEGORICAL, "goals,count\n2,41\n0,25\n1,9\n", "such as 2.41, write them"),
        (CATEGORICAL, "2,410\n0,25\n1,9\n", "give only the counts"),
        (CATEGORICAL, ",count\n1,41\n0,25\n", "line 3: this row is named 0"),
        (CATEGORICAL, "goals,share\n1,0.6\n0,0.4\n", "line 2: it has 2 columns"),
        (CATEGORICAL, "fruit,n\nfig,1\nlime,2\nTotal,3\n", "line 4: 'Total' would be"),
        (CATEGORICAL, "fruit,n\nfig,\nlime,2\n", "line 2: it has 1 column"),
        (CATEGORICAL, "0\n0.6\n0.4\n", "line 1: '0' could be a row, or the header"),
        (TABULATED, "0,1\n1.0,2.0\n3.0,0.5\n", "put a header above it"),
        (TABULATED, "0\t1\n1.0\t2.0\n3.0\t0.5\n", "put a header above it"),
        (CATEGORICAL, 'w\n""\n1.5\n2\n', "line 2: '' is not"),
        *(
            (TABULATED, f"x;d\n1;0\n{error};1\n3;1\n", f"line 3: '{error}' is not")
            for error in ["#NV", "#N/A", "#DIV/0!", "#WERT!", "#¡VALOR!", "#Н/Д", "#NIEZNANY"]
        ),
        (CATEGORICAL, "1\n#NV\n2\n", "line 2: '#NV' is not"),
        (TABULATED, "x,d\r\n1,0\r\n2,1\r\n".encode("utf-16"), "Save it as CSV"),
        (CATEGORICAL, "1,2,3\n", "line 1: it has 3 columns"),
        (CATEGORICAL, "0.0\n0.0\n", "all zero"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_anything_else_gets_the_line_and_the_cause(recipe, text, words):
    save(text)
    assert words in only_message(run(f"generate x.h5 {recipe}", code=2))
    assert os.listdir() == ["t"]


@pytest.mark.parametrize("line, words", [("1", "more than 4194304 rows"), ("#" * 999, "256 MiB")])
def test_an_endless_file_is_refused_in_little_memory(line, words):
    arguments = f"print {CATEGORICAL.replace('table t', 'table /dev/stdin')}"
    assert words in run_in_little_memory(arguments, f"yes '{line}' |", code=2).stderr


@pytest.mark.parametrize("law, name", [("tabulated", "table"), ("categorical", "weights")])
def test_the_largest_table_lives_in_the_file(law, name):
    if law == "tabulated":
        numbers = np.column_stack([np.arange(2**20), np.arange(2**20) % 7])
    else:
        numbers = np.arange(2**22)[:, None] % 7
    save("# numbers\n" + "\n".join(" ".join(map(str, row)) for row in numbers.tolist()))
    recipe = f"--generator philox --seed 1 --count 2^22 --distribution {law}"
    run(f"generate whole.h5 {recipe} --table t")
    # Only rank 0 is given a file that exists.
    second = [":", "-n", "1", *command(f"generate x.h5 {recipe} --table none")]
    stop = fault("SIGUSR1", "write", 1)
    run([*shlex.split(f"generate x.h5 {recipe} --table t"), *second], 1, env=stop, code=75)
    os.remove("t")
    run(shlex.split(run("info x.h5").stdout.splitlines()[-1])[1:], 2)
    assert fingerprint("x.h5") == fingerprint("whole.h5")
    run("verify x.h5", 2)
    with xarray.open_dataset("x.h5", engine="netcdf4") as opened:
        assert np.array_equal(opened[opened["values"].attrs[name]], numbers.ravel())
        assert not any("phony" in axis for axis in opened.dims)
        values = opened["values"].data
    assert np.array_equal(values, printed("--like x.h5", values.dtype))
    assert law == "tabulated" or np.all(values % 7 > 0)
    with h5py.File("x.h5", "r+") as file:
        file[f"values_{name}"][-1] += 1
    assert "attributes are damaged" in only_message(run("verify x.h5", code=1))


def test_a_file_given_to_only_some_ranks_is_refused():
    save("1\n2\n")
    second = [":", "-n", "1", *command("digest --seed 1 --count 9")]
    result = run([*shlex.split(f"digest {CATEGORICAL}"), *second], 1, code=2)
    assert "some ranks" in only_message(result)


NO_MEMORY = """
#include <errno.h>
#include <stdlib.h>
void *__libc_malloc(size_t);
void *malloc(size_t bytes) {
    static int large;
    if (bytes != 8 << 18 || large++ != atoi(getenv("PASSING")))
        return __libc_malloc(bytes);
    return errno = ENOMEM, NULL;
}
"""


def test_running_out_of_memory_is_called_that_and_discards_nothing():
    save("1\n" * 2**18)
    run(f"generate x.h5 {CATEGORICAL}")
    Path("fail.c").write_text(NO_MEMORY)
    execute(["cc", "-shared", "-fPIC", "fail.c", "-o", "fail.so"])
    made = os.stat("x.h5").st_ino
    for passing in itertools.count():
        settings = {"LD_PRELOAD": "./fail.so", "PASSING": str(passing)}
        result = run("generate x.h5 --like x.h5 --force", code=None, env=settings)
        assert os.stat("x.h5").st_ino == made
        if result.returncode:
            assert result.returncode == 1 and "out of memory" in only_message(result)
        elif passing > 12:
            break
