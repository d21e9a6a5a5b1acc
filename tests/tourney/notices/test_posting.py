import ssl

import pytest
from yarl import URL

from tests.support.certificates import loopback_certificate
from tests.tourney.notices.receivers import Receiver
from tourney.notices import guard, posting
from tourney.notices.attempts import Verdict


def post(url):
    outcome = posting.post(url, b"{}", {}, gone=(410,), refused=())
    return outcome.verdict, outcome.why.kind


@pytest.mark.parametrize("text_is_checked", [True, False])
def test_nothing_reaches_a_receiver_that_is_not_allowed(receiver, settings, monkeypatch, text_is_checked):
    """Unchecked text stands for a name that looks public and resolves to this machine."""
    settings.ALLOWED_RECEIVERS = []
    if not text_is_checked:
        monkeypatch.setattr(guard, "checked_url", lambda text, allowed: URL(text))
    assert post(f"https://127.0.0.1:{receiver.port}/") == (Verdict.REFUSED, "attempt.not-public")
    assert post(receiver.url) == (Verdict.REFUSED, "attempt.not-public")
    assert receiver.requests == []


def test_a_redirect_is_not_followed(receiver):
    receiver.answers = [lambda handler: handler.answer(307, Location=f"{receiver.url}/elsewhere")]
    assert post(f"{receiver.url}/here") == (Verdict.RETRY, "attempt.redirected")
    assert [request.path for request in receiver.requests] == ["/here"]


def test_an_answer_that_never_ends_meets_the_time_limit(receiver, monkeypatch):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not receiver.closing.wait(0.05):
            try:
                handler.wfile.write(b"x")
            except OSError:
                return

    monkeypatch.setattr(posting, "TIME_LIMIT_SECONDS", 0.3)
    receiver.answers = [drip]
    assert post(receiver.url) == (Verdict.RETRY, "attempt.timed-out")


def test_an_answer_that_is_not_http_is_tried_again(receiver):
    receiver.answers = [lambda handler: handler.wfile.write(b"Good evening.\r\n\r\n")]
    assert post(receiver.url) == (Verdict.RETRY, "attempt.unreachable")


def test_https_needs_a_certificate_that_is_trusted(receiver, tmp_path, monkeypatch):
    file = loopback_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    with Receiver(tls) as secure:
        assert post(secure.url) == (Verdict.RETRY, "attempt.certificate")
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        monkeypatch.setattr(posting, "_trust", posting._trust.__wrapped__)
        assert post(secure.url) == (Verdict.DELIVERED, "attempt.answered")


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("/a%2fb/%7E?signature=x%2By%3d&to=%2f", "/a%2fb/%7E?signature=x%2By%3d&to=%2f"),
        ("/Köln?über=1#part", "/K%C3%B6ln?%C3%BCber=1"),
    ],
)
def test_an_address_is_sent_as_it_was_written(receiver, written, sent):
    post(receiver.url + written)
    assert [request.path for request in receiver.requests] == [sent]
