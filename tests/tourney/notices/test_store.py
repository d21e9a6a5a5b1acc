from unittest.mock import patch

import pytest
from django.db import transaction

from barpoint.core import statements
from tourney.models import Entrant
from tourney.notices import kinds
from tourney.notices.models import Notice
from tourney.notices.people import notices_of
from tourney.notices.store import notify


@pytest.fixture
def dinner():
    kind = kinds.Kind(
        "test.dinner",
        kinds.Topic("meals", "Meals"),
        title="Dinner",
        text="Dinner with {host} is at {at}.",
        times=("at",),
    )
    with patch.dict(kinds.KINDS), patch.dict(kinds.TOPICS), patch.dict(statements._defined):
        yield kinds.define(kind)


def test_a_notice_is_worded_when_read_in_the_readers_zone(dinner, white, clock):
    notify(dinner, [white], {"host": "<b>{at}</b>", "at": clock.now}, link="/")
    notice = notices_of(white).get()
    assert kinds.as_text(notice, "Asia/Tokyo") == (
        "Dinner",
        "Dinner with <b>{at}</b> is at Wed 2 Jan, 04:00 JST.",
    )
    assert kinds.as_html(notice)[1].startswith("Dinner with &lt;b&gt;{at}&lt;/b&gt; is at <time datetime=")


def test_an_entrant_is_their_account_or_their_entry_and_a_computer_is_nobody(dinner, club):
    night = club.open("swiss", ["A"])
    bare = Entrant.objects.create(event=night.event, name="Bare")
    computer = Entrant.objects.create(event=night.event, name="Computer", bot="easy")
    notify(dinner, [night["A"], bare, computer], {}, link="/")
    assert {n.owner_ids for n in Notice.objects.all()} == {(club.user("A").pk, None), (None, bare.pk)}


def test_it_is_rolled_back_with_its_cause(dinner, white):
    with transaction.atomic():
        notify(dinner, [white], {}, link="/")
        transaction.set_rollback(True)
    assert not Notice.objects.exists()
