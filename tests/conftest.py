import os
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from signloci.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    folder = os.environ.get("SIGNLOCI_DATA")
    if not folder:
        pytest.skip("needs real corpora: set SIGNLOCI_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test touches the user's own cache."""
    os.environ["SIGNLOCI_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cli():
    """Run `signloci ARGUMENTS` in this process. A traceback fails the test."""

    def run(*arguments, stdin=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all the data and extras, so a test that would be skipped there fails."""
    report = yield
    if report.skipped and os.environ.get("CI") and os.environ.get("SIGNLOCI_DATA"):
        report.outcome = "failed"
    return report


def pytest_terminal_summary(terminalreporter):
    """One line. The reason for a skip reads "needs X: how to get it"."""
    skipped = terminalreporter.stats.get("skipped", ())
    if needs := Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped):
        counts = (
            f"{count} for want of {need.removeprefix('needs ')}"
            for need, count in needs.most_common()
        )
        terminalreporter.write_line(f"Skipped {'; '.join(counts)}.")
