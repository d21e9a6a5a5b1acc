"""Who gets into a club's event, and as whom."""

from datetime import date, timedelta

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from tourney import signals
from tourney.clubs import extensions, members, services
from tourney.desk.fragments import may_see_desk
from tourney.events import adjudication, running, setup
from tourney.events.entries import invitations
from tourney.events.entries import services as entries
from tourney.events.entries.regulars import to_tick
from tourney.events.results import reports
from tourney.public import banners
from tourney.public.own_events import own_events
from tourney.seasons.services import create_season


def test_staff_direct_every_event_for_as_long_as_they_are_staff(cast):
    night, helper = cast.start("swiss", "AB"), cast.user("Helper")
    reports.call_director(entrant=night["A"], pairing=night.ready()[0])

    def directs():
        ways = (
            may_see_desk(helper, night.id),
            banners.director_calls(helper.pk).strip(),
            own_events(helper.pk),
        )
        return set(map(bool, ways))

    assert directs() == {False}
    with pytest.raises(Forbidden, match="Only the staff of Riverside"):
        setup.create_event(by=helper, club=cast.club, name="Ours", format="swiss")
    services.set_staff(club=cast.club, by=cast.director, username="Helper", role="director")
    assert directs() == {True}
    own = setup.create_event(by=helper, club=cast.club, name="Ours", format="swiss")
    services.remove_staff(club=cast.club, by=cast.director, username="Helper")
    assert directs() == {False}
    assert not own.is_directed_by(helper)
    assert cast.names() == []


def test_a_clubs_approval_decides_the_ladder_and_not_its_directors(cast):
    assert not cast.start("swiss", "AB").event.on_ladder
    cast.approve()
    cast.director.is_approved_director = False
    cast.director.save()
    assert cast.start("swiss", "AB").event.on_ladder


def test_a_name_typed_at_the_desk_is_the_same_member_next_week(cast):
    first, second = cast.play("Zoë One", "Two"), cast.play("ZOË  ONE", "Three")
    assert cast.names() == ["Three", "Two", "Zoë One"]
    assert first["Zoë One"].member == second["Zoë One"].member


def test_a_phones_curly_apostrophe_makes_no_second_member(cast):
    cast.add("One O'Two")
    cast.play("One O’Two", "Three")
    assert cast.names() == ["One O'Two", "Three"]


def test_putting_a_new_name_right_puts_the_members_right(cast):
    night = cast.open(players=2)
    night.do(entries.edit_entrant, entrant=night["Player 0"], name="Player Nought")
    assert cast.names() == ["Player 1", "Player Nought"]


def test_a_replaced_members_matches_stay_theirs(cast):
    night = cast.start("swiss", 4)
    night.play_round()
    night.rule(adjudication.replace, entrant=night["Player 0"], name="Newcomer")
    played = night.event.pairings.of(night["Newcomer"]).get(status="finished")
    assert cast.member("Player 0").pk in [player.member_id for player in played.players]
    assert night["Newcomer"].member == cast.member("Newcomer")


def test_the_tick_list_has_regulars_first_and_start_enters_whoever_is_ticked(cast):
    cast.add("Absent")
    cast.play("Often", "Seldom")
    cast.play("Often", "Regular")
    cast.play("Often", "Regular")
    night = cast.open()
    ticks = to_tick(night.event)
    assert [name for _, name in ticks] == ["Often", "Regular", "Seldom", "Absent"]
    night.do(running.start, members=[pk for pk, _ in ticks[:2]], roster="New")
    assert sorted(night.column("place")) == ["New", "Often", "Regular"]
    assert [name for _, name in to_tick(night.event)] == ["Seldom", "Absent"]


def test_another_clubs_member_cannot_be_entered_or_invited(cast):
    other = services.found_club(by=cast.director, name="Hillside", time_zone="UTC")
    theirs = members.add_member(club=other, by=cast.director, name="Theirs")
    for service in (entries.add_entrant, invitations.invite):
        with pytest.raises(Refusal, match="not in this club"):
            cast.open().do(service, member=theirs.pk)


def test_online_a_member_needs_an_account(cast):
    night = cast.open(venue="online")
    with pytest.raises(Refusal, match="Nameless has no account"):
        night.do(entries.add_entrant, member=cast.add("Nameless").pk)
    assert night.do(entries.add_entrant, member=cast.with_account("A").pk).user == cast.user("A")


def test_playing_as_a_guest_makes_nobody_a_member_and_the_history_is_kept(cast):
    earlier, night = cast.open(players="A"), cast.open(entry="members")
    with pytest.raises(Forbidden, match="ask to join on the club's page"):
        cast.join(night, "A")
    asked = members.ask_to_join(club=cast.club, by=cast.user("A"), name="Player A")
    with pytest.raises(Forbidden, match="not yet answered"):
        cast.join(night, "A")
    members.admit(member=asked, by=cast.director)
    assert cast.join(night, "A").member == earlier["A"].member
    assert night["Player A"].user == cast.user("A")


@pytest.mark.parametrize("has_club", [True, False])
def test_only_the_invited_can_join_and_each_is_told_once(cast, has_club):
    night, told = cast.open(entry="invited", club=cast.club if has_club else None), []

    def listen(invitations, **signal):
        told.extend(invitation.account_id for invitation in invitations)

    signals.invited.connect(listen)
    cast.user("A")
    night.do(invitations.invite, username="A")
    night.do(invitations.invite, username="a")
    assert told == [cast.join(night, "A").user_id]
    with pytest.raises(Forbidden, match="not been invited"):
        cast.join(night, "B")


def test_the_winners_of_a_range_of_dates_are_invited_by_the_clubs_own_calendar(cast):
    services.change_club(club=cast.club, by=cast.director, time_zone="Asia/Tokyo")
    cast.play("Early", "Loser")  # At 04:00 on 2 January in Tokyo.
    cast.clock.now += timedelta(days=1)
    cast.play("Late", "Loser")
    night, day = cast.open(entry="invited"), date(2030, 1, 2)
    assert list(map(str, night.do(invitations.invite_winners, starts_on=day, ends_on=day))) == ["Early"]
    season = create_season(club=cast.club, by=cast.director, name="Day", starts_on=day, ends_on=day)
    assert list(map(str, night.do(invitations.invite_winners, season=season.pk))) == ["Early"]
    with pytest.raises(Conflict, match="Nobody won"):
        night.do(invitations.invite_winners, starts_on=date(2030, 1, 1), ends_on=date(2030, 1, 1))
    with pytest.raises(Refusal, match="not one of this club's"):
        night.do(invitations.invite_winners, season=99)


def test_the_clubs_rating_limits_entry_and_seeds(cast, monkeypatch):
    ratings = {"A": 1400, "B": 1599.6, "C": 1700}
    rankings = {cast.with_account(name).pk: extensions.Ranking(value) for name, value in ratings.items()}
    monkeypatch.setattr(extensions.results, "rankings", lambda club: rankings)
    night = cast.open(min_rating=1600, max_rating=1650)
    with pytest.raises(Forbidden, match="1600 and above, and yours is 1400"):
        cast.join(night, "A")
    with pytest.raises(Forbidden, match="up to 1650, and yours is 1700"):
        cast.join(night, "C")
    cast.join(night, "B")
    seeded = cast.start("swiss", "ABC", seeding="rating")
    assert [seeded[name].rank for name in "CBA"] == [1, 2, 3]


@pytest.mark.parametrize(("players", "status"), [("AB", "cancelled"), ("ABC", "running")])
def test_a_scheduled_event_with_too_few_is_cancelled_and_says_why(cast, client, players, status):
    at = cast.clock.now + timedelta(minutes=1)
    night = cast.open(players=players, venue="online", starts_at=at, min_entrants=3)
    cast.clock.advance(60)
    assert night.status == status
    page = client.get(night.event.get_absolute_url()).text
    assert ("it needs 3 players, and had 2" in page) == (status == "cancelled")


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"club": None, "entry": "members"}, "Only a club's event"),
        ({"min_rating": 1600, "max_rating": 1500}, "lowest rating"),
        ({"min_entrants": 9, "entry_cap": 8}, "fewest entrants"),
        ({"weight": float("nan")}, "weight"),
        ({"bux_fee": 5}, "approved"),
    ],
)
def test_terms_that_cannot_work_are_refused(cast, settings, why):
    with pytest.raises(Refusal, match=why):
        cast.open(**settings)


def test_ticks_are_kept_while_typed_names_are_checked(cast, client):
    ticked, night = cast.add("Ticked"), cast.open()
    client.force_login(cast.director)
    form = {"members": [ticked.pk], "names": "name,rating\nTyped,1600"}
    shown = client.post(f"/events/{night.id}/desk/start/", form)
    assert f'name="members" value="{ticked.pk}"' in shown.text and "Add 2 players" in shown.text
    client.post(shown.context["add_url"], form | {"previewed": "1"})
    assert sorted(night.column("place")) == ["Ticked", "Typed"]
