import pytest

from combat.engine.kernel.native.library import library


@pytest.fixture(autouse=True, scope="session")
def compiled():
    """The other tests pass uncompiled too, only slowly."""
    assert library().require(), library().obstacle
