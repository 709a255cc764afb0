"""What the tests share."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def samples(root):
    """The command's sample of each stored format."""
    return root / "crates/cli/tests/fixtures"


@pytest.fixture(scope="session")
def seed():
    """The seed that made the samples."""
    return bytes(range(32))


@pytest.fixture
def python(tmp_path):
    """Run a program in an interpreter of its own, so that a hang is only a failure."""

    def run(source):
        script = tmp_path / "script.py"
        script.write_text(source)
        return subprocess.check_output([sys.executable, script], text=True, timeout=120)

    return run
