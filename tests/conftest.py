import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from plycheck.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def cli():
    """Run `plycheck ARGS...` in this process. A traceback fails the test."""

    def run(*args, stdin=None):
        words = [str(arg) for arg in args]
        return CliRunner().invoke(
            main, words, input=stdin, catch_exceptions=False, prog_name="plycheck"
        )

    return run
