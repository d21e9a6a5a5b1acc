"""Results are public. The member list, attendance and a closed event's entries are not."""

import io
import re
import zipfile

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from barpoint.runtime import live
from tourney.clubs import discipline, members, services
from tourney.events import adjudication, running
from tourney.events.entries import invitations
from tourney.events.entries import services as entries
from tourney.events.stages import stage_setup
from tourney.seasons.services import create_season

ENTERED, WAITING, STRUCK_OFF, INVITED, AT_HOME = "Zenobia", "Yevgeny", "Xanthe", "Wilhelmina", "Vladimir"
OPPONENT = "Ursula"
NEVER_DRAWN = {WAITING, STRUCK_OFF, INVITED, AT_HOME}
EVERYBODY = NEVER_DRAWN | {ENTERED, OPPONENT}
NOT_OF_AN_EVENT = ("entry", "unseen-notices", "own-events", "calls", "fixtures", "embedded-season")
QUERIES = ("", "?all", "?q=e", "?list=standings", "?list=entries", "?sheet=entries")


@pytest.fixture(params=["members", "invited"])
def night(cast, request):
    night = cast.open(entry=request.param, entry_cap=2)
    night.do(stage_setup.add_stage, name="Later", format="swiss", takes="sign-up")
    for name in (STRUCK_OFF, ENTERED, OPPONENT, WAITING):
        night.do(entries.add_entrant, name=name)
        if name == STRUCK_OFF:
            night.do(entries.remove, entrant=night[name])
    night.do(invitations.invite, member=cast.add(INVITED).pk)
    cast.add(AT_HOME)
    dates = {"starts_on": cast.clock.now.date(), "ends_on": cast.clock.now.date()}
    create_season(club=cast.club, by=cast.director, name="Year", scoring="simple", attend=1, **dates)
    return night


def browser_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def addresses(resolver=None, prefix=""):
    """Every address that needs no secret, with `{}` for each id."""
    for pattern in (resolver or get_resolver()).url_patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        if isinstance(pattern, URLResolver):
            yield from addresses(pattern, route)
            continue
        route = re.sub(r"\(\?P<\w+>[^)]*\)|<int:\w+>", "{}", route).replace("<slug:slug>", "riverside")
        if "<" not in route and not route.startswith(("admin/", "api/v1/schema/")):
            yield f"/{route}"


def names_told(night, user):
    """By each name, where this user finds it: on any page, in any answer or file, or in a live part."""
    club, client, told = night.event.club, browser_of(user), {}
    ids = {
        "events": [night.id],
        "clubs": [club.pk],
        "stages": night.event.stages.values_list("pk", flat=True),
        "entrants": night.event.entrants.values_list("pk", flat=True),
        "pairings": night.event.pairings.values_list("pk", flat=True),
        "members": club.members.values_list("pk", flat=True),
        "seasons": club.seasons.values_list("pk", flat=True),
    }
    shown = {}
    for route in addresses():
        found = [route]
        for kind in re.findall(r"([\w-]+)/\{\}", route):
            found = [address.replace("{}", str(pk), 1) for address in found for pk in ids.get(kind, ())]
        for address in found:
            for query in QUERIES if address.startswith("/events/") else [""]:
                answer = client.get(address + query)
                content = answer.content
                if answer.get("Content-Type") == "application/zip":
                    content = zipfile.ZipFile(io.BytesIO(content)).read("pairings.csv")
                shown[address + query] = content.decode(errors="replace")
    for name in live._fragments:
        if name not in NOT_OF_AN_EVENT and live.is_open_to(name, night.id, user):
            shown[name] = live.rendering(name, night.id, fresh=True)
    for entrant in ids["entrants"]:
        shown[f"entry {entrant}"] = live.rendering("entry", entrant, fresh=True)
    for where, text in shown.items():
        for name in filter(text.__contains__, EVERYBODY):
            told.setdefault(name, []).append(where)
    return told


@pytest.mark.slow
def test_no_way_in_names_anybody_to_an_outsider_until_they_are_drawn(cast, night):
    applicant = cast.user("Applicant")
    members.ask_to_join(club=cast.club, by=applicant)
    assert names_told(night, None) == names_told(night, applicant) == {}
    assert names_told(night, cast.with_account("Insider").user).keys() == EVERYBODY
    night.do(running.start)
    night.play_round()
    told = names_told(night, None)
    assert told.keys() == {ENTERED, OPPONENT}, {name: told.get(name) for name in NEVER_DRAWN}
    results = {f"/events/{night.id}/", f"/api/v1/events/{night.id}/entrants/", "embedded-standings"}
    assert results <= set(told[ENTERED])


def test_a_closed_events_page_names_its_entrants_to_its_insiders(cast, night):
    page, guest = f"/events/{night.id}/", cast.user("Guest")
    assert "Entered: 2 of 2" in Client().get(page).text
    assert OPPONENT not in browser_of(guest).get(page).text
    assert not live.is_open_to("insiders-event", night.id, guest)
    night.do(invitations.invite, username="Guest")
    assert OPPONENT in browser_of(guest).get(page).text
    assert live.is_open_to("insiders-event", night.id, guest)
    assert OPPONENT in Client().get(night[ENTERED].private_url).text
    assert live.is_open_to("insiders-event", night.id, None, night[ENTERED].key)
    assert not live.is_open_to("insiders-event", night.id, None, "guessed")


def test_a_cancelled_event_says_why_and_still_names_nobody(night):
    night.do(adjudication.cancel_event, reason="Snowed in.")
    page = Client().get(f"/events/{night.id}/").text
    assert "Snowed in." in page and not any(name in page for name in EVERYBODY)


def test_an_accounts_page_does_not_tell_which_closed_event_it_has_entered(cast, api):
    cast.approve()
    member = cast.with_account("A")
    discipline.grant(member=member, by=cast.director, amount=9, reason="To begin with.")
    cast.join(cast.open(name="Secret cup", entry="members", bux_fee=2), "A")
    assert "Secret cup" not in Client().get("/players/A/").text
    assert "Secret cup" in browser_of(member.user).get("/players/A/").text
    told = api().get("/api/v1/players/A/").json()
    assert told["entries"] == []
    assert [(line["event"], line["balance"]) for line in told["bux_entries"]] == [(None, 7), (None, 9)]


def test_outside_the_club_a_member_is_known_by_their_results_alone(cast, api):
    cast.play("Played", "Other")
    played, at_home, insider = cast.member("Played"), cast.add(AT_HOME), cast.with_account("Insider").user
    for address in (
        at_home.get_absolute_url(),
        f"/api/v1/members/{at_home.pk}/",
        "/clubs/riverside/members/",
    ):
        assert [browser_of(user).get(address).status_code for user in (None, insider)] == [403, 200]
    public, inside = (browser_of(user).get(played.get_absolute_url()).text for user in (None, insider))
    assert "Against Other" in public and ">Events</h2>" not in public and ">Events</h2>" in inside
    statuses = [api(user).get(f"/api/v1/members/{played.pk}/").json()["status"] for user in (None, insider)]
    assert statuses == [None, "member"]


def test_pages_that_name_people_are_found_only_if_the_club_asks(cast):
    night, other = cast.play("Played", "Other"), cast.open(club=None)
    about_people = [night.event, night["Played"], night.pairing("Played-Other"), cast.member("Played")]
    pages = [*(each.get_absolute_url() for each in about_people), "/clubs/riverside/ratings/"]
    never = [f"/events/{other.id}/", "/players/director/", "/ladder/"]
    always = ["/", "/rules/", "/clubs/", "/clubs/riverside/"]

    def kept_out():
        return [
            page for page in pages + never + always if Client().get(page).get("X-Robots-Tag") == "noindex"
        ]

    assert kept_out() == pages + never
    services.change_club(club=cast.club, by=cast.director, findable=True)
    assert kept_out() == never
