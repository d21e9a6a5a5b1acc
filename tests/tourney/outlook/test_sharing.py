"""Embeds, unfurling, and the top of an event's page."""

import io
import re
from html import unescape

import pytest
from django.urls import resolve
from PIL import Image, ImageChops

from tourney.clubs.models import Club
from tourney.events import running
from tourney.seasons.models import Season
from tourney.sharing.picture import MARGIN, STEPS, WIDTH, can_draw, draw_podium

KNOCKOUT = "single-elimination"


def may_be_framed(response):
    is_open = "frame-ancestors *" in response["Content-Security-Policy"]
    assert is_open == ("X-Frame-Options" not in response)
    return is_open


def test_only_the_embeds_may_be_framed_and_they_know_nobody(club, client):
    night = club.start(KNOCKOUT, ["Ann", "Bob"], name='The "Cup" <b>')
    today = club.clock.now.date()
    season = Season.objects.create(
        club=Club.objects.create(name="Home", slug="home"), name="Winter", starts_on=today, ends_on=today
    )
    client.force_login(club.director)
    event, framed = night.event.get_absolute_url(), {}
    for page in (event, season.get_absolute_url()):
        for code in re.findall('<code class="line">(.*?)</code>', client.get(f"{page}embed/").text):
            assert "<" not in code and unescape(code).count("<") == 2 and "\n" not in code
            path = re.search('src="http://testserver(.*?)"', unescape(code))[1]
            framed[resolve(path).url_name] = client.get(path)
            assert client.post(path).status_code == 405
    assert framed.keys() == {"bracket", "standings", "season-table"}
    for response in framed.values():
        assert may_be_framed(response) and not response.cookies and "data-live" in response.text
        assert not re.search("<form|csrf|director", response.text)
    assert "Ann" in framed["bracket"].text and "Ann" in framed["standings"].text
    others = ["/", event, season.get_absolute_url(), "/events/999/embed/bracket/"]
    for page in others + [event + part for part in ("embed/", "desk/", "projector/")]:
        assert not may_be_framed(client.get(page)), page


@pytest.mark.parametrize("format", ["swiss", "round-robin", "double-elimination"])
def test_an_embed_shows_an_event_before_during_and_after(club, client, format):
    night = club.open(format, ["Ann", "Bob"])
    for step in (lambda: night.do(running.start), night.play_round, lambda: None):
        assert "Ann" in client.get(f"/events/{night.id}/embed/standings/").text
        assert client.get(f"/events/{night.id}/embed/bracket/?theme=<x>").status_code == 200
        step()


def meta(page, name):
    found = re.search(f'<meta property="og:{name}" content="(.*?)">', page)
    return found and unescape(found[1])


def test_a_finished_event_unfurls_with_a_picture_that_follows_a_correction(club, client):
    night = club.start(KNOCKOUT, ["Ann", "Bob"])
    page = night.event.get_absolute_url()
    assert (
        meta(client.get(page).text, "image") is None and client.get(f"{page}picture.png").status_code == 404
    )
    night.results("Ann>Bob")
    first = client.get(page).text
    assert meta(first, "description") == "Ann won this backgammon event."
    picture = client.get(meta(first, "image"))
    image = Image.open(io.BytesIO(picture.content))
    assert (picture["Content-Type"], image.format, image.size) == ("image/png", "PNG", (1200, 630))
    night.correct("Bob>Ann")
    second = meta(client.get(page).text, "image")
    assert second != meta(first, "image") and client.get(second).content != picture.content


def test_a_private_page_unfurls_as_the_public_one(club, client):
    night = club.start(KNOCKOUT, 2)
    assert (
        meta(client.get(night["Player 0"].private_url).text, "url") == f"http://testserver/events/{night.id}/"
    )


@pytest.mark.parametrize(
    "name", ["W" * 60, "María de los Ángeles Fernández-Villaverde y Rodríguez", "Пётр 🎲"]
)
def test_a_name_stays_over_its_step(name):
    def drawn(title, *names):
        return Image.open(io.BytesIO(draw_podium(title, "", {2: names})))

    left, _, right, _ = ImageChops.difference(drawn(""), drawn("", name)).getbbox()
    assert STEPS[2][0] <= left < right <= STEPS[2][0] + STEPS[2][1]
    left, top, right, _ = ImageChops.difference(drawn(""), drawn(name * 2)).getbbox()
    assert MARGIN <= left < right <= WIDTH - MARGIN and top > 0


def test_a_script_that_the_font_lacks_is_not_drawn_as_boxes():
    assert can_draw("Þórgunnur Παπαδόπουλος") and not can_draw("山田")
    assert draw_podium("Cup", "", {1: ["山田 太郎"]}) == draw_podium("Cup", "", {1: []})


def test_links_in_a_description_can_be_clicked_and_the_rest_stays_text(club, client):
    text = (
        'Map: https://example.org/a?b=1&c=2 <b>bold</b> javascript:alert(1) https://example.org/"onclick="x'
    )
    page = client.get(club.open(KNOCKOUT, description=text).event.get_absolute_url()).text
    shown = re.search('<p class="description">(.*?)</p>', page)[1]
    assert '<a href="https://example.org/a?b=1&amp;c=2" rel="nofollow">' in shown
    assert not re.search('<b>|href="javascript|"onclick', shown)


def test_the_page_leads_with_joining_then_the_players_table_then_the_winner(club, client):
    def first(*marks):
        page = client.get(night.event.get_absolute_url()).text.partition("<main")[2]
        return min((mark for mark in marks if mark in page), key=page.index)

    marks = ("Sign up to join", "Table 1, against", "Champion", "Bring dice", 'class="bracket"')
    night = club.open(KNOCKOUT, "AB", description="Bring dice")
    assert first(*marks) == "Sign up to join"
    night.do(running.start)
    client.force_login(club.user("A"))
    assert first(*marks) == "Table 1, against"
    night.results("A>B")
    assert first(*marks) == "Champion"
