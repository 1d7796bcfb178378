import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
TSPLIB = Path(os.environ.get("ACOTUI_TEST_DATA") or ROOT.parent / "shared" / "data") / "tsplib"
GRAPHS = TSPLIB.with_name("graphs")
ACOTUI = [sys.executable, "-P", "-m", "acotui"]

needs_tsplib = pytest.mark.skipif(not TSPLIB.is_dir(), reason="the TSPLIB files are absent")


def cli(*arguments, env=None, **options):
    return subprocess.run(
        [*ACOTUI, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
        env={**os.environ, **(env or {})},
        **options,
    )


def cli_json(*arguments, **options):
    done = cli(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(done):
    """The one line with which a command refused its input."""
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    [line] = done.stderr.splitlines()
    return line


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


def missing(what):
    """CI installs every tool, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("ACOTUI_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


def with_fault(fault, **more):
    """The environment in which workers' devices have it."""
    folders = [str(ROOT / "tests" / "faults"), os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "FAULT": fault, **more}
