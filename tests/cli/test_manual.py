"""The manual's console sessions give the output that it shows."""

import os
import re
import sys
from pathlib import Path

import pytest

from harness import BUILD, ROOT, execute, run

MANUAL = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
]
PAGES = [page for page in MANUAL if "```console" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_sessions(page):
    """A line of "..." stands for any lines."""
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert steps
    os.symlink(ROOT / "examples", "examples")
    for script, shown in steps:
        path = {"PATH": f"{BUILD}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
        output = execute(["bash", "-ec", script], env=path).stdout
        pattern = re.escape(shown).replace(re.escape("...\n"), r"(.*\n)*")
        assert re.fullmatch(pattern, output), f"{script}\n{output}"


def test_the_readmes_program_gives_the_values_of_a_dataset():
    (program,) = re.findall(r"```c\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    Path("kicks.c").write_text(program)
    execute(["cc", "-std=c99", f"-I{ROOT}/include", f"-I{BUILD}/include", "kicks.c", "-lm"])
    recipe = "--generator philox --distribution normal --sequence-version 1 --seed 1"
    recipe += " --stream thermostat --shape particle=3,axis=1"
    wanted = [run(f"print {recipe} --epoch {step}").stdout for step in range(2)]
    assert execute(["./a.out"]).stdout == "".join(wanted)


def test_the_citation_file_names_this_version():
    version = run("--version").stdout.split()[1]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
