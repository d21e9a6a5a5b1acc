from tests.tourney.clubs.conftest import cast

__all__ = ["cast"]
