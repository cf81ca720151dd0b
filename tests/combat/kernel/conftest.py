import pytest

from combat.engine.kernel.native.library import library


@pytest.fixture(autouse=True, scope="session")
def compiled():
    """The cache is the user's own, so every test and child process shares one build."""
    assert library().require(), library().obstacle
