"""Seeded whole events through the services, with every kind of mishap."""

import os
import random
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from django.db.models import Sum

from barpoint.core.errors import Conflict
from barpoint.core.models import User
from tourney.events import adjudication, running
from tourney.events.audit import event_faults
from tourney.events.entries import services as entries
from tourney.events.exports import standings_rows
from tourney.events.results import match_rulings
from tourney.events.stages import rounds
from tourney.formats.prizes import share_purse
from tourney.models import Entrant, Rating, RatingChange

PURSE = 97
KNOCKOUTS = ("single-elimination", "double-elimination")
FORMATS = (*KNOCKOUTS, "swiss", "true-swiss", "twisted-sister")
#: The pure formats are tested at every size. Through the database that takes minutes, so set EVERY_SIZE.
SIZES = range(2, 71) if os.environ.get("EVERY_SIZE") else (2, 3, 4, 5, 7, 12)
EVENTS = sorted({*product(FORMATS, SIZES), ("double-elimination", 70), ("swiss", 33)})


@pytest.mark.parametrize(("key", "size"), EVENTS)
@pytest.mark.slow
@pytest.mark.postgres
def test_an_event_with_mishaps_ends_with_the_right_places_and_ledger(club, key, size):
    chance = random.Random(f"{key} {size}")
    options = {"rounds": chance.randint(1, 4)} if key == "true-swiss" else {}
    if key == "single-elimination":
        options["third_place"] = chance.random() < 0.5
    pacing, boards = chance.choice(["auto", "director"]), chance.choice([None, None, 3])
    night = club.open(key, size, purse=PURSE, pacing=pacing, boards=boards, **options)
    # The first few have accounts, and so earn Bux and ratings.
    for entrant in night.event.entrants.order_by("pk")[:6]:
        Entrant.objects.filter(pk=entrant.pk).update(user=User.objects.create(username=f"u{entrant.pk}"))
    night.do(running.start)
    mishaps = 6
    for _ in range(40 * size):
        event = night.event
        if mishaps and (event.status == "finished" or chance.random() < 4 / (size + 8)):
            mishaps -= 1
            with suppress(Conflict):
                mishap(night, event, chance)
            check_tables(night.ready(), event)
        elif event.status == "finished":
            return check_ending(event)
        elif ready := list(event.pairings.filter(status="ready").order_by("pk")):
            check_tables(ready, event)
            pairing = chance.choice(ready)
            winner = None if chance.random() < 0.04 else chance.choice(pairing.seats)
            forfeit = chance.random() < 0.05
            running.enter_result(pairing=pairing, by=club.director, winner=winner, forfeit=forfeit)
            if size < 20:
                # A plain result reconciles only what is near it, which must leave nothing to put right.
                assert list(event_faults(night.event)) == []
        else:
            night.do(rounds.release)
    pytest.fail("The event did not end.")


def mishap(night, event, chance):
    entrant = chance.choice(event.entrants.order_by("pk"))
    decided = list(event.pairings.filter(status="finished").order_by("pk"))
    kind = chance.choice(
        ["withdraw", "disqualify", "admit", "late", "take back", "restart", *["correct"] * 4]
    )
    if kind in ("withdraw", "disqualify", "admit"):
        night.rule(getattr(adjudication if kind == "disqualify" else entries, kind), entrant=entrant)
    elif kind == "late":
        night.do(entries.add_entrant, name=f"Late {event.version}")
    elif kind == "take back":
        night.rule(rounds.take_back_round)
    elif decided and kind == "restart":
        night.rule(match_rulings.restart, pairing=chance.choice(decided))
    elif decided:
        pairing = chance.choice(decided)
        night.rule(adjudication.correct, pairing=pairing, winner=chance.choice([*pairing.seats, None]))


def check_tables(ready, event):
    seated = [seat for pairing in ready for seat in pairing.seats]
    assert None not in seated
    assert len(seated) == len(set(seated)), "Somebody sits at two tables."
    assert not event.entrants.filter(pk__in=seated).exclude(status="active").exists()
    tables = [pairing.table for pairing in ready if pairing.table]
    assert len(set(tables)) == min(len(ready), event.boards or len(ready))


def check_ending(event):
    rows = standings_rows(event)
    pairings = list(event.pairings.not_void())
    assert {pairing.status for pairing in pairings} <= {"finished", "bye"}
    played = [pairing for pairing in pairings if pairing.status == "finished"]
    wins = Counter(
        pairing.winner_id for pairing in (played if event.first_stage.format in KNOCKOUTS else pairings)
    )
    losses = Counter(seat for pairing in played for seat in pairing.seats if seat != pairing.winner_id)
    assert len(rows) == event.entrants.count()
    assert [(row["wins"], row["losses"]) for row in rows] == [
        (wins[row["entrant"]], losses[row["entrant"]]) for row in rows
    ]
    places = [row["place"] for row in rows]
    is_unwon = event.pairings.filter(bracket="final", status="finished", winner=None).exists()
    is_unwon &= event.first_stage.format == "single-elimination"
    assert places == [max(places.index(place) + 1, 1 + is_unwon) for place in places]
    statuses = [row["status"] == "disqualified" for row in rows]
    assert statuses == sorted(statuses)
    check_format(event, [row for row in rows if row["status"] != "disqualified"])
    check_ledger(event, rows, played)


def check_format(event, rows):
    active = [row for row in rows if row["status"] == "active"]
    if event.first_stage.format in KNOCKOUTS:
        lives = 2 if event.first_stage.format == "double-elimination" else 1
        assert all(row["losses"] >= lives for row in active if row["place"] > 1)
        assert all(row["losses"] <= lives + event.first_stage.third_place for row in rows)
        assert sum(row["losses"] < lives for row in active) <= 1
        return
    assert [row["wins"] for row in rows] == sorted((row["wins"] for row in rows), reverse=True)
    if event.first_stage.format == "true-swiss":
        assert event.first_stage.released_rounds == event.first_stage.rounds or len(active) < 2
    else:
        assert sum(row["wins"] == event.first_stage.released_rounds for row in active) <= 1


def check_ledger(event, rows, played):
    accounts = dict(event.entrants.exclude(user=None).values_list("pk", "user"))
    shares = share_purse(PURSE, (50, 30, 10, 10), {row["entrant"]: row["place"] for row in rows})
    won = Counter(pairing.winner_id for pairing in played)
    for row in rows:
        due = shares.get(row["entrant"], 0) + (
            0 if event.first_stage.format in KNOCKOUTS else 5 * won[row["entrant"]]
        )
        assert row["bux"] == (due if row["entrant"] in accounts and row["status"] != "disqualified" else 0)
    experience = Counter()
    for pairing in played:
        if pairing.outcome == "played" and pairing.variant == "standard" and {*pairing.seats} <= {*accounts}:
            experience.update(dict.fromkeys(map(accounts.get, pairing.seats), pairing.points))
    moved = dict(RatingChange.objects.values_list("user").annotate(Sum("change")))
    assert experience == Counter(dict(Rating.objects.values_list("user", "experience")))
    for rating in Rating.objects.all():
        assert rating.value == pytest.approx(1500 + moved[rating.pk])
