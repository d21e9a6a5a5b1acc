import json
import re
from base64 import urlsafe_b64decode
from urllib.parse import urlsplit

import pytest
from django.test import Client
from py_vapid import Vapid02

from barpoint.core.errors import TooMany
from barpoint.runtime import deadlines
from tourney.events import running, setup
from tourney.notices import push, push_keys, store, subscriptions
from tourney.notices.models import Delivery, Notice, Subscription
from tourney.notices.people import notices_of


@pytest.fixture
def night(club):
    return club.open("single-elimination", "AB")


@pytest.fixture
def announce(night, clock):
    def announce(text="Hello"):
        night.do(setup.announce, text=text)
        clock.advance()

    return announce


class TestPush:
    def test_a_name_only_entrant_is_called_to_their_private_page(self, club, phone_of, receiver, clock):
        night = club.open("single-elimination", 2)
        phone = phone_of(night["Player 0"])
        night.do(running.start)
        clock.advance()
        assert receiver.requests == []
        clock.advance(5)
        (message,), headers = phone.messages, receiver.requests[0].headers
        assert message["text"] == "You play Player 1 at table 1 in Club night."
        assert message["link"] == night["Player 0"].private_url
        assert (headers["Content-Encoding"], headers["TTL"]) == ("aes128gcm", "1795")
        token, key = re.fullmatch("vapid t=(.+),k=(.+)", headers["Authorization"]).groups()
        claims = json.loads(urlsafe_b64decode(token.split(".")[1] + "=="))
        assert Vapid02.verify(headers["Authorization"]) and key == push_keys.public_key()
        assert (claims["aud"], claims["sub"]) == (receiver.url, "https://club.example.org")
        assert not Delivery.objects.exists()

    @pytest.mark.parametrize(
        ("sender", "contact"),
        [
            ("barpoint@localhost", "mailto:nobody@example.org"),
            ("The Anchor <nights@club.example.org>", "mailto:nights@club.example.org"),
        ],
    )
    def test_a_site_on_localhost_names_another_contact_and_keeps_its_token(
        self, night, announce, phone_of, receiver, clock, settings, sender, contact
    ):
        settings.MAIL_FROM = sender
        phone_of(night["A"].user), phone_of(night["B"].user)
        Subscription.objects.update(site="https://localhost:8000")
        announce()
        clock.advance(5)
        first, second = (request.headers["Authorization"] for request in receiver.requests)
        assert first == second
        assert json.loads(urlsafe_b64decode(first.split(".")[1] + "=="))["sub"] == contact

    def test_after_a_403_the_page_says_so_until_one_arrives(self, night, announce, phone_of, receiver, clock):
        phone_of(night["A"].user)
        receiver.answers, client = [403], Client()
        client.force_login(night["A"].user)
        for is_blocked in (True, False):
            announce()
            clock.advance(5)
            assert ("Not arriving" in client.get("/notices/settings/").text) is is_blocked

    def test_the_home_screen_app_stands_alone_and_opens_on_a_private_link(self, club):
        entrant = club.open("single-elimination", 2)["Player 0"]
        for page, start in (("/rules/", "/"), (f"{entrant.private_url}notices/", entrant.private_url)):
            (address,) = re.findall('rel="manifest" href="(.+?)"', Client().get(page).text)
            manifest = Client().get(address).json()
            assert (manifest["display"], manifest["start_url"]) == ("standalone", start)

    def test_each_site_has_its_own_lasting_key(self, settings):
        key = push_keys.public_key()
        assert push_keys.public_key() == key
        settings.SECRET_KEY = "another site's"
        assert push_keys.public_key() != key

    def test_what_has_been_seen_or_is_not_wanted_is_not_sent(self, night, announce, phone_of, clock):
        watching, unwilling = night["A"].user, night["B"].user
        phones = phone_of(watching), phone_of(unwilling)
        subscriptions.choose(person=unwilling, choices={"announcements": {"push": False}})
        announce()
        store.mark_seen(person=watching, ids=[notices_of(watching).get().pk])
        night.do(running.start)
        clock.advance()
        clock.advance(5)
        assert [phone.titles for phone in phones] == [["Go to table 1"]] * 2

    def test_it_backs_off_and_keeps_its_id(self, night, announce, phone_of, receiver, clock):
        phone = phone_of(night["A"].user)
        receiver.answers = [500, 503, lambda handler: handler.answer(429, Retry_After="7")]
        announce()
        for attempts, wait in enumerate([5, 30, 60, 7]):
            clock.advance(wait - 1)
            assert len(phone.messages) == attempts
            clock.advance(1)
        clock.advance(3600)
        assert len(phone.messages) == 4 and len({message["id"] for message in phone.messages}) == 1

    def test_it_is_given_up_when_it_expires(self, night, announce, phone_of, receiver, clock):
        phone = phone_of(night["A"].user)
        receiver.answers = [500]
        announce()
        clock.advance(5)
        clock.advance(86400)
        assert len(phone.messages) == 1 and not Delivery.objects.exists()

    def test_a_process_that_dies_while_sending_loses_nothing(
        self, night, announce, phone_of, clock, monkeypatch
    ):
        def die(*arguments):
            raise SystemExit

        phone = phone_of(night["A"].user)
        announce()
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(push, "send", die)
            clock.advance(5)
        clock.advance(30)
        assert phone.titles == ["Club night"]

    def test_it_goes_on_a_queue_of_its_own_and_a_repeated_job_sends_nothing(
        self, night, announce, phone_of, receiver, clock, monkeypatch
    ):
        phone, jobs = phone_of(night["A"].user), []
        announce()
        receiver.answers = [500]
        clock.now += store.WAITS["push"]
        monkeypatch.setattr(deadlines, "_dispatcher", lambda job, queue: jobs.append((job, queue)))
        deadlines.sweep()
        ((job, queue),) = jobs
        for _ in range(2):
            deadlines.run_deadline(job.kind, job.pk, job.version)
        assert (queue, len(phone.messages)) == ("notices", 1)

    @pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (413, True)])
    def test_a_subscription_that_is_gone_is_dropped(
        self, night, announce, phone_of, receiver, clock, status, kept
    ):
        phone_of(night["A"].user)
        receiver.answers = [status]
        announce()
        clock.advance(5)
        assert (Subscription.objects.exists(), Delivery.objects.exists()) == (kept, False)
        assert Notice.objects.count() == 2


def path_in(message, word):
    return urlsplit(re.search(rf"https?://\S+/{word}/\S+", message.get_content())[0]).path


class TestMail:
    @pytest.fixture
    def give_address(self, night, mail_server, visit, clock):
        def give(address="a@example.org", visit=visit):
            subscriptions.subscribe_address(
                person=night["A"].user, visit=visit, address=address, time_zone="Asia/Tokyo"
            )
            clock.advance()
            return path_in(mail_server.messages.pop(), "confirm")

        return give

    def test_only_a_confirmed_address_is_written_to(self, give_address, announce, mail_server, client, clock):
        link = give_address()
        assert b"Yes, send them here" in client.get(link).content
        announce("Too soon")
        client.post(link)
        give_address("typo@example.org")
        announce("Tea & <cake> at 山田's")
        clock.advance(60)
        (message,) = mail_server.messages
        assert (message["To"], message["Subject"]) == ("a@example.org", "Club night")
        assert message.get_content().startswith("Tea & <cake> at 山田's")

    def test_a_link_to_confirm_expires(self, give_address, client, clock):
        link = give_address()
        clock.advance(3 * 86400 + 1)
        assert client.post(link).status_code == 404

    def test_one_click_unsubscribes_with_no_cookie_or_redirect(
        self, give_address, announce, mail_server, client, clock
    ):
        client.post(give_address())
        announce()
        clock.advance(60)
        message, provider = mail_server.messages.pop(), Client(enforce_csrf_checks=True)
        path = path_in(message, "unsubscribe")
        assert dict(message.raw_items())["List-Unsubscribe"].strip() == f"<https://club.example.org{path}>"
        assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
        announce("On its way already")
        provider.get(path)
        assert Subscription.objects.exists()
        assert [provider.post(path, {"List-Unsubscribe": "One-Click"}).status_code for _ in range(2)] == [
            200,
            200,
        ]
        clock.advance(60)
        assert mail_server.messages == []

    def test_plain_http_offers_a_link_but_not_one_click(
        self, give_address, announce, mail_server, client, clock
    ):
        client.post(give_address(visit=subscriptions.Visit("http://192.168.1.5:8000", False, "127.0.0.1")))
        announce()
        clock.advance(60)
        (message,) = mail_server.messages
        assert message["List-Unsubscribe"] and "List-Unsubscribe-Post" not in message

    @pytest.mark.parametrize(
        ("refusal", "arrives"),
        [("451 4.3.0 Later", True), ("550 5.1.1 Unknown", False)],
    )
    def test_it_is_tried_again_unless_the_mailbox_is_gone(
        self, give_address, announce, mail_server, client, clock, refusal, arrives
    ):
        client.post(give_address())
        announce()
        message_id, mail_server.refusals = Delivery.objects.get().message_id, [refusal]
        clock.advance(60)
        clock.advance(30)
        assert [m["Message-ID"].strip() for m in mail_server.messages] == [
            f"<{message_id}@club.example.org>"
        ] * arrives
        assert Subscription.objects.exists() == arrives

    def test_nobody_can_flood_an_address(self, club, mail_server, visit):
        with pytest.raises(TooMany, match="this e-mail address"):
            for name in "ABCDEF":
                subscriptions.subscribe_address(person=club.user(name), visit=visit, address="a@example.org")
