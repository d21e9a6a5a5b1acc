"""The guard alone: nothing here is looked up or connected to."""

import pytest
from yarl import URL

from barpoint.core.errors import Refusal
from tourney.notices.guard import checked_url, may_connect

NAMED = URL("https://hooks.example.org/x")
NOT_PUBLIC = [
    *(
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.7",
        "100.64.0.1",
        "192.0.0.9",
    ),
    *("224.0.0.1", "255.255.255.255", "198.18.0.1", "::", "::1", "fe80::1", "fd00::1", "fec0::1", "ff0e::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_no_name_or_literal_leads_to_an_address_that_is_not_public(address):
    assert not may_connect(NAMED, address, [])
    with pytest.raises(Refusal, match="public internet"):
        checked_url(str(NAMED.with_host(address)), [])


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_a_public_address_may_be_reached_over_https_only(address):
    assert may_connect(NAMED, address, [])
    assert not may_connect(NAMED.with_scheme("http"), address, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("http://hooks.example.org/", "must begin with https"),
        ("ftp://hooks.example.org/", "not a web address"),
        ("hooks.example.org", "not a web address"),
        ("https://", "not a web address"),
        ("https://[::1", "not a web address"),
        ("https://hooks.example.org:99999/", "not a web address"),
        ("https://hooks..example.org/", "not a web address"),
        ("https://hooks.example.org/\r\nX: y", "not a web address"),
        ("https://me:secret@hooks.example.org/", "password"),
        *(
            (f"https://{host}/", "public internet")
            for host in ("localhost", "redis", "a.localhost.", "nas.local")
        ),
        *(
            (f"https://{host}/", "public internet")
            for host in ("127.1", "2130706433", "0x7f.0x1", "0177.0.0.1")
        ),
    ],
)
def test_an_address_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        checked_url(text, [])


def test_the_operator_can_allow_names_and_networks_and_nothing_else_follows():
    allowed = ["Scoreboard", "192.168.1.0/24"]
    assert may_connect(checked_url("http://scoreboard:9000/", allowed), "10.0.0.5", allowed)
    assert may_connect(checked_url("http://192.168.1.20/", allowed), "192.168.1.20", allowed)
    assert may_connect(NAMED, "192.168.1.20", allowed)
    assert not may_connect(NAMED, "192.168.2.20", allowed)
    with pytest.raises(Refusal):
        checked_url("http://scoreboard.example.org/", allowed)
