import shutil
from pathlib import Path

import pytest

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.fixture
def given(tmp_path):
    """A copy of one of the invented inputs in `tests/faults`."""
    return lambda name: Path(shutil.copy(FAULTS / name, tmp_path))


@pytest.fixture
def annotate(cli):
    """Run the command, which must succeed. Returns what it told the user."""

    def run(source, target, *options):
        result = cli("annotate", source, "-o", target, "--no-pose", *options)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return run
