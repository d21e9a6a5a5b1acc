"""Every form of a seeded site, sent after its subject has changed, and sent twice."""

from dataclasses import replace

import pytest

from tests.support.seeded_site import NAMES, seed
from tests.support.server import Server
from tests.support.stale_forms import StaleForms

pytestmark = [pytest.mark.slow, pytest.mark.server]

#: Each press is meant to do it once more.
MEANT_TO_REPEAT = {
    *("/play/", "/events/new/", "/clubs/new/", "/clubs/*/seasons/new/", "/clubs/*/series/new/"),
    *("/events/*/desk/announce/", "/events/*/lobby/", "/events/*/ do=call", "/fixtures/ do=ready"),
    *("/webhooks/*/ do=secret", "/fixtures/ do=new-feed", "/members/*/do/new-link/", "/clubs/*/do/ban/"),
    *(f"/members/*/do/{sanction}/" for sanction in ("warn", "penalise", "ban", "fine", "grant")),
}
FOR_WHOEVER_PLAYS = {
    # A player calls the director, or is free at a time, whoever their opponent is.
    *("/events/*/ do=call", "/fixtures/ do=call", "/pairings/*/call/", "/fixtures/ time do=accept-time"),
    *("/fixtures/ do=ready", "/fixtures/ do=stop-waiting"),
    # The desk has this button only before the start, and offers a replacement only after it.
    "/entrants/*/desk/remove/",
}


def add_timed_rounds(site):
    """One that is proposed, one that waits for START, and one that waits for STOP."""
    timed = {"format": "swiss", "variant": "anti-gammon", "match_points": "1", "names": NAMES[:4]}
    site.timed = _, held, running = [site.event(name, **timed) for name in ("Proposed", "Held", "Running")]
    for address in (f"{held}release/", f"{running}release/", f"{running}call-start/"):
        site.accounts["director"].post(address)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("stale"), BARPOINT_SHOW_SECONDS="0") as server:
        add_timed_rounds(site := seed(server))
        yield site


def desks(site):
    return [f"/{event}desk/" for event in site.timed]


def test_no_form_does_what_its_page_did_not_show(site):
    forms = StaleForms(site)
    forms.as_role("director", [*desks(site), *site.starts["director"]])
    forms.as_role("player", site.starts["player"])
    forms.as_role("admin", [*site.starts["admin"], "/account/"], only_edits=True)
    allowed = {"repeats": MEANT_TO_REPEAT, "misses a replacement": FOR_WHOEVER_PLAYS}
    found = [
        f"{kind} {fault} {forms.evidence.get((fault, kind), '')}"
        for fault, kinds in forms.faults.items()
        for kind in kinds - allowed.get(fault, set())
    ]
    assert not found, "\n".join(sorted(found))
    assert {"/events/*/money/fees/", "/clubs/*/settings/", "/series/*/settings/"} <= forms.judged["edit"]


def test_forms_that_do_not_carry_what_they_showed_are_caught(site):
    def forgetful(form):
        return replace(form, controls=[c for c in form.controls if not c.name.startswith(("seen", "shown"))])

    forms = StaleForms(site, spoil=forgetful)
    forms.as_role("director", [*desks(site), f"/{site.timed[0]}settings/"], follow=False)
    assert "/events/*/settings/" in forms.faults["undoes"]
    assert {f"/events/*/desk/{key}/" for key in ("release", "swap", "call-start")} <= forms.faults["repeats"]
    assert "/pairings/*/desk/result/" in forms.faults["misses a replacement"]
