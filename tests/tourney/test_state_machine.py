"""Every director's action, in every format and preset.

After each, everything must tell one story, and whoever it affected must have one notice.
Set STATE_MACHINE_RUNS for a longer search.
"""

import csv
import io
import os
import random
import re
import secrets
from collections import Counter
from contextlib import ExitStack
from functools import partial

import pytest
from django.core.cache import cache
from django.db import connection
from django.db.models import Sum
from django.test import Client
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from barpoint.core.actions.action import Preview
from barpoint.site.audit import faults
from tests.tourney.notices.situations import only_those_affected_are_told
from tests.tourney.public.test_files import transcript
from tests.tourney.routes import api_writes, undone
from tourney.clubs import discipline
from tourney.clubs.members import add_member
from tourney.clubs.services import found_club
from tourney.events import running
from tourney.events.all_actions import ACTIONS
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.events.rooms import tables
from tourney.events.stages import rounds
from tourney.formats import FORMATS
from tourney.models import BuxEntry, RatingChange

RUNS = int(os.environ.get("STATE_MACHINE_RUNS", 1))
STEPS = 9
EVERY_ACTION = [(kind, key) for kind, actions in ACTIONS.items() for key in actions]
NOT_BEFORE = {("event", "start"): 2, ("event", "end"): STEPS - 2, ("event", "cancel"): STEPS - 1}
NEEDS_FIRST = {
    ("pairing", "resume"): ("pairing", "pause"),
    ("pairing", "call-stop"): ("pairing", "call-start"),
    ("event", "call-stop"): ("pairing", "call-start"),
    ("event", "uninvite"): ("event", "invite"),
    ("event", "reopen"): ("event", "cancel"),
}
OWN_ROUTES = {
    ("event", "roster"): "post roster/",
    ("event", "add-account"): "post entrants/",
    ("event", "invite"): "post invitations/",
    ("event", "announce"): "post announcements/",
    ("event", "add-stage"): "post stages/",
    ("stage", "change"): "patch ",
    ("stage", "drop"): "delete ",
    ("stage", "sign-up"): "post entrants/",
    ("entrant", "edit"): "patch ",
    ("entrant", "remove"): "delete ",
}
#: Those that allow rare actions come first, since an action is tried at every step until it has been done.
SET_UPS = {
    "timed": {"format": "double-elimination", "variant": "anti-gammon"},
    "club": {"format": "swiss", "club": True, "bux_fee": 3},
    "online-knockout": {"preset": "consolation", "venue": "online"},
    "tie": {"preset": "swiss", "rounds": 1, "qualifiers": "1-2", "tie_breaks": False, "pacing": "director"},
    "last-chance": {"preset": "last-chance"},
    "league": {"preset": "groups", "groups": 2, "pacing": "arranged"},
    "swiss-then-knockout": {"preset": "swiss", "rounds": 2, "tie_breaks": False, "pacing": "director"},
    "groups": {"preset": "groups", "groups": 2, "pacing": "director"},
    "consolation": {"preset": "consolation", "third_place": True, "boards": 2},
    "online-swiss": {"format": "swiss", "venue": "online"},
    "online-league": {"format": "double-elimination", "venue": "online", "pacing": "arranged"},
    **{key: {"format": key} for key in FORMATS},
    "true-swiss": {"format": "true-swiss", "rounds": 3, "tie_breaks": True, "pacing": "director"},
}


class Director(RuleBasedStateMachine):
    """Tries all the actions in a random order, those not yet done first, so that a short run does each."""

    def __init__(self, club, client, set_up, run, done):
        super().__init__()
        self.club, self.api, self.done, self.pages = club, client, done, Client()
        self.chance = random.Random(f"{set_up} {run}")
        self.to_try, self.steps = [], 0
        self.exit = ExitStack()
        self.exit.enter_context(undone())
        patch = self.exit.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(secrets, "randbelow", self.chance.randrange)
        patch.setattr(secrets, "choice", self.chance.choice)
        cache.clear()
        options = {"format": "", "purse": 97} | SET_UPS[set_up]
        if options.get("club"):
            options["club"] = self.club_with_a_past()
        self.night = club.open(options.pop("format"), "ABCDEFG"[: self.chance.randint(6, 7)], **options)
        if set_up == "tie":  # Chance alone seldom leaves one standing.
            self.night.do(running.start)
            self.night.do(rounds.release)
            self.night.play_round()
        self.pages.force_login(club.director)

    def club_with_a_past(self):
        """It has had a winner, its members have Bux, and one of them owes penalty points."""
        by = self.club.director
        club = found_club(by=by, name="Riverside")
        club.approved = True
        club.save()
        for name in "ABCDEFGH":
            member = add_member(club=club, by=by, username=self.club.user(name).username)
            discipline.grant(member=member, by=by, amount=10, reason="To begin with.")
        self.club.start("single-elimination", "AB", club=club, purse=0, bux_per_win=0).play_round()
        discipline.penalise(member=club.members.get(name="C"), by=by, points=1, reason="Late.")
        return club

    def teardown(self):
        self.exit.close()

    def get(self, part=""):
        return self.api.get(f"/api/v1/events/{self.night.id}/{part}").json()

    @rule(results=st.integers(0, 3))
    def direct(self, results):
        event, self.steps = self.night.event, self.steps + 1
        for _ in range(results or 2):
            if not (self.attempt("pairing", "result") or self.attempt("event", "release")):
                self.attempt("stage", "break-tie")
        has_more_to_try = event.club or not self.done["entrant", "check-out"]
        if event.status == "registering" and (self.steps > 1 or not has_more_to_try):
            self.attempt("event", "start")
        self.to_try = self.to_try or self.chance.sample(EVERY_ACTION, len(EVERY_ACTION))
        for action in sorted(self.to_try, key=lambda action: self.done[action] > 0):
            too_soon = self.steps < NOT_BEFORE.get(action, 0)
            is_new = not self.done[action]
            if not too_soon and self.attempt(*action):
                self.to_try.remove(action)
                if not is_new:
                    return
                self.everything_tells_one_story()
        self.to_try = []

    def attempt(self, kind, key):
        """Preview it and confirm it. False if it has no subject, or is refused."""
        subject, body = self.choose(kind, key)
        if subject is None:
            return False
        method, path = OWN_ROUTES.get((kind, key), f"post {key}/").split(" ")
        fields = api_writes()[f"{method} {kind}s/{{id}}/{path}"]
        body = {name: value for name, value in body.items() if name in fields}

        def send(**extra):
            for value in body.values():
                getattr(value, "seek", int)(0)
            encoding = "multipart" if "file" in body else "json"
            return getattr(self.api, method)(
                f"/api/v1/{kind}s/{subject.pk}/{path}", body | extra, format=encoding
            )

        before = self.pairings()
        shown = send(preview=True)
        assert self.pairings() == before, "A preview changed something."
        if shown.status_code != 200:
            assert shown.status_code in (400, 409) or key == "remove-director", shown.json()
            return False
        with only_those_affected_are_told(self.night, (kind, key)):
            assert send(confirmation=shown.json()["confirmation"]).status_code < 300
        self.compare(shown.json(), before, ACTIONS[kind][key])
        self.done[kind, key] += 1
        return True

    def pairings(self):
        event = self.night.event
        reversals = event.bux_entries.filter(kind="winnings", amount__lt=0).aggregate(
            sum=Sum("amount", default=0)
        )["sum"]
        return {
            "status": event.status,
            "pairings": {
                row[0]: row[1:] for row in event.pairings.values_list("pk", "status", "first", "second")
            },
            "log": event.rulings.count(),
            "bux_reversed": -reversals,
            "ratings_reversed": RatingChange.objects.exclude(reverses=None).count() // 2,
        }

    def compare(self, shown, before, action):
        after, event = self.pairings(), self.night.event
        was_called = {pk for pk, row in before["pairings"].items() if row[0] in ("ready", "finished")}
        voided = {pk for pk in was_called if after["pairings"][pk][0] == "void"}
        called = [
            list(row[1:])
            for pk, row in after["pairings"].items()
            if row[0] == "ready" and pk not in was_called
        ]
        assert {pairing["id"] for pairing in shown["voided"]} == voided
        if "after the start" not in " ".join(shown["rulings"]):  # A newcomer's id is not known beforehand.
            assert sorted(pairing["entrants"] for pairing in shown["called"]) == sorted(called)
        assert len(shown["called"]) == len(called)
        for count in ("bux_reversed", "ratings_reversed"):
            assert shown[count] == after[count] - before[count], count
        was_over, is_over = (pairings["status"] == "finished" for pairings in (before, after))
        assert (shown["reopens"], shown["finishes"]) == (was_over and not is_over, is_over and not was_over)
        assert sorted(shown["champions"]) == self.night.champions()
        logged = list(event.rulings.order_by("pk")[before["log"] :])
        assert shown["rulings"] == [entry.text for entry in logged if entry.by]
        assert logged or after == before, "A change is missing from the log."
        if action.preview is Preview.NEVER:
            assert not (voided or shown["bux_reversed"] or shown["ratings_reversed"])

    def choose(self, kind, key):
        """A subject that the action is likely to be allowed on, and a body for it."""
        event, pick = self.night.event, self.chance.choice
        entrants = list(event.entrants.order_by("pk"))
        wants_result = key in ("correct", "restart", "reinstate", "remove-transcript")
        if (kind, key) in NEEDS_FIRST:
            self.attempt(*NEEDS_FIRST[kind, key])
        if kind == "call" and (pairings := self.night.ready()):
            reports.call_director(entrant=pairings[0].first, pairing=pairings[0])
        subjects = {
            "event": [event],
            "stage": event.stage_list,
            "pairing": list(
                event.pairings.filter(status="finished" if wants_result else "ready").order_by("pk")
            ),
            "entrant": entrants,
            "call": list(event.calls.filter(answered_at=None)),
        }[kind]
        offered = ACTIONS[kind][key].offered
        subjects = [subject for subject in subjects if offered is None or offered(subject)]
        if kind == "pairing" and key == "call-stop":
            subjects = [pairing for pairing in subjects if tables.stop_time(pairing)]
        if kind == "stage" and key in ("start", "sign-up", "redraw", "break-tie"):
            subjects = [s for s in event.stage_list if bool(s.source_id) != (key == "break-tie")]
        if not subjects:
            return None, None
        subject, fresh = pick(subjects), f"N{event.version}"
        seats = list(subject.seats) if kind == "pairing" else [entrant.pk for entrant in entrants]
        self.club.user(fresh)
        body = {
            "reason": "Because.",
            "winner": pick([*seats * 6, None]),
            "forfeit": self.chance.random() < 0.15,
            "redraw": self.chance.random() < 0.3,
            "entrant": pick(seats),
            "first": pick(seats),
            "second": pick(seats),
            "method": pick(["lots", "play-off"]),
            "round": pick([2, 3]),
            "bracket": pick([None, "top"]),
            "points": 1,
            "table": pick([1, 2, 3, 9]),
            "seconds": 30,
            "days": 3,
            "text": "Hello.",
            "level": "easy",
            "number": 1,
            "username": fresh if key != "remove-director" else event.all_directors().last().username,
            "name": fresh,
            "format": pick(list(FORMATS)[:3]),
            "takes": pick(["sign-up", "sign-up", "losers"]),
        }
        if key == "change":
            body = {"match_points": "1"}
        elif key in ("start", "sign-up") and kind == "stage":
            intake = self.api.get(f"/api/v1/stages/{subject.pk}/entrants/").json()
            body = {"entrants": intake["may_sign_up"][:3] or intake["left"]}
        elif key == "add-members" and event.club:
            body = {"members": [event.club.members.get(name="H").pk]}
        elif key == "invite-winners":
            body = {"starts_on": "2030-01-01", "ends_on": "2030-12-31"}
        elif key == "uninvite":
            body = {"invitation": event.invitations.values_list("pk", flat=True).first() or 1}
        elif key == "roster":
            body = {"file": io.BytesIO(f"name\n{fresh}".encode())}
        elif key == "transcript":
            body = {"file": transcript([e.name for e in subject.entrants], subject.points)[0]}
        elif key == "resume-from" and subject.match and event.status == "running":
            self.night.sit_down(
                [e.user.username for e in subject.entrants if e.user and e.name == e.user.username]
            )
            body["action"] = (
                subject.match.actions.filter(kind="roll").values_list("number", flat=True).last() or 1
            )
        elif key == "check-out" and event.status == "registering":
            self.night.do(entries.check_in, entrant=subject)
        return subject, body

    @invariant()
    def everything_tells_one_story(self):
        event, pairings, standings = self.night.event, self.get("pairings/"), self.get("standings/")
        assert list(faults()) == [], [entry.text for entry in event.rulings.order_by("pk")]
        seated = [seat for p in pairings if p["status"] in ("ready", "playing") for seat in p["entrants"]]
        is_arranged = event.pacing == "arranged"
        assert is_arranged or len(seated) == len(set(seated)), "Somebody is called to two tables."
        assert all(bool(p["play_by"]) == is_arranged for p in pairings if p["status"] == "ready") or (
            event.status == "paused"
        )

        export = self.pages.get(f"/events/{event.pk}/export.json").json()
        assert (export["pairings"], export["standings"]) == (pairings, standings)
        sheet = csv.DictReader(
            io.StringIO(self.pages.get(f"/events/{event.pk}/standings.csv").text.lstrip("\ufeff"))
        )
        columns = ("place", "name", "wins", "losses", "bux")
        assert [[row[c] for c in columns] for row in sheet] == [
            [str(row[c]) for c in columns] for row in standings
        ]

        if all(stage.format != "round-robin" for stage in event.stage_list):  # It can strike results out.
            counted = [
                p
                for p in pairings
                if p["status"] == "finished" or (p["status"] == "bye" and not p["bracket"])
            ]
            wins = Counter(p["winner"] for p in counted)
            assert [row["wins"] for row in standings] == [wins[row["entrant"]] for row in standings]
        for entrant in event.entrants.all():
            ledger = BuxEntry.objects.filter(entrant=entrant, user=entrant.user_id)
            listed = next((row["bux"] for row in standings if row["entrant"] == entrant.pk), 0)
            assert listed == ledger.aggregate(sum=Sum("amount", default=0))["sum"]

        for page in (self.pages.get(f"/events/{event.pk}/desk/"), self.pages.get(f"/events/{event.pk}/")):
            assert page.status_code == 200 and not re.search(r"\bNone\b", page.text)
        if event.started_at and (event.has_stages or event.first_stage.format != "round-robin"):
            rows = re.findall(r'<tr[^>]* data-entrant="(\d+)"', page.text.partition('id="standings"')[2])
            assert sorted(map(int, rows[: len(standings)])) == sorted(row["entrant"] for row in standings)
        champion = page.text.partition('id="champion"')[2].partition("</section>")[0]
        firsts = [row["name"] for row in standings if row["place"] == 1 and row["status"] != "disqualified"]
        assert all(name in champion for name in firsts) if event.status == "finished" else not champion


@pytest.mark.slow
@pytest.mark.postgres
def test_after_every_action_the_preview_was_true_everything_agrees_and_people_are_told(club, api, subtests):
    done, client = Counter(), api(club.director)
    quick = settings(
        max_examples=1,
        stateful_step_count=STEPS,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for run in range(RUNS):
        for set_up in SET_UPS:
            with subtests.test(set_up, run=run):
                director = partial(Director, club, client, set_up, run, done)
                run_state_machine_as_test(director, settings=quick, _min_steps=STEPS)
            # Formats are pure, so only an action's own queries can come out otherwise on PostgreSQL.
            if connection.vendor == "postgresql" and RUNS == 1 and done.keys() >= set(EVERY_ACTION):
                return
    assert not (never := [action for action in EVERY_ACTION if not done[action]]), str(never)
