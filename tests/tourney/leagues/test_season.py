"""A round robin of eight, a week for each round, from its start to its champion."""

from collections import Counter
from datetime import timedelta

from barpoint.runtime import deadlines
from barpoint.site.audit import faults
from games.engine import dice
from tests.support.tables import Driver
from tests.tourney.leagues.conftest import DAY
from tests.tourney.notices.conftest import VISIT
from tests.tourney.notices.receivers import Phone
from tourney.desk.overview import Desk
from tourney.leagues import services as arranging
from tourney.leagues.models import Fixture
from tourney.notices import subscriptions
from tourney.notices.models import Subscription

HOUR = timedelta(hours=1)
PLAYERS = "ABCDEFGH"


def test_a_season_needs_the_director_only_for_the_pair_that_never_answers(
    club, league, clock, api, client, monkeypatch, receiver
):
    real_roll = dice.roll
    monkeypatch.setattr(dice, "roll", lambda seed, *rest: real_roll("fixed", *rest))
    night, start = league(players=PLAYERS, variant="hypergammon", days_per_round=7), clock.now
    silent = next(p for p in night.ready() if p.round == 3)
    expected = Counter((name, "opened") for name in PLAYERS)

    def until(moment):
        night.wait(moment - clock.now)

    for number in range(1, 8):
        monday = start + 7 * DAY * (number - 1)
        evening = monday + 2 * DAY
        pairs = [f"{p.first}-{p.second}" for p in night.ready() if p.round == number and p != silent]
        for names in pairs:
            night.act(arranging.propose, names, times=[monday + DAY])
            night.agree(names[::-1], evening)
            one, other = names.split("-")
            expected.update([(other, "proposed"), (one, "proposed"), (other, "accepted")])
            expected.update([(one, "reminder"), (other, "reminder")])
        if number == 4:
            # The server dies holding the reminders, which it has leased and not sent, and stays down.
            clock.now = evening - HOUR
            assert (
                Fixture.objects.filter(due_at__lte=clock.now).update(leased_until=clock.now + deadlines.LEASE)
                == 4
            )
            phones = [Phone(receiver) for _ in PLAYERS]
            for name, phone in zip(PLAYERS, phones, strict=True):
                subscriptions.subscribe_browser(person=club.user(name), visit=VISIT, **phone.subscription)
            club.outage(1800)
            club.outage(60)  # And again, between storing them and sending them.
            opponents = dict(pair.split("-") for names in pairs for pair in (names, names[::-1]))
            assert [p.titles for p in phones] == [[f"You play {opponents[name]} soon"] for name in PLAYERS]
            Subscription.objects.all().delete()
        else:
            until(evening - HOUR)
        until(evening)
        if number in (1, 5):
            names = pairs.pop()
            night.meet(names)
            expected[names[2], "waiting"] += 1
            Driver(night.match(names), [club.user(name) for name in names.split("-")]).ready()
            while not night.match(names).is_finished:
                clock.advance(3)
                if (
                    table := Driver(night.match(names), [club.user(n) for n in names.split("-")])
                ).game.choices:
                    table.move()
            clock.advance(20)
            assert night.pairing(names).outcome == "played"
        for names in pairs:
            night.report(names.replace("-", ">"))
        until(monday + 5 * DAY)
        assert Desk(night.event).next_step == ("wait" if number < 7 else "finished")
        until(monday + 7 * DAY)
        if number == 3:
            client.force_login(club.director)
            desk = client.get(f"/events/{night.id}/desk/").text
            assert "1 match is overdue" in desk and "Neither player has proposed a time" in desk
            expected.update((e.name, kind) for e in silent.entrants for kind in ("near", "overdue"))
            expected["director", "at-desk"] += 1
            ruling = {"winner": None, "reason": "Neither answered."}
            assert (
                api(club.director)
                .post(f"/api/v1/pairings/{silent.pk}/result/", ruling, format="json")
                .status_code
                == 200
            )
            clock.advance()

    assert night.status == "finished" and night.champions() and list(faults()) == []
    assert Counter(night.event.pairings.values_list("outcome", flat=True)) == {"played": 27, "forfeit": 1}
    assert night.rulings() == [f"Round 3, {silent}: Both forfeit."]
    assert Counter((name, kind) for name in (*PLAYERS, "director") for kind in night.told(name)) == expected
    assert not Fixture.objects.filter(due_at__lte=clock.now).exists()
