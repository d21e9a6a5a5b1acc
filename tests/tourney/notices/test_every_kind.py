"""Each kind of notice, from its cause to the list, a phone and a mailbox."""

from datetime import timedelta

from tests.tourney.leagues.conftest import DAY, League
from tourney.clubs.models import Club, Staff
from tourney.events import adjudication, running, setup
from tourney.events.entries import invitations
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings, reports
from tourney.events.stages import rounds
from tourney.leagues import play_by_rulings
from tourney.leagues import services as arranging
from tourney.notices import kinds, subscriptions
from tourney.notices.models import Subscription, Way, Webhook
from tourney.notices.people import notices_of
from tourney.notices.webhooks import failures

KNOCKOUT = "single-elimination"
HOUR = timedelta(hours=1)


def club_nights(club, clock):
    club.open(KNOCKOUT, "A", venue="online", starts_at=clock.now + 2 * HOUR, check_in_minutes=30)
    for wait in (1.5 * HOUR, HOUR / 4, HOUR / 4):  # Check-in is open, it starts soon, and too few have come.
        clock.advance(wait.total_seconds())
        yield
    night = club.start(KNOCKOUT, "AB")
    night.event.directors.add(club.user("A"))
    yield night.do(setup.announce, text="Tea & <cake>")
    pairing = night.pairing("A-B")
    yield reports.call_director(entrant=night["B"], pairing=pairing, message="A cocked die")
    for name in "AB":
        yield reports.report(pairing=pairing, entrant=night[name], winner=night[name].pk)
    night = club.open(KNOCKOUT, entry="invited")
    yield night.do(invitations.invite, username="A")
    yield club.open(KNOCKOUT, "AB", venue="online", no_show_minutes=60).do(running.start)


def a_league(club, clock):
    night, start = League(club, club.start(KNOCKOUT, "AB", pacing="arranged").event), clock.now
    yield night.event.directors.add(club.user("A"))
    yield night.act(arranging.propose, "B-A", times=[start + DAY])
    yield night.agree("A-B", start + 2 * DAY)
    yield night.wait(start + 2 * DAY - HOUR - clock.now)
    yield night.act(arranging.say_ready, "B-A")
    yield night.wait(4 * DAY)
    yield night.wait(2 * DAY)
    yield night.rule(play_by_rulings.postpone, days=7)
    yield night.act(reports.report, "B-A", winner=night["B"].pk)


def changes_of_plan(club, clock):
    night = club.open(KNOCKOUT, "B", starts_at=clock.now + 9 * DAY)
    yield night.do(entries.add_entrant, username="A")
    yield night.do(setup.change_event, starts_at=clock.now + 8 * DAY)
    yield night.do(entries.remove, entrant=night["A"])
    night = club.start(KNOCKOUT, "ABC")  # A has the bye.
    yield
    yield night.results("B>C")
    yield night.results("A>B")
    yield night.correct("B>A")
    yield night.rule(adjudication.disqualify, entrant=night["B"])
    night = League(club, club.start("round-robin", "ABCD", pacing="arranged").event)
    yield
    yield night.results("A>B")
    yield night.correct("B>A")
    yield night.rule(match_rulings.restart, pairing=night.pairing("A-B"))
    yield night.results("A>B", forfeit=True)
    yield night.rule(adjudication.pause_event)
    yield night.rule(adjudication.resume_event)
    yield night.rule(adjudication.cancel_event)
    night = club.start(KNOCKOUT, "ABCD", pacing="director")
    yield night.do(rounds.release)
    yield night.rule(rounds.take_back_round)
    yield night.rule(entries.withdraw, entrant=night["A"])


def a_failing_webhook(club, clock):
    home = Club.objects.create(name="The Anchor", slug="anchor")
    Staff.objects.create(club=home, user=club.user("A"), role="owner")
    webhook = Webhook.objects.create(club=home, url="https://example.org/hook")
    failures.tell_staff(webhook, is_gone=False)
    yield webhook.save()


def test_every_kind_goes_by_every_way(club, clock, phone_of, mail_server, visit):
    person = club.user("A")
    phone = phone_of(person)
    subscriptions.subscribe_address(person=person, visit=visit, address="a@example.org")
    subscriptions.confirm(subscription=Subscription.objects.get(way=Way.EMAIL))
    everything = {topic: dict.fromkeys(Way.values, True) for topic in kinds.TOPICS}
    subscriptions.choose(person=person, choices=everything)

    for story in (a_league, club_nights, changes_of_plan, a_failing_webhook):
        for _ in story(club, clock):
            clock.advance()
            clock.advance(60)

    notices = list(notices_of(person))
    assert {notice.kind for notice in notices} == set(kinds.KINDS)
    listed = {(*kinds.as_text(notice), notice.link) for notice in notices}
    pushed = {(message["title"], message["text"], message["link"]) for message in phone.messages}
    assert {message["tag"].partition(":")[0] for message in phone.messages} == set(kinds.KINDS)
    assert pushed <= listed and len(mail_server.messages) == len(phone.messages)
    assert {mail["Subject"] for mail in mail_server.messages} == {title for title, _, _ in pushed}
    mailed = [mail.get_content().split() for mail in mail_server.messages]
    for _, text, link in pushed:
        words = [*text.split(), visit.site + link]
        assert any(body[: len(words)] == words for body in mailed), text
