"""What the pages of an event show, and what their forms do."""

import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from barpoint.core.configuration.current import current_site
from tests.tourney.routes import confirmed
from tourney.events import adjudication, running, setup
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.events.stages import rounds
from tourney.formats import FORMATS
from tourney.models import Event

PUBLIC = ["", "log/", "projector/", "print/", "print/?sheet=pairings", "print/?sheet=standings"]
DIRECTORS = ["desk/", "settings/"]
FILES = ["standings.csv", "pairings.csv", "export.json"]


@pytest.fixture
def desk(club):
    client = Client()
    client.force_login(club.director)
    return client


def on_one_line(page):
    return " ".join(page.text.split())


def every_page(night):
    event, pairing = night.event, night.event.pairings.not_void().last()
    pages = [f"/events/{event.pk}/{part}" for part in PUBLIC + DIRECTORS + FILES]
    pages += [f"/api/v1/events/{event.pk}/{part}/" for part in ("pairings", "standings", "entrants")]
    entrant = event.entrants.earliest("pk")
    pages += [entrant.get_absolute_url(), *[entrant.private_url] * entrant.has_private_link]
    return pages + ([pairing.get_absolute_url()] if pairing else [])


@pytest.mark.parametrize(
    ("format", "venue"),
    [
        ("single-elimination", "online"),
        ("double-elimination", "in-person"),
        ("swiss", "online"),
        ("twisted-sister", "in-person"),
    ],
)
def test_no_pages_query_count_grows_with_the_field(club, desk, format, venue):
    def counts(size):
        names = [f"{size}-{number}" for number in range(size)]
        night = club.start(format, names, venue=venue, pacing="auto")
        for pairing in night.ready()[1:]:
            reports.call_director(entrant=pairing.first, pairing=pairing)
            night.rule(running.enter_result, pairing=pairing, winner=pairing.first_id)
        found = []
        for page in [
            *every_page(night),
            f"/events/{night.id}/passes/",
            "/",
            "/events/",
            "/ladder/",
            f"/players/{pairing.second.name}/",
        ]:
            with CaptureQueriesContext(connection) as queries:
                assert desk.get(page).status_code == 200
            found.append((re.sub(r"[^/]*\d[^/]*", "*", page), len(queries)))
        return found

    current_site()  # Read once, and then kept.
    assert counts(4) == counts(16)


@pytest.mark.parametrize("format", FORMATS)
def test_every_page_shows_a_name_as_text_at_every_stage(club, desk, format):
    name = "<i>'Al\"</i>"
    options = {"rounds": 1, "tie_breaks": True} if format == "true-swiss" else {}
    night = club.open(format, 2, name=name, description=name, pacing="director", **options)
    night.do(entries.add_entrant, name=name)
    night.do(setup.announce, text=name)

    def finish():
        night.do(rounds.release)
        night.do(running.enter_result, pairing=night.ready()[0], winner=None, reason=name)
        if night.status == "running":
            night.rule(adjudication.end_event)

    for stage in (lambda: None, lambda: night.do(running.start), finish):
        stage()
        for page in every_page(night):
            response = desk.get(page)
            assert response.status_code == 200
            assert "<i>" not in response.text or "html" not in response["Content-Type"], page
        assert "&lt;i&gt;" in desk.get(f"/events/{night.id}/").text


def test_the_form_drops_what_the_chosen_format_hides(desk):
    entered = {"name": "Cup", "format": "double-elimination", "match_points": "5/3/5", "venue": "in-person"}
    hidden = {
        "rounds": 4,
        "third_place": "on",
        "house_checkers": "two",
        "starts_at": "2030-01-02T18:30:00.000Z",
    }
    assert desk.post("/events/new/", entered | hidden).status_code == 302
    event = Event.objects.get()
    assert (
        event.first_stage.points,
        event.first_stage.rounds,
        event.first_stage.third_place,
        event.first_stage.house_rules,
    ) == ((5, 3, 5), None, False, {})
    assert event.starts_at == datetime(2030, 1, 2, 18, 30, tzinfo=UTC)


def test_the_form_refuses_with_the_reason_and_keeps_what_was_typed(desk):
    typed = {"name": "Cup", "format": "swiss", "variant": "anti-gammon", "match_points": "7"}
    page = desk.post("/events/new/", typed).text
    assert "Anti-Gammon is always a 1-point match." in page
    assert 'value="Cup"' in page


def test_an_earlier_event_can_be_copied_without_its_start_time(club, desk):
    settings = {"variant": "pipeline", "house_rules": {"block": "any-prime"}, "starts_at": club.clock.now}
    form = desk.get(f"/events/new/?copy={club.open('true-swiss', rounds=6, **settings).id}").context["form"]
    assert [form[name].value() for name in ("rounds", "house_block", "starts_at")] == [6, "any-prime", None]


def test_the_form_says_what_follows(client):
    answer = client.get("/events/new/forecast/?format=single-elimination&variant=standard&players=13").json()
    assert (answer["field"], answer["points"]) == (
        "13 players: 4 rounds, 3 byes.",
        "Early rounds to 3, final to 5.",
    )


def test_the_desk_names_the_one_thing_to_do_next(club, desk):
    night = club.open("swiss", variant="anti-gammon", round_cap_minutes=30)
    steps = {
        "Gather the players": lambda: night.do(entries.add_roster, roster="A\nB"),
        "2 players: 1 round, no byes": lambda: night.do(running.start),
        "Round 1 is paired": lambda: night.do(rounds.release),
        "1 table waits for START": lambda: night.do(running.call_start),
        "The round is running": lambda: night.do(running.call_stop),
        "Tap each winner as results come in": lambda: club.clock.advance(1800),
        "You are needed": lambda: night.results("B>A"),
        "Champion: B": lambda: None,
    }
    for heading, step in steps.items():
        assert re.search(rf"<h2>\s*{heading}\s*</h2>", desk.get(f"/events/{night.id}/desk/").text)
        step()


def test_the_desk_says_what_was_saved_and_who_takes_the_board(club, desk):
    night = club.start("single-elimination", "ABCD", boards=1)
    club.clock.advance(60)
    page = desk.post(
        f"/pairings/{night.pairing('A-D').pk}/desk/result/", {"winner": night["D"].pk}, follow=True
    )
    assert "<b>D beat A.</b>" in page.text
    assert "Now at table 1: B v C." in page.text


def test_a_roster_that_is_refused_comes_back_to_be_mended(club, desk):
    night = club.open("swiss")
    page = f"/events/{night.id}/desk/roster/"
    refused = desk.post(page, {"names": "Ann\nBo\nann"}).text
    assert "Row 3: ann is already in row 1." in refused
    assert "Ann\nBo\nann</textarea>" in refused
    added = desk.post(page, {"names": "Ann\nBo"}, follow=True)
    assert "Added 2 players." in added.text


def test_a_correction_is_made_only_after_its_preview(club, desk):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B")
    page, form = (
        f"/pairings/{night.pairing('A-D').pk}/desk/correct/",
        {"winner": night["D"].pk, "reason": "Misheard."},
    )
    assert "<b>Voids</b> Final, A v B, which A won." in desk.post(page, form).text
    assert night.champions() == ["A"]
    confirmed(desk, page, form)
    assert night.listed() == ["B-D"]
    assert "<q>Misheard.</q>" in Client().get(f"/events/{night.id}/").text


def test_a_private_link_reports_confirms_and_claims(club, client):
    night = club.start("single-elimination", 2)
    one, other = night.event.entrants.order_by("pk")
    assert "Table 1, against Player 1" in client.get(one.private_url).text
    report = {"do": "report", "pairing": night.ready()[0].pk, "winner": other.pk}
    client.post(one.private_url, report | {"first_score": 2, "second_score": 5})
    assert "<b>Player 1 won</b> 5–2." in on_one_line(client.get(other.private_url))
    assert "You finished first" in client.post(other.private_url, report, follow=True).text
    client.force_login(club.user("A"))
    client.post(other.private_url, {"do": "claim"})
    assert (club.bux(), client.post(one.private_url, {"do": "claim"}).status_code) == ({"A": 1}, 409)


def test_the_lobby_shows_events_to_join_and_your_next_match(club, client):
    club.open("swiss", name="Tomorrow")
    club.start("single-elimination", "AB", venue="online")
    client.force_login(club.user("A"))
    lobby = on_one_line(client.get("/"))
    for shown in ("<b>Tomorrow</b>", "Your next match: Final, against <b>B</b>", "To your table"):
        assert shown in lobby


def test_twisted_sisters_game_is_on_no_page_before_it_is_announced(club, client):
    night = club.start("twisted-sister", "AB")
    page = f"/events/{night.id}/"
    assert 'id="game"' not in client.get(page).text
    night.do(rounds.release, variant="no-hitter")
    assert "Round 1: No Hitter" in client.get(page).text


def test_the_desk_leads_from_a_call_to_the_replay_and_its_resume_button(club, desk):
    night = club.start("swiss", "AB", venue="online")
    reports.call_director(entrant=night["A"], pairing=night.pairing("A-B"), message="Wrong score")
    replay = reverse("games:replay", args=[night.match("A-B").pk])
    assert f'href="{replay}"' in desk.get(f"/events/{night.id}/desk/").text
    assert "Resume from this turn" in desk.get(replay).text
    assert "Resume from this turn" not in Client().get(replay).text
