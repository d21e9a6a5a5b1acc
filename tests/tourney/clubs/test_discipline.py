"""Bans, fines, grants and penalty points."""

from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.site.audit import faults
from games import engine, matfile
from games.services import chat, play, records
from tourney.clubs import discipline, members
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.events.entries.regulars import to_tick


@pytest.fixture
def offender(cast):
    return cast.with_account("A")


def impose(cast, service, member, **terms):
    return service(member=member, by=cast.director, reason="Left mid-match.", **terms)


def test_a_ban_shuts_somebody_out_of_this_club_alone_until_it_runs_out(cast, offender):
    soon, later = (cast.open(players="A", starts_at=cast.clock.now + timedelta(days=n)) for n in (1, 9))
    table = cast.start("swiss", "BC", venue="online").match("B-C")
    impose(cast, discipline.ban, offender, days=7)
    assert [night.event.entrants.count() for night in (soon, later)] == [0, 1]
    assert "A" not in dict(to_tick(soon.event)).values()
    with pytest.raises(Forbidden, match=r"until 2030-01-08 19:00 GMT. The reason given: Left mid-match"):
        cast.join(soon, "A")
    with pytest.raises(Forbidden, match="banned"):
        soon.do(entries.add_entrant, name="a")
    with pytest.raises(Forbidden, match="banned"):
        chat.say(match_id=table.pk, user=offender.user, text="Hello")
    cast.join(cast.open(club=None), "A")
    cast.clock.now += timedelta(days=7)
    cast.join(soon, "A")
    chat.say(match_id=table.pk, user=offender.user, text="Hello")


def test_an_account_that_is_no_member_can_be_banned_for_good_and_the_ban_lifted(cast):
    night, stranger = cast.open(), cast.user("Z")
    ban = discipline.ban_in_club(club=cast.club, by=cast.director, username="Z", reason="Spam.")
    cast.clock.now += timedelta(days=9999)
    with pytest.raises(Forbidden, match="banned"):
        members.ask_to_join(club=cast.club, by=stranger)
    impose(cast, discipline.lift, ban.member, sanction=ban.pk)
    cast.join(night, "Z")
    assert (cast.names(), ban.member.sanctions.get().lifted_by) == ([], cast.director)


def test_only_an_approved_club_moves_bux_and_the_public_statement_gives_no_reason(cast, offender, client):
    with pytest.raises(Conflict, match="approved"):
        impose(cast, discipline.grant, offender, amount=30)
    cast.approve()
    with pytest.raises(Conflict, match="no account"):
        impose(cast, discipline.fine, cast.add("Nameless"), amount=1)
    impose(cast, discipline.grant, offender, amount=30)
    impose(cast, discipline.fine, offender, amount=12)
    assert (cast.bux(), offender.sanctions.count()) == ({"A": 18}, 2)
    page = client.get("/players/A/").text
    assert ("Riverside" in page, "-12" in page, "mid-match" in page) == (True, True, False)


def head_starts(cast, **settings):
    night = cast.start("single-elimination", "AB", **settings)
    return night, night.ready()[0].starting_scores


def test_penalty_points_wait_for_a_match_of_more_than_one_point_and_are_served_once(cast, offender):
    impose(cast, discipline.penalise, offender, points=2)
    assert head_starts(cast, match_points="1")[1] == head_starts(cast, club=None)[1] == (0, 0)
    night, scores = head_starts(cast)
    assert (scores, head_starts(cast)[1]) == ((0, 2), (0, 0))
    with pytest.raises(Refusal, match="B on 2"):
        night.results("A>B", scores=(5, 1))
    night.results("A>B", scores=(5, 2))
    assert (head_starts(cast)[1], discipline.in_force(offender)) == ((0, 0), [])


def test_a_match_that_is_never_played_serves_no_penalty(cast, offender):
    impose(cast, discipline.penalise, offender, points=9)
    night, scores = head_starts(cast)
    assert scores == (0, 4)
    night.results("B>A", forfeit=True)
    night, scores = head_starts(cast, match_points="3")
    assert scores == (0, 2)
    night.rule(adjudication.cancel_event)
    assert head_starts(cast)[1] == (0, 4)


def test_online_the_match_begins_at_the_head_start_and_its_record_reads_back(cast, offender):
    impose(cast, discipline.penalise, offender, points=2)
    night = cast.open(players="AB", venue="online", match_points="3")
    night.do(running.start)
    night.sit_down("AB")
    night.take_turns("A-B", 4)
    game = play.game_of(match := night.match("A-B"))
    assert (game.score, game.crawford, match.black_score) == ((0, 2), True, 2)
    assert matfile.read_mat(records.export(match).content).match.score == (0, 2)
    assert list(faults()) == []


@pytest.mark.parametrize(("head_start", "crawford"), [((0, 3), False), ((4, 1), True), ((4, 4), False)])
def test_a_head_start_at_match_point_begins_with_the_crawford_game(head_start, crawford):
    rules = engine.Rules(engine.get_variant("standard"), 5, head_start=head_start)
    assert engine.Match.new(rules).crawford == crawford
    with pytest.raises(engine.EngineError, match="less than the length"):
        engine.Rules(rules.variant, 3, head_start=head_start)
