"""The manual's console sessions give the output that it shows."""

import os
import re

import pytest

from harness import BUILD, ROOT, execute

PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if "```console" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_sessions(page):
    """A line of "..." stands for any lines."""
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert steps
    for script, shown in steps:
        path = {"PATH": f"{BUILD}:{os.environ['PATH']}"}
        output = execute(["bash", "-ec", script], env=path).stdout
        pattern = re.escape(shown).replace(re.escape("...\n"), r"(.*\n)*")
        assert re.fullmatch(pattern, output), f"{script}\n{output}"
