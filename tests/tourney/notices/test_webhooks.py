import json
from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict
from tourney.clubs.models import Club, Member, Staff
from tourney.clubs.signals import anonymised
from tourney.events import previews, running
from tourney.events.entries import services as entries
from tourney.leagues import play_by_rulings
from tourney.notices import attempts, upkeep
from tourney.notices.models import Notice, Webhook, WebhookDelivery
from tourney.notices.webhooks import messages, services


@pytest.fixture
def home(club):
    home = Club.objects.create(name="The Anchor", slug="anchor")
    Staff.objects.create(club=home, user=club.director, role="owner")
    return home


@pytest.fixture
def hook(club, home, receiver):
    def add(style="standard", types=Webhook.Type.values):
        site = "https://club.example.org"
        return services.add(
            club=home, by=club.director, site=site, url=receiver.url, style=style, types=types
        )

    return add


def statuses():
    return list(WebhookDelivery.objects.order_by("pk").values_list("status", flat=True))


def test_the_signature_is_that_of_the_published_example():
    secret, message_id = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    signed = messages.signature(secret, message_id, 1614265330, b'{"test": 2432232314}')
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_an_evening_is_posted_in_order_and_signed(club, home, hook, receiver, clock):
    webhook = hook()
    club.start("single-elimination", "XY")  # Not the club's.
    night = club.start("single-elimination", "ABCD", club=home, boards=1)
    night.results("A>D", "B>C", "A>B")
    night.correct("B>A")
    clock.advance()
    assert [messages.sentence(message["type"], message["data"]) for message in receiver.messages] == [
        "Club night is open for entries.",
        "Club night: Semi-finals is called.",
        "Club night, Semi-finals, A v D: A wins.",
        "Club night, Semi-finals, B v C: B wins.",
        "Club night: Final is called.",
        "Club night, Final, A v B: A wins.",
        "A wins Club night.",
        "Corrected Club night, Final, A v B: B wins.",
        "B wins Club night.",
    ]
    assert [pairing["players"] for pairing in receiver.messages[1]["data"]["pairings"]] == [
        ["A", "D"],
        ["B", "C"],
    ]
    assert receiver.messages[0]["data"]["event"]["url"] == f"https://club.example.org/events/{night.id}/"
    for _, headers, body in receiver.requests:
        signed = messages.signature(webhook.secret, headers["webhook-id"], int(clock.now.timestamp()), body)
        assert (headers["webhook-signature"], int(headers["webhook-timestamp"])) == (
            signed,
            clock.now.timestamp(),
        )


def test_in_discord_users_text_mentions_nobody_and_a_long_round_fits(club, home, hook, receiver, clock):
    hook("discord", ["round.called"])
    night = club.open("single-elimination", club=home, name="@everyone **[win](https://a.example)** <@&1>")
    entries.add_roster(
        event=night.event, by=club.director, roster="\n".join(f"{'🎲' * 20} x{n}" for n in range(64))
    )
    night.do(running.start)
    clock.advance()
    (message,) = receiver.messages
    first, link, *pairings, last = message["content"].splitlines()
    assert message["allowed_mentions"] == {"parse": []}
    assert first.startswith("@\u200beveryone \\*\\*\\[win\\]\\(https\\://a.example\\)\\*\\* \\<@\u200b&1\\>")
    assert link == f"https://club.example.org/events/{night.id}/"
    assert last == f"There are {32 - len(pairings)} more matches."
    assert len(message["content"].encode("utf-16-le")) <= 4000


def test_while_a_receiver_is_down_only_the_oldest_is_tried(club, home, hook, receiver, clock):
    hook()
    receiver.answers = [500, 401]
    club.start("single-elimination", "AB", club=home).results("A>B")
    clock.advance()
    clock.advance(30)
    assert (len(receiver.requests), set(statuses())) == (2, {"pending"})
    clock.advance(60)
    types = [message["type"] for message in receiver.messages]
    assert types == ["event.opened"] * 3 + ["round.called", "result.entered", "event.finished"]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 4


def test_one_that_expired_can_be_sent_again_with_its_id(club, home, hook, receiver, clock):
    webhook, receiver.answers = hook(), [500]
    club.open("single-elimination", club=home)
    clock.advance()
    clock.advance(86400)
    assert statuses() == ["failed"]
    services.send_again(webhook=webhook, by=club.director, delivery_id=webhook.deliveries.get().pk)
    clock.advance()
    first, second = receiver.requests
    assert (first.headers["webhook-id"], first.body) == (second.headers["webhook-id"], second.body)
    assert statuses() == ["delivered"]


def test_a_test_that_arrives_sets_the_line_moving(club, home, hook, receiver, clock):
    webhook, receiver.answers = hook(), [500]
    club.open("single-elimination", club=home)
    clock.advance()
    services.send_test(webhook=webhook, by=club.director)
    clock.advance()
    assert statuses() == ["delivered", "delivered"]


@pytest.mark.parametrize(("style", "status"), [("standard", 410), ("discord", 404)])
def test_a_webhook_that_is_gone_is_turned_off(club, home, hook, receiver, clock, style, status):
    webhook, receiver.answers = hook(style), [status]
    night = club.start("single-elimination", "AB", club=home)
    clock.advance()
    night.results("A>B")
    clock.advance(3600)
    assert (len(receiver.requests), statuses()) == (1, ["failed", "failed"])
    with pytest.raises(Conflict, match="is off"):
        services.send_test(webhook=webhook, by=club.director)


def test_a_previewed_ruling_posts_nothing(club, home, hook):
    night = club.start("single-elimination", "AB", club=home)
    hook()
    previews.preview(night.id, lambda: night.results("A>B"))
    assert statuses() == []


def test_a_leagues_round_is_posted_once_however_long_it_lasts(club, home, hook, receiver, clock):
    hook(types=["round.called"])
    night = club.start("single-elimination", "AB", club=home, pacing="arranged", days_per_round=30)
    clock.advance()
    clock.advance(20 * 86400)
    upkeep.forget_old()
    night.rule(play_by_rulings.postpone, days=7)
    clock.advance()
    assert len(receiver.messages) == 1


@pytest.mark.parametrize("pacing", ["auto", "arranged"])
def test_a_member_who_is_made_anonymous_leaves_no_name(club, home, hook, pacing):
    def erase(data):
        return json.loads(json.dumps(data).replace("Zebedee", "Anonymous"))

    hook()
    club.start("single-elimination", ["A", "Zebedee"], club=home, pacing=pacing).results("Zebedee>A")
    club.clock.advance()
    anonymised.send(Member, member=home.members.get(name="Zebedee"), user=None, erase=erase)
    stored = json.dumps([row.data for row in [*Notice.objects.all(), *WebhookDelivery.objects.all()]])
    assert "Zebedee" not in stored and "Anonymous" in stored


@pytest.mark.parametrize(("answers", "waits"), [([400], []), ([500] * 3, [30, 60])])
def test_a_message_that_the_receiver_cannot_take_holds_up_no_other(
    club, home, hook, receiver, clock, answers, waits
):
    hook()
    receiver.answers = answers
    club.start("single-elimination", "AB", club=home).results("A>B")
    for wait in (0, *waits):
        clock.advance(wait)
    assert statuses() == ["pending", "delivered", "delivered", "delivered"]
    clock.advance(120)
    assert set(statuses()) == {"delivered"}


def test_what_failed_together_is_not_tried_again_together(club, home, hook, receiver, clock, monkeypatch):
    monkeypatch.setattr(attempts, "JITTER", 0.25)
    hook(), hook()
    receiver.answers = [503, 503]
    club.open("single-elimination", club=home)
    clock.advance()
    waits = {(row.due_at - clock.now).total_seconds() for row in WebhookDelivery.objects.all()}
    assert len(waits) == 2 and all(30 <= wait <= 37.5 for wait in waits)


def test_staff_are_told_once_of_a_lasting_failure_and_again_if_it_is_gone(
    club, home, hook, receiver, clock, told
):
    webhook, receiver.answers = hook(), [503] * 4
    club.open("single-elimination", club=home)
    clock.advance()
    clock.advance(3000)
    assert told(club.director) == []
    clock.advance(600)
    clock.advance(600)
    assert told(club.director) == ["Messages to 127.0.0.1 are not arriving. The webhook's page says why."]
    clock.advance(600)
    webhook.refresh_from_db()
    assert not webhook.failing
    receiver.answers = [410]
    club.open("single-elimination", club=home)
    clock.advance()
    assert "is turned off" in told(club.director)[1]


def test_the_old_secret_signs_for_a_day_more(club, home, hook, receiver, clock):
    webhook = hook()
    services.renew_secret(webhook=webhook, by=club.director)
    new = services.renew_secret(webhook=webhook, by=club.director).secret  # Pressed twice.
    for wait, secrets in ((timedelta(hours=23), [new, webhook.secret]), (timedelta(hours=1), [new])):
        clock.now += wait
        services.send_test(webhook=webhook, by=club.director)
        clock.advance()
        _, headers, body = receiver.requests[-1]
        signed = (headers["webhook-id"], int(headers["webhook-timestamp"]), body)
        assert headers["webhook-signature"].split() == [messages.signature(s, *signed) for s in secrets]


def test_discord_is_asked_to_confirm_and_its_rate_limit_is_kept(club, home, hook, receiver, clock):
    services.change(webhook=hook("discord"), by=club.director, url=f"{receiver.url}/hook?thread_id=7")
    spent = {"X_RateLimit_Remaining": "0", "X_RateLimit_Reset_After": "2.5"}
    receiver.answers = [lambda handler: handler.answer(200, **spent)]
    club.start("single-elimination", "AB", club=home)
    clock.advance()
    clock.advance(2)
    assert [request.path for request in receiver.requests] == ["/hook?thread_id=7&wait=true"]
    clock.advance(0.5)
    assert statuses() == ["delivered", "delivered"]
