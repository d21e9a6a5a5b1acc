from tests.tourney.conftest import club  # noqa: F401
