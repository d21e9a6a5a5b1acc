"""Each entrant is told what has changed for them, once."""

from collections import Counter
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.tourney.leagues.conftest import League
from tourney.clubs.models import Club, Staff
from tourney.events import adjudication, advancing, reopening, running, setup
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings
from tourney.notices import kinds
from tourney.notices.models import Look, Notice, Situation, Webhook
from tourney.notices.news import looking
from tourney.notices.webhooks import messages, services

KNOCKOUT = "single-elimination"
HOUR = timedelta(hours=1)
SAYS = "The director says: “For the test.”"


@pytest.fixture
def news(clock):
    """What accounts are told of one change, by name."""

    def of(change, *arguments, **options):
        clock.advance()
        Notice.objects.all().delete()
        change(*arguments, **options)
        clock.advance()
        told = [(notice.user.username, kinds.as_text(notice)[1]) for notice in Notice.objects.all()]
        assert len(dict(told)) == len(told), told
        return dict(told)

    return of


@pytest.fixture(params=["small", "written in batches"])
def any_size(request, monkeypatch):
    if request.param != "small":
        monkeypatch.setattr(advancing, "LARGE_FIELD", 1)
        monkeypatch.setattr(looking, "ENTRANTS_A_BATCH", 2)


def league_of(club, players, format="round-robin", **settings):
    return League(club, club.start(format, players, pacing="arranged", **settings).event)


def test_a_cancellation_is_all_that_is_said(club, news, any_size):
    night = club.start(KNOCKOUT, "ABC")
    told = news(night.rule, adjudication.cancel_event)
    assert told == dict.fromkeys("ABC", f"Club night is cancelled. {SAYS}")


def test_a_reopened_event_calls_its_players_back_in_the_same_notice(club, news, any_size):
    night = club.start(KNOCKOUT, "AB")
    night.rule(adjudication.cancel_event)
    told = news(night.rule, reopening.reopen_event)
    assert told["A"] == "Club night is no longer cancelled. You play B at table 1 in Club night."


def test_an_early_end_gives_each_their_place(club, news, any_size):
    night = club.start("swiss", "ABCD")
    night.play_round()
    told = news(night.rule, adjudication.end_event)
    assert told == {
        name: f"Club night was ended early, with you in place {night[name].final_place}. {SAYS}"
        for name in "ABCD"
    }


def test_a_start_that_moves_is_told_once_even_if_it_is_now_near(club, news, clock):
    night = club.open(KNOCKOUT, "AB", starts_at=clock.now + 5 * HOUR)
    told = news(night.do, setup.change_event, starts_at=clock.now + HOUR / 2)
    assert told == dict.fromkeys("AB", "Club night now starts on Tue 1 Jan, 19:30 UTC.")
    assert news(night.do, setup.change_event, name="Club night!") == {}
    assert (
        news(night.do, setup.change_event, starts_at=None)["A"] == "Club night! no longer has a start time."
    )


@pytest.mark.parametrize("fewest", [None, 3])
def test_too_few_at_the_start_time_is_one_notice(club, news, clock, fewest):
    club.open(KNOCKOUT, "A", venue="online", starts_at=clock.now + HOUR / 6, min_entrants=fewest)
    assert "oo few players were" in news(clock.advance, 600)["A"]


def test_whoever_is_left_out_at_the_start_is_told_why(club, news, clock):
    night = club.open(KNOCKOUT, "ABCDE", starts_at=clock.now + HOUR, check_in_minutes=30, entry_cap=3)
    clock.advance(1800)
    for name in "ABDE":
        entries.check_in(entrant=night[name], by=None)
    told = news(night.do, running.start)
    assert told["C"] == "Club night has started without you, because you had not checked in."
    assert told["D"] == "You play B at table 1 in Club night. You have been admitted to Club night."
    assert told["E"] == "Club night has started, and no place came free for you."
    assert told["A"] == "You have a bye in Club night."


def test_nobody_is_told_of_their_own_coming_and_going(club, news):
    night = club.open(KNOCKOUT, "AB")
    assert news(entries.join, event=night.event, user=club.user("C")) == {}
    assert news(entries.remove, entrant=night["C"], by=club.user("C")) == {}
    assert news(night.do, entries.remove, entrant=night["B"]) == {
        "B": "The director has taken you off the list for Club night."
    }


def test_a_replacement_is_told_to_all_three_and_a_new_spelling_to_nobody(club, news):
    night, _ = club.start(KNOCKOUT, "ABCD"), club.user("N")
    assert news(night.do, entries.edit_entrant, entrant=night["D"], name="Dee") == {}
    assert news(night.rule, adjudication.replace, entrant=night["Dee"], username="N") == {
        "D": "Somebody else has taken your place in Club night.",
        "N": "You play A at table 1 in Club night. You have been entered in Club night.",
        "A": "You play N at table 1 in Club night.",
    }


def test_a_league_player_hears_of_every_way_that_a_match_can_end(club, news):
    night = league_of(club, "ABCD", venue="online")
    assert news(night.results, "A>B") == {
        "A": "Your match against B in Club night is awarded to you.",
        "B": "Your match in Club night is awarded to A.",
    }
    assert news(night.results, "A>C", forfeit=True) == {
        "A": "You win your match against C in Club night by forfeit.",
        "C": "You lose your match against A in Club night by forfeit.",
    }
    told = news(night.rule, match_rulings.restart, pairing=night.pairing("A-B"))
    assert told["B"].startswith(
        "Your result against A in Club night no longer counts. Your match against A is to"
    )
    told = news(entries.withdraw, entrant=night["D"], by=club.user("D"))
    assert told.keys() == set("ABC") and all(
        text.startswith("D has left Club night, so") for text in told.values()
    )
    assert news(night.rule, running.enter_result, pairing=night.pairing("B-C"), winner=None)["B"] == (
        "You and C both forfeit your match in Club night."
    )
    told = news(night.results, "A>B")
    assert told.keys() == set("ABC") and told["A"].startswith("Club night has finished, with you in place 1.")


def test_a_league_that_is_dated_in_batches_sends_each_player_one_notice(club, clock, monkeypatch):
    monkeypatch.setattr(advancing, "LARGE_FIELD", 1)
    league_of(club, 32)  # Its 496 fixtures take two batches.
    clock.advance()
    assert Counter(Notice.objects.values_list("kind", "data__count")) == {("league.opened", 31): 32}


def test_a_table_that_closes_unplayed_sends_its_players_back_to_their_fixture(club, news, clock):
    night = league_of(club, "ABCD", venue="online")
    night.meet("A-B")
    told = news(clock.advance, 301)
    assert told.keys() == set("AB") and told["A"].startswith("Your match against B is to be played by")


def test_a_played_result_is_listed_and_rings_no_phone(club, news, phone_of, clock):
    night = club.start(KNOCKOUT, "ABCD")
    clock.advance()
    phone = phone_of(night["D"].user)
    assert news(night.results, "A>D") == {
        "A": "You beat D in Club night.",
        "D": "You lost to A in Club night.",
    }
    clock.advance(5)
    assert phone.messages == []


def test_a_freed_board_calls_players_whom_the_result_did_not_touch(club, news):
    night = club.start(KNOCKOUT, "ABCD", boards=1)
    assert news(night.results, "A>D")["B"] == "You play C at table 1 in Club night."


def test_names_stay_text_in_every_sentence_of_a_notice(club, news):
    night = club.open(KNOCKOUT, "AB", name="<i>{event}</i>")
    news(night.do, adjudication.cancel_event, reason="<b>{x}</b>")
    assert kinds.as_html(Notice.objects.first())[1] == (
        "&lt;i&gt;{event}&lt;/i&gt; is cancelled. The director says: “&lt;b&gt;{x}&lt;/b&gt;”"
    )


def test_what_a_result_costs_does_not_grow_with_the_field(club, clock):
    counts = []
    for size in (8, 256):
        night = club.start(KNOCKOUT, size)
        clock.advance()
        pairing = night.ready()[0]
        with CaptureQueriesContext(connection) as queries:
            night.do(running.enter_result, pairing=pairing, winner=pairing.first_id)
            looked_at = [len(look.entrants) for look in Look.objects.all()]
            clock.advance()
        counts.append((len(queries), looked_at))
    assert counts[0] == counts[1] and sum(counts[0][1]) <= 4


def test_an_upgrade_tells_nobody_what_they_knew(club, clock):
    club.user("N")
    night = club.start("swiss", "ABCDE", entry_cap=4)
    night.play_round()
    night.rule(adjudication.replace, entrant=night["A"], username="N")
    league_of(club, "ABC").rule(adjudication.pause_event)
    club.start(KNOCKOUT, "AB", venue="online").results("A>B")
    club.open(KNOCKOUT, "AB", starts_at=clock.now + 9 * HOUR)
    clock.advance()
    stored = Situation.objects.order_by("entrant").values_list("entrant", "user", "accepted", "facts")
    as_looked_at = list(stored)
    Situation.objects.all().delete()
    import_module("tourney.notices.migrations.0006_told_so_far").store_situations(apps, None)
    assert list(stored.all()) == as_looked_at


def test_webhooks_hear_of_a_move_a_cancellation_and_an_early_end(club, receiver, clock, any_size):
    home = Club.objects.create(name="The Anchor", slug="anchor")
    Staff.objects.create(club=home, user=club.director, role="owner")
    types = [Webhook.Type.MOVED, Webhook.Type.CANCELLED, Webhook.Type.REOPENED, Webhook.Type.CHAMPION]
    services.add(
        club=home, by=club.director, site="https://a.example", url=receiver.url, style="standard", types=types
    )
    night = club.open(KNOCKOUT, "AB", club=home)
    night.do(setup.change_event, starts_at=clock.now + HOUR)
    night.do(running.start)
    night.rule(adjudication.cancel_event)
    night.rule(reopening.reopen_event)
    night = club.start("swiss", "ABCD", club=home)
    night.do(running.enter_result, pairing=night.event.pairings.of(night["A"]).get(), winner=night["A"].pk)
    night.rule(adjudication.end_event)
    clock.advance()
    moved, cancelled, reopened, ended = [
        messages.sentence(each["type"], each["data"]) for each in receiver.messages
    ]
    assert (moved, cancelled) == ("Club night has a new start time.", "Club night is cancelled.")
    assert reopened == "Club night is no longer cancelled."
    assert ended.startswith("Club night was ended early. A wins")
    assert receiver.messages[0]["data"]["starts_at"] == "2030-01-01T20:00:00+00:00"
