"""Creating an event and changing its settings."""

from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from games.engine import all_variants
from tourney.events import running, setup
from tourney.formats import FORMATS
from tourney.models import Event


@pytest.mark.parametrize(
    ("format", "variant", "points", "pacing"),
    [
        ("single-elimination", "standard", "3-5", "auto"),
        ("double-elimination", "nackgammon", "3/2/3", "auto"),
        ("double-elimination", "no-hitter", "1", "auto"),
        ("swiss", "99-cube", "99", "auto"),
        ("single-elimination", "anti-gammon", "1", "director"),
        ("twisted-sister", "standard", "1", "director"),
    ],
)
def test_points_and_pacing_default_to_suit_the_format_and_game(club, format, variant, points, pacing):
    event = club.open(format, variant=variant).event
    assert (event.first_stage.match_points, event.pacing) == (points, pacing)


REFUSED = {
    "The choices are single-elimination, double": {"format": "ladder"},
    "Choose from: standard, no-hitter": {"variant": "acey-deucey"},
    "always a 1-point match": {"variant": "anti-gammon", "match_points": "3"},
    "always a 99-point match": {"format": "twisted-sister", "variant_pool": ["99-cube"]},
    "Its house rules: checkers": {"variant": "flatline", "house_rules": {"block": "any-prime"}},
    "one of two, one-or-two": {"variant": "flatline", "house_rules": {"checkers": "three"}},
    "no house rule 'beavers'": {"format": "twisted-sister", "house_rules": {"beavers": "on"}},
    "needs its number of rounds": {"format": "true-swiss"},
    "only to True Swiss": {"rounds": 3},
    "only to Single elimination": {"third_place": True},
    "cannot have a match clock": {"variant": "anti-gammon", "timer": "clock"},
    "needs a start time": {"check_in_minutes": 15},
    "needs an entry cap": {"start_when_full": True},
    "only in an online event": {"bye_filler": True},
    "only to an in-person event": {"venue": "online", "boards": 4},
    "adds up to 80": {"purse_split": "50/30"},
    "name: This field cannot be blank": {"name": "\u200b"},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_combination_that_cannot_work_is_refused_with_the_reason(club, cause):
    with pytest.raises(Refusal, match=cause):
        club.open(**{"format": "swiss"} | REFUSED[cause])
    assert not Event.objects.exists()


def test_an_online_event_cannot_be_set_to_start_in_the_past(club):
    with pytest.raises(Refusal, match="already passed"):
        club.open("swiss", venue="online", starts_at=club.clock.now - timedelta(hours=1))


@pytest.mark.parametrize("format", [key for key, kind in FORMATS.items() if not kind.changes_variant])
def test_every_variant_reaches_the_table_in_every_format(club, format):
    for game in all_variants():
        house = {name: list(rule.choices)[-1] for name, rule in game.house_rules.items()}
        rounds = 1 if format == "true-swiss" else None
        settings = {"variant": game.key, "house_rules": house, "rounds": rounds, "pacing": "auto"}
        night = club.start(format, "AB", venue="online", **settings)
        match = night.match("A-B")
        assert (match.variant, match.house, match.length) == (game.key, house, night.pairing("A-B").points)


def test_once_started_only_timings_and_words_can_change(club):
    night = club.start("swiss", "ABCD", pacing="director")
    with pytest.raises(Conflict, match="fixed: match_points"):
        night.do(setup.change_event, name="Renamed", match_points="7")
    night.do(setup.change_event, name="Renamed", pacing="auto", match_points="3")
    assert (night.event.name, night.listed()) == ("Renamed", ["A-C", "B-D"])


def test_an_event_with_bare_names_cannot_move_online(club):
    with pytest.raises(Conflict, match="names without accounts"):
        club.open("swiss", 2).do(setup.change_event, venue="online")


def test_a_co_director_directs_until_removed_and_cannot_remove_the_creator(club):
    night, deputy = club.open("swiss", "AB"), club.user("Deputy")
    night.do(setup.add_director, username="deputy")
    running.start(event=night.event, by=deputy)
    with pytest.raises(Forbidden, match="stays its director"):
        setup.remove_director(event=night.event, by=deputy, username="director")
    night.do(setup.remove_director, username="deputy")
    with pytest.raises(Forbidden):
        setup.announce(event=night.event, by=deputy, text="Hello")
