import os
import re
import secrets
import signal
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl+C, and so would the commands that tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


SLOW = ("journeys", "engines", "windows", "r")
# The fixtures that earn a test each mark, also if it uses them through another.
FIXTURES = {"window": {"screen", "engine"}, "browser": {"chromium", "browser", "engine"}}


def pytest_configure(config):
    """A `-m` replaces that of pyproject.toml, which must not let the slow tests in by the way."""
    chosen = config.option.markexpr
    if chosen and set(re.findall(r"\w+", chosen)).isdisjoint(SLOW):
        config.option.markexpr = f"({chosen}) and not ({' or '.join(SLOW)})"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for mark, fixtures in FIXTURES.items():
            if fixtures.intersection(item.fixturenames):
                item.add_marker(mark)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A session that draws its own seed gets the same in each run, so no test fails by chance."""
    secrets.randbelow = Random(item.name).randrange


@pytest.fixture(scope="session")
def reference_data():
    """Other people's data, which is not part of the project."""
    folder = os.environ.get("STROOPLAB_REFERENCE_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("STROOPLAB_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)


@pytest.fixture
def screen():
    """A virtual screen of this test's own."""
    from support.marks import HAS_PSYCHOPY, NO_PSYCHOPY
    from support.screen import private_screen

    if not HAS_PSYCHOPY:
        pytest.skip(NO_PSYCHOPY)
    with private_screen() as screen:
        yield screen
