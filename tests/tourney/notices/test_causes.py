from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tourney import signals
from tourney.events import adjudication, previews, running, setup
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.models import Event, Invitation
from tourney.notices import field, unseen, upkeep
from tourney.notices.models import Notice, Subscription

KNOCKOUT = "single-elimination"


def test_players_are_called_to_each_table_and_to_the_one_that_it_moves_to(club, told, phone_of, clock):
    night = club.open(KNOCKOUT, "ABCD")
    phone = phone_of(night["A"].user)
    night.do(running.start)
    clock.advance()
    night.do(running.move_to_table, pairing=night.pairing("A-D"), table=7)
    clock.advance()
    clock.advance(5)
    night.results("A>D", "B>C")
    clock.advance()
    clock.advance(5)
    assert told(night["A"]) == [
        "You play D at table 1 in Club night.",
        "You play D at table 7 in Club night.",
        "You play B at table 1 in Club night.",
    ]
    assert phone.titles == ["Go to table 7", "Go to table 1"]


def test_on_a_device_a_new_table_replaces_the_old(club, phone_of, clock):
    night = club.start(KNOCKOUT, "AB")
    phone = phone_of(night["A"].user)
    for table in (2, 3):
        night.do(running.move_to_table, pairing=night.pairing("A-B"), table=table)
        clock.advance()
        clock.advance(5)
    assert len(phone.messages) == 2 and len({message["tag"] for message in phone.messages}) == 1


def test_a_call_to_a_match_that_is_over_is_not_sent(club, phone_of, clock):
    night = club.open(KNOCKOUT, "AB")
    phone = phone_of(night["A"].user)
    night.do(running.start)
    clock.advance()
    night.results("A>B")
    clock.advance(5)
    assert phone.messages == []


def test_online_whoever_is_ready_is_not_called(club, phone_of, clock):
    night = club.open(KNOCKOUT, "AB", venue="online")
    ready, away = phone_of(night["A"].user), phone_of(night["B"].user)
    night.do(running.start)
    night.say("A", "ready")
    clock.advance(5)
    assert ready.messages == []
    assert [(m["title"], m["link"]) for m in away.messages] == [
        ("Your table is ready", night.match("A-B").get_absolute_url())
    ]


def test_a_preview_tells_nobody(club):
    night = club.open(KNOCKOUT, "AB")
    previews.preview(night.id, lambda: night.do(running.start))
    club.clock.advance()
    assert not Notice.objects.exists()


def test_a_batch_of_tables_costs_the_event_one_query(club):
    night = club.start(KNOCKOUT, 64)
    event, pairings = night.event, night.ready()
    with CaptureQueriesContext(connection) as queries:
        signals.tables_called.send(Event, event=event, pairings=pairings)
    assert len(queries) == 1


def test_check_in_and_the_start_are_announced_once_and_follow_the_start(club, told, clock):
    start = clock.now + timedelta(hours=5)
    night = club.open(KNOCKOUT, "AB", starts_at=start, check_in_minutes=30)
    night.do(setup.change_event, starts_at=start + timedelta(hours=1))
    clock.advance(5 * 3600 - 1)
    assert told(night["A"]) == []
    clock.advance(1)
    clock.advance(1800)
    night.do(setup.announce, text="Hello")  # Any change plans the reminders again.
    clock.advance(60)
    assert told(night["A"]) == [
        "Club night starts on Wed 2 Jan, 01:00 UTC.",
        "Check in before Wed 2 Jan, 01:00 UTC, or Club night begins without you.",
        "Hello",
    ]


def test_whoever_checks_in_meanwhile_is_not_asked_to(club, phone_of, clock):
    night = club.open(KNOCKOUT, "AB", starts_at=clock.now + timedelta(hours=5), check_in_minutes=120)
    quick, slow = phone_of(night["A"].user), phone_of(night["B"].user)
    clock.advance(3 * 3600)
    entries.check_in(entrant=night["A"], by=None)
    clock.advance(5)
    assert (quick.titles, slow.titles) == ([], ["Check in for Club night"])


def test_a_cancelled_event_reminds_nobody(club, clock):
    night = club.open(KNOCKOUT, "AB", starts_at=clock.now + timedelta(hours=5), check_in_minutes=30)
    night.rule(adjudication.cancel_event)
    clock.advance(4.75 * 3600)
    assert set(Notice.objects.values_list("kind", flat=True)) == {"event.cancelled"}


def test_an_announcement_reaches_the_field_in_batches_but_not_the_unwilling(club, told, clock, monkeypatch):
    monkeypatch.setattr(field, "ROWS_A_BATCH", 2)
    night = club.open(KNOCKOUT, 5)
    entries.join(event=night.event, user=club.director)
    night.do(entries.add_entrant, username=club.user("stranger").username)
    night.do(setup.announce, text="Lunch is at {one}.")
    clock.advance()
    assert [told(entrant) for entrant in night.event.entrants.order_by("pk")] == [
        ["Lunch is at {one}."]
    ] * 5 + [[], ["You have been entered in Club night."]]


def test_an_announcement_is_shown_in_the_lobby_and_at_the_players_table_too(club, clock):
    night = club.start(KNOCKOUT, "AB", venue="online")
    night.do(setup.announce, text="Hello")
    clock.advance()
    pages = f"/events/{night.id}/ /events/{night.id}/lobby/ {night.match('A-B').get_absolute_url()}"
    assert f'data-shown-on="{pages}"' in unseen.of_account(night["A"].user_id)


def test_a_report_asks_the_opponent_and_a_dispute_and_a_call_ask_the_directors(club, told, phone_of, clock):
    night = club.start(KNOCKOUT, "ABCD")
    director, opponent = phone_of(club.director), phone_of(night["D"].user)
    for _ in range(2):
        reports.report(pairing=night.pairing("A-D"), entrant=night["A"], winner=night["A"].pk, scores=(5, 0))
        call = reports.call_director(entrant=night["B"], pairing=night.pairing("B-C"), message="A cocked die")
    night.do(reports.answer_call, call=call)
    clock.advance(5)
    reports.report(pairing=night.pairing("A-D"), entrant=night["D"], winner=night["D"].pk)
    clock.advance(5)
    assert [message["text"] for message in opponent.messages] == ["A reports that A won 5–0."]
    assert told(club.director) == ["B calls the director: A cocked die", "D disputes a reported result."]
    assert director.titles == ["A dispute in Club night"]


def test_an_invitation_is_sent_unless_it_has_been_taken_up(club, phone_of, clock):
    night, users = club.open(KNOCKOUT), [club.user("keen"), club.user("slow")]
    keen, slow = map(phone_of, users)
    invitations = [Invitation.objects.create(event=night.event, user=user) for user in users]
    signals.invited.send(Event, event=night.event, invitations=invitations, by=club.director)
    entries.join(event=night.event, user=users[0])
    clock.advance(5)
    assert (keen.titles, slow.titles) == ([], ["An invitation to Club night"])


def test_a_claimed_entry_brings_its_phone_and_a_replaced_one_leaves_it(club, told, phone_of, clock):
    night = club.open(KNOCKOUT, 2)
    claimer, leaver = phone_of(night["Player 0"]), phone_of(night["Player 1"])
    night.do(running.start)
    clock.advance()
    entries.claim(entrant=night["Player 0"], user=club.user("A"))
    night.rule(adjudication.replace, entrant=night["Player 1"], name="Newcomer")
    night.do(setup.announce, text="Hello")
    clock.advance()
    clock.advance(5)
    assert (sorted(claimer.titles), leaver.titles) == (["Club night", "Go to table 1", "Go to table 1"], [])
    assert sorted(told(club.user("A"))[1:]) == ["Hello", "You play Newcomer at table 1 in Club night."]
    assert Subscription.objects.get().user == club.user("A")


def test_old_notices_are_forgotten(club, told, clock):
    night = club.start(KNOCKOUT, "AB")
    clock.advance()
    clock.advance(90 * 86400)
    night.do(setup.announce, text="Hello")
    clock.advance(1)
    upkeep.forget_old()
    assert told(night["A"]) == ["Hello"]
