"""Work is counted in steps of SQLite's virtual machine, which are the same on every run."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Sum

from barpoint.core.configuration.current import current_site
from barpoint.core.models import User
from barpoint.site import audit, database_upkeep
from tools.benchmarks import costs, past
from tools.benchmarks.today import FIELD, Today
from tourney.bux import balances
from tourney.bux.history import History
from tourney.events import running
from tourney.models import BuxEntry, CarriedBux, Event

FLAT = [
    *("home, logged in", "home, director", "ladder by Bux", "API own matches", "an old event", "a desk"),
    *("a rated result", "starting an event", "opening a table", "an idle sweep"),
]


@pytest.fixture
def first_night(db):
    director = User.objects.create(username="director", is_approved_director=True)
    players = User.objects.bulk_create(User(username=f"player{n}") for n in range(FIELD))
    event = past.open_event(director, players[:3], format="single-elimination")
    running.start(event=event, by=director)
    past.play_out(event)


def steps_of_each():
    balances.carry_forward()
    database_upkeep.analyze()
    today, steps = Today(), {}
    for name in FLAT:
        work, ticks = today.tasks()[name](), []
        connection.connection.set_progress_handler(lambda ticks=ticks: ticks.append(1), 1)
        work()
        connection.connection.set_progress_handler(None, 1)
        steps[name] = len(ticks)
    today.close()
    return steps


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's steps")
def test_pages_and_writes_read_no_more_of_a_longer_past(first_night, monkeypatch, clock):
    monkeypatch.setattr("tools.benchmarks.today.FIELD", 4)
    past.repeat(10)
    young = steps_of_each()
    past.repeat(40)
    old = steps_of_each()
    assert {name: (young[name], old[name]) for name in FLAT if old[name] > 1.5 * young[name]} == {}


def test_a_copied_past_is_a_sound_one(first_night):
    past.repeat(3)
    assert Event.objects.count() == 3
    assert list(audit.faults()) == []
    current_site()  # The settings are read once.
    cost = costs.cost_of(lambda: costs.Browser().get("/ladder/"))
    assert cost.queries == 2 and cost.kilobytes > 0


def test_a_balance_is_the_ledgers_sum_however_much_of_it_is_carried(db, clock):
    ann, bob = (User.objects.create(username=name) for name in ("ann", "bob"))
    for amount in (5, -2, 40, 7, 1):
        BuxEntry.objects.bulk_create(BuxEntry(user=user, kind="grant", amount=amount) for user in (ann, bob))
        balances.carry_forward()
        sums = dict(BuxEntry.objects.values_list("user").annotate(Sum("amount")))
        assert dict(balances.with_bux(User.objects.all()).values_list("pk", "bux")) == sums
        clock.advance((balances.SETTLED_AFTER + timedelta(seconds=1)).total_seconds())
    assert CarriedBux.objects.get(user=ann).amount == 50
    pages = [[entry.balance for entry in History(ann, page, 2).bux_entries] for page in (1, 2, 3, 4)]
    assert pages == [[51, 50], [43, 3], [5], []]
