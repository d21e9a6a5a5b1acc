import pytest

from barpoint.core.configuration import mail_server as configured
from tests.tourney.club import Club
from tests.tourney.notices.receivers import MailServer, Phone, Receiver
from tourney.notices import attempts, kinds, subscriptions
from tourney.notices.people import notices_of

VISIT = subscriptions.Visit("https://club.example.org", True, "127.0.0.1")


@pytest.fixture(autouse=True)
def _exact_waits(monkeypatch):
    monkeypatch.setattr(attempts, "JITTER", 0)


@pytest.fixture
def club(db, clock):
    return Club(clock)


@pytest.fixture
def receiver(settings):
    settings.ALLOWED_RECEIVERS = ["127.0.0.1"]
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "barpoint.core.configuration.mail.Backend"
        settings.MAIL_SERVER = configured.MailServer("127.0.0.1", server.port)
        yield server


@pytest.fixture
def visit():
    return VISIT


@pytest.fixture
def phone_of(receiver):
    def subscribe(person):
        phone = Phone(receiver)
        subscriptions.subscribe_browser(person=person, visit=VISIT, **phone.subscription)
        return phone

    return subscribe


@pytest.fixture
def told():
    """The sentences in somebody's list, oldest first."""
    return lambda person: [kinds.as_text(notice)[1] for notice in notices_of(person).reverse()]
