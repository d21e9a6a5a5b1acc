"""The site's mail, against a real server that wants TLS and a password."""

import ssl
from contextlib import ExitStack

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from barpoint.core.configuration.changes import change
from barpoint.core.configuration.current import current_site
from barpoint.core.configuration.mail_server import MailServer
from tests.support.certificates import loopback_certificate
from tools.sites.processes import free_port
from tourney.notices import subscriptions
from tourney.notices.models import Delivery, Subscription

MAIL_PASSWORD = "a/b#c?d"
pytestmark = pytest.mark.filterwarnings(
    "ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login"
)


class Provider:
    """`refusals` are its next answers to RCPT, and `logins` every password that reached it."""

    def __init__(self):
        self.port, self.logins, self.refusals, self.envelopes = free_port(), [], [], []

    def check(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password.decode())
        return AuthResult(success=self.logins[-1] == MAIL_PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 2.0.0 Queued as <b>42</b>"


@pytest.fixture
def start_provider(db, settings, tmp_path, monkeypatch):
    settings.EMAIL_BACKEND = "barpoint.core.configuration.mail.Backend"
    certificate, tls = loopback_certificate(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    securities = {
        "starttls": {"tls_context": tls, "require_starttls": True},
        "tls": {"ssl_context": tls, "auth_require_tls": False},
        "none": {"auth_require_tls": False},
    }
    with ExitStack() as running:

        def start(security="starttls"):
            provider = Provider()
            options = {"server_hostname": "localhost", "ready_timeout": 30, "auth_required": True}
            options |= {"authenticator": provider.check, **securities[security]}
            controller = Controller(provider, "127.0.0.1", provider.port, **options)
            controller.start()
            running.callback(controller.stop)
            change(
                mail_host="127.0.0.1",
                mail_port=provider.port,
                mail_username="ann",
                mail_password=MAIL_PASSWORD,
            )
            return provider

        yield start


@pytest.fixture
def send_test(client, make_user):
    client.force_login(make_user("keeper", is_superuser=True))
    return lambda: client.post("/site/test-mail/", {"to": "ann@example.org"}, follow=True).text


@pytest.mark.parametrize(("scheme", "security"), [("smtp", "starttls"), ("smtps", "tls")])
def test_a_test_shows_the_servers_answer(start_provider, send_test, settings, scheme, security):
    provider = start_provider(security)
    settings.MAIL_SERVER = MailServer.from_url(f"{scheme}://ann:{MAIL_PASSWORD}@127.0.0.1:{provider.port}")
    settings.PUBLIC_URL = "https://club.example.org"
    assert "It said: 250 2.0.0 Queued as &lt;b&gt;42&lt;/b&gt;" in send_test()
    [envelope] = provider.envelopes
    assert (envelope.mail_from, envelope.rcpt_tos) == ("barpoint@club.example.org", ["ann@example.org"])


def test_a_test_names_each_failure(start_provider, send_test, monkeypatch):
    provider = start_provider()
    provider.refusals = ["550 5.7.1 No relaying"]
    assert "refused the test. It said: 550 5.7.1 No relaying" in send_test()
    change(mail_password="wrong")
    assert "refused the username or password. It said: 535" in send_test()
    monkeypatch.delenv("SSL_CERT_FILE")
    provider.logins.clear()
    assert "certificate is not valid" in send_test()
    change(mail_port=free_port())
    assert "could not be reached" in send_test()
    assert provider.logins == provider.envelopes == []


def test_a_password_is_never_sent_in_clear(start_provider, send_test):
    provider = start_provider("none")
    assert "so the password was not sent" in send_test()
    assert provider.logins == []


@pytest.mark.parametrize(
    ("stored", "sender"),
    [
        ({}, "barpoint@localhost"),
        ({"address": "https://club.example.org:8443"}, "barpoint@club.example.org"),
        ({"address": "https://club.example.org", "mail_from": "ann@example.org"}, "ann@example.org"),
        (
            {"address": "http://192.0.2.7", "mail_host": "m", "mail_username": "bo@example.org"},
            "bo@example.org",
        ),
    ],
)
def test_the_sender(db, stored, sender):
    change(**stored)
    assert current_site().mail_sender == sender


def test_a_reset_mail_is_on_its_way_only_if_it_was_taken(start_provider, client, make_user):
    provider, _ = start_provider(), make_user("ann", email="ann@example.org")
    change(address="https://club.example.org")
    provider.refusals = ["550 No"]
    refused, taken = (client.post("/reset/", {"email": "ann@example.org"}, follow=True).text for _ in "12")
    assert "could not be sent" in refused and "on its way" not in refused and "on its way" in taken
    [envelope] = provider.envelopes
    assert envelope.mail_from == "barpoint@club.example.org"
    assert b"https://club.example.org/reset/" in envelope.content


@pytest.mark.parametrize(
    ("refusal", "is_tried_again", "address_is_kept"),
    [
        ("451 Later", True, True),
        ("550 No", False, True),
        ("550 5.7.1 No relaying", False, True),
        ("550 5.1.1 Unknown", False, False),
    ],
)
def test_only_a_passing_refusal_is_tried_again(
    start_provider, white, clock, refusal, is_tried_again, address_is_kept
):
    provider = start_provider()
    provider.refusals = [refusal]
    visit = subscriptions.Visit("https://club.example.org", True, "127.0.0.1")
    subscriptions.subscribe_address(person=white, visit=visit, address="a@example.org", time_zone="UTC")
    clock.advance()
    assert (Delivery.objects.exists(), Subscription.objects.exists()) == (is_tried_again, address_is_kept)
    clock.advance(60)
    assert len(provider.envelopes) == is_tried_again


def test_a_notice_waits_for_the_password_to_be_mended(start_provider, white, clock):
    provider = start_provider()
    change(mail_password="wrong")
    visit = subscriptions.Visit("https://club.example.org", True, "127.0.0.1")
    subscriptions.subscribe_address(person=white, visit=visit, address="a@example.org", time_zone="UTC")
    clock.advance()
    change(mail_password=MAIL_PASSWORD)
    clock.advance(60)
    assert len(provider.envelopes) == 1
