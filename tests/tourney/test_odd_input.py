"""Whatever is put in any field of any route, the answer is never a crash. The test client would raise one."""

import json

import pytest
from django.urls import reverse

from barpoint.core.actions.forms import InputForm
from tests.tourney.routes import ACTION_PAGES, api_writes, is_done_or_refused, send, subjects, undone
from tourney.desk.event_form import EventForm
from tourney.events.all_actions import ACTIONS
from tourney.events.stages import stage_setup

# A NUL, a letter that triples in length when normalised, and a number past 64 bits.
ODD_TEXT = ["a\0b", "\ufb2c" * 55, "9" * 30]
ODD_JSON = [*ODD_TEXT, "nan", None, ["\ud800", []], {"self": "x", "\0": "x"}]
PLAYERS_ACTIONS = ("ask-to-return", "call-director", "report")


@pytest.fixture
def about(club):
    night = club.start("swiss", "ABCD", venue="online")
    night.do(stage_setup.add_stage, name="Last chance", format="single-elimination", takes="sign-up")
    return subjects(night)


def sound_values(about):
    """For the fields that are not under test, so that the odd one gets as far as it can."""
    entrant = about["entrant"].pk
    words = {"name": "Zed", "format": "swiss", "reason": "Because.", "text": "Hello", "level": "easy"}
    return words | {
        "winner": entrant,
        "entrant": entrant,
        "takes": "sign-up",
        "first": entrant,
        "second": 1,
        "seconds": 1,
        "action": 1,
    }


@pytest.mark.slow
@pytest.mark.postgres
def test_no_api_field_crashes_on_an_odd_value(club, about, api):
    director, player, sound = api(club.director), api(club.user("A")), sound_values(about)
    club.director.entries.create(event=about["event"], name="director")
    same_everywhere, faults = {"preview", "confirmation"}, []
    for route, fields in api_writes().items():
        if route in ("patch events/{id}/", "patch stages/{id}/"):
            continue  # It takes the same fields as creating one.
        client = player if route.split("/")[-2] in PLAYERS_ACTIONS else director
        for field in set(fields) - (same_everywhere if route != "post events/{id}/pause/" else set()):
            for value in ODD_TEXT if "file" in fields else ODD_JSON:
                body = {name: sound[name] for name in fields if name in sound} | {field: value}
                with undone():
                    response = send(client, route, about, body if "file" in fields else json.dumps(body))
                if not is_done_or_refused(response):
                    faults.append(f"{response.status_code} from {route} for {body!a}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("body", ["[]", "null", "7", '"text"', "{", "[" * 5000])
def test_a_body_that_is_no_object_is_refused(club, about, api, body):
    for route in ("post events/", "post events/{id}/entrants/", "post pairings/{id}/result/"):
        assert send(api(club.director), route, about, body).status_code == 400


@pytest.mark.slow
@pytest.mark.postgres
def test_no_form_field_crashes_on_an_odd_value(club, about, client):
    client.force_login(club.director)
    forms = {reverse("tourney:create"): EventForm(owner=club.director, like=None, is_new=True)}
    for kind, key in ACTION_PAGES:
        page = reverse(f"tourney:{kind}-action", args=[about[kind].pk, key])
        forms[page] = InputForm(inputs=ACTIONS[kind][key].inputs, subject=about[kind])
    for page, form in forms.items():
        for value in ODD_TEXT:
            attempts = [{field: value} for field in form.fields]
            for odd in attempts if len(attempts) < 9 else [dict.fromkeys(form.fields, value)]:
                with undone():
                    assert client.post(page, sound_values(about) | odd).status_code in (200, 302, 400, 409)


@pytest.mark.parametrize("odd", ["9" * 30, "²", "%00", "-1"])
def test_no_address_crashes_on_an_odd_number(club, about, client, odd):
    client.force_login(club.director)
    for address in (
        *(f"/{kind}s/{odd}/" for kind in ("event", "pairing", "entrant", "player", "pas", "api/v1/event")),
        f"/events/new/?copy={odd}",
        f"/events/?page={odd}&q={odd}&status={odd}",
        f"/events/new/forecast/?format=true-swiss&variant=standard&players={odd}&rounds={odd}&match_points={odd}",
        f"/api/v1/events/?before={odd}",
        f"/pairings/{about['pairing'].pk}/desk/resume-from/?action={odd}",
    ):
        assert client.get(address).status_code in (200, 400, 404), address
    about["event"].entrants.filter(pk=about["entrant"].pk).update(user=None)
    for button in ("report", "call", "sign-up", "decline", odd):
        posted = {"do": button, "stage": odd, "pairing": odd, "winner": odd}
        assert client.post(about["entrant"].private_url, posted).status_code in (400, 404)
