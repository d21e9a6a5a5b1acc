from datetime import datetime
from importlib import import_module

import pytest
from django.apps import apps

from tests.tourney.clubs.cast import Cast
from tests.tourney.events.test_stages import play, playoff
from tourney.formats import FormatError
from tourney.formats.qualifying import parse_places
from tourney.models import Stage
from tourney.series.services import create_series

IN_ORDER = "A>B, A>C, A>D, B>C, B>D, C>D"
FIRST = datetime.fromisoformat("2030-06-04T19:00")


@pytest.mark.parametrize(
    ("typed", "stored", "through", "words"),
    [
        ("4", "1-4", "ABCD", "For the top 4 of Main."),
        ("4-4", "4-4", "D", "For place 4 of Main alone."),
        (" 2 – 3", "2-3", "BC", "For places 2 to 3 of Main."),
        ("1", "1", "A", "For the winner of Main."),
    ],
)
def test_one_number_is_the_top_so_many_and_the_desk_says_so(club, client, typed, stored, through, words):
    night = club.start("round-robin", "ABCD", stages=[playoff(typed)])
    client.force_login(club.director)
    assert words in client.get(f"/events/{night.id}/desk/").text
    play(night, IN_ORDER)
    assert (night.stage("Playoff").places, sorted(night.places("Playoff"))) == (stored, list(through))


def test_with_groups_it_is_the_top_so_many_of_each(club):
    night = club.start("round-robin", "ABCDEF", groups=2, stages=[playoff("2")])
    play(night, "A>D, A>E, D>E, B>C, B>F, C>F")
    assert sorted(night.places("Playoff")) == list("ABCD")
    assert night.stage("Playoff").intake_in_words == "For the top 2 of each group in Main."


@pytest.mark.parametrize("text", ["", "0", "0-4", "4-2", "-4", "4-", "top", "5000"])
def test_what_is_no_places_is_refused(text):
    with pytest.raises(FormatError, match="how many go on"):
        parse_places(text)


def test_a_stored_stage_keeps_its_meaning(club):
    club.start("round-robin", "ABCD", stages=[playoff("1-2"), playoff("3-3", name="Third")])
    Stage.objects.filter(name="Third").update(places="3")
    import_module("tourney.migrations.0009_places_as_ranges").write_as_ranges(apps, None)
    assert list(Stage.objects.values_list("places", flat=True)) == ["", "1-2", "3-3"]


@pytest.mark.parametrize(("stored", "kept"), [("2", "2-2"), ("1", "1"), ("1-2", "1-2")])
def test_a_stored_series_keeps_its_meaning(db, clock, stored, kept):
    cast, night = Cast(clock), {"name": "Night", "preset": "groups", "qualifiers": stored}
    series = create_series(club=cast.club, by=cast.director, event=night, first=FIRST, rule="FREQ=WEEKLY")
    import_module("tourney.series.migrations.0002_places_as_ranges").write_as_ranges(apps, None)
    series.refresh_from_db()
    assert [stage["places"] for stage in series.later_stages] == [kept]
