"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest
from helpers import ROOT, cli

from acotui.cli.main import cli as commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_the_readmes_commands(tmp_path):
    lines = re.findall(r"^acotui (.+)", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE)
    assert lines
    # Its verdict is the machine's, and has tests of its own.
    lines = [line for line in lines if not line.startswith("check")]
    for line in lines:
        done = cli(*shlex.split(line, comments=True), cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "script", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), ids=lambda _: ""
)
def test_python_examples(script):
    assert subprocess.run([sys.executable, "-P", "-c", script], check=False).returncode == 0


def test_every_flag_is_in_the_manual():
    leaves = [*commands.commands.values(), *commands.commands["run"].commands.values()]
    flags = {flag for leaf in leaves for param in leaf.params for flag in param.opts}
    assert {flag for flag in flags if flag.startswith("--") and flag not in MANUAL} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
