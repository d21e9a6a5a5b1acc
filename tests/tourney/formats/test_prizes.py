import pytest

from tourney.formats import FormatError
from tourney.formats.prizes import parse_split, rating_move, share_purse

SPLIT = (50, 30, 10, 10)


def test_shared_places_share_their_parts_in_whole_bux():
    assert share_purse(100, SPLIT, {1: 1, 2: 2, 3: 3, 4: 3, 5: 5}) == {1: 50, 2: 30, 3: 10, 4: 10}
    assert share_purse(13, SPLIT, {1: 1, 2: 1, 3: 3, 4: 3, 5: 3}) == {1: 5, 2: 5}
    assert share_purse(40, SPLIT, {1: 1, 2: 2, 3: 2, 4: 2}) == {1: 20, 2: 6, 3: 6, 4: 6}


def test_a_split_must_add_up():
    assert parse_split("60% / 40%") == (60, 40)
    with pytest.raises(FormatError, match="adds up to 90"):
        parse_split("50/40")


def test_the_fibs_formula():
    assert rating_move(winner=1600, loser=1500, length=5, experience=400) == pytest.approx(3.900, abs=5e-4)
    assert rating_move(winner=1500, loser=1600, length=5, experience=900) == pytest.approx(5.045, abs=5e-4)
    assert rating_move(winner=1500, loser=1500, length=1, experience=0) == 10
    assert rating_move(winner=1500, loser=1500, length=1, experience=250) == 5
