"""A bar on a terminal, and plain lines in a log."""

import contextlib
import os
import pty
import re
import subprocess

import pytest

from harness import RECIPE, command, fault, needs_open_mpi, run


@pytest.mark.parametrize("ranks", [None, pytest.param(2, marks=needs_open_mpi)])
def test_a_terminal_gets_a_bar(ranks):
    screen, terminal = pty.openpty()
    subprocess.run(
        command(f"generate x.h5 {RECIPE}", ranks),
        stdin=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm", **fault("slow", "write", 4 if ranks else 10)},
        check=True,
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    assert re.search(rb"\r\[#+-*\] \d+% of 22.82 MiB, [\d.]+ \w+/s, .* left", shown)
    assert shown.endswith(b"\n")  # or Open MPI 5 would print the rest on standard output


def test_a_log_gets_a_few_plain_lines():
    log = run(f"generate x.h5 {RECIPE}", env=fault("slow", "write", 4)).stderr
    assert 1 <= len(re.findall(r"^randgrid: \d+% of .* left$", log, re.MULTILINE)) <= 10
    assert "\r" not in log and "\033" not in log
