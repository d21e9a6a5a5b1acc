import pytest

from tests.tourney.clubs.cast import Cast


@pytest.fixture
def cast(db, clock):
    return Cast(clock)
