"""After each ruling of a site admin, a director tries every action. None may undo what it did."""

from functools import partial
from inspect import signature
from itertools import product

import pytest

from barpoint.core.errors import Forbidden, Refusal
from barpoint.core.models import User
from tests.tourney.public.test_files import transcript
from tests.tourney.routes import undone
from tourney.events import adjudication, running, setup
from tourney.events.all_actions import ACTIONS
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings
from tourney.leagues import play_by_rulings


@pytest.fixture
def admin(club):
    return User.objects.create(username="admin", is_superuser=True)


def attempts(night):
    """Each action, on each subject near A's match, with the arguments that it can take."""
    event, pairing = night.event, night.event.pairings.of(night.a).earliest("pk")
    subjects = {
        "event": [event],
        "stage": event.stage_list,
        "pairing": [pairing],
        "entrant": pairing.entrants,
        "call": event.calls.all(),
    }
    rolls = pairing.match.actions.filter(kind="roll") if pairing.match else ()
    choices = {
        "winner": [*pairing.seats, None],
        "forfeit": [False, True],
        "action": [roll.number for roll in rolls][:1] or [1],
        "username": ["newcomer"],
        "reason": ["Because."],
        **{name: [night.a] for name in ("entrant", "first")},
        **{name: [2] for name in ("days", "seconds", "table", "round", "points", "second")},
    }
    own = {
        "replace": {"username": "newcomer", "reason": "Because."},
        "edit": {"name": "Renamed"},
        "transcript": {"file": transcript([e.name for e in pairing.entrants], pairing.points)[0]},
        "add-stage": {"name": "Later", "format": "single-elimination", "takes": "sign-up"},
        "add-bots": {"level": "easy"},
        "announce": {"text": "Hello."},
        "roster": {"roster": "Late"},
        "break-tie": {"method": "lots"},
        "invite-winners": {"starts_on": event.created_at.date(), "ends_on": event.created_at.date()},
        "uninvite": {"invitation": 1},
    }
    for kind, actions in ACTIONS.items():
        for (key, action), subject in product(actions.items(), subjects[kind]):
            names = [
                name for name in signature(action.service).parameters if name in choices and name != kind
            ]
            bodies = [dict(zip(names, values, strict=True)) for values in product(*map(choices.get, names))]
            for arguments in [own[key]] if key in own else bodies:
                yield (
                    f"{kind} {key}",
                    partial(action.service, **{kind: subject}, by=night.club.director, **arguments),
                )


def match_of(night):
    return night.event.pairings.of(night.a).earliest("pk")


def is_paused(night):
    pairing = match_of(night)
    return pairing.status == "ready" and pairing.match and "director" in pairing.match.pauses


def is_open_or_played(night):
    return match_of(night).status == "ready" or match_of(night).outcome == "played"


def has_won(night):
    pairing, winner = match_of(night), night.event.entrants.get(pk=night.a)
    stands = (pairing.status, pairing.winner, winner.status, winner.user) == (
        *("finished", winner, "active", night.club.user("A")),
    )
    return stands and night.status != "cancelled" and night.column("wins")[winner.name] > 0


def is_entered_as(status, night):
    return night.event.entrants.filter(pk=night.a, user__username="A", status=status).exists()


ONLINE = {"format": "single-elimination", "venue": "online"}
LEAGUE = {"format": "single-elimination", "pacing": "arranged"}
#: The event, the admin's ruling, what must go on being so, and some ways round it that must be refused.
CASES = {
    "paused match": (
        ONLINE,
        lambda night: partial(match_rulings.pause_match, pairing=match_of(night)),
        is_paused,
        {"pairing restart", "pairing resume-from", "pairing resume", "pairing result", "entrant replace"},
    ),
    "extension": (
        LEAGUE,
        lambda night: partial(play_by_rulings.extend, pairing=match_of(night), days=3),
        is_open_or_played,
        {"pairing result", "entrant withdraw", "event end", "event take-back"},
    ),
    "result": (
        ONLINE,
        lambda night: partial(running.enter_result, pairing=match_of(night), winner=night.a),
        has_won,
        {"entrant disqualify", "entrant withdraw", "entrant replace", "event cancel", "pairing correct"},
    ),
    "result in a group": (
        {"format": "round-robin"},
        lambda night: partial(running.enter_result, pairing=match_of(night), winner=night.a),
        has_won,
        {"entrant withdraw", "event take-back", "pairing restart"},
    ),
    "disqualification": (
        LEAGUE,
        lambda night: partial(adjudication.disqualify, entrant=night["A"]),
        partial(is_entered_as, "disqualified"),
        {"entrant admit", "entrant replace"},
    ),
    "withdrawal": (
        LEAGUE,
        lambda night: partial(entries.withdraw, entrant=night["A"]),
        partial(is_entered_as, "withdrawn"),
        {"entrant admit", "pairing reinstate", "pairing restart"},
    ),
    "paused event": (
        LEAGUE,
        lambda night: partial(adjudication.pause_event, event=night.event),
        lambda night: night.status == "paused",
        {"event resume", "event end", "event cancel"},
    ),
    "cancellation": (
        LEAGUE,
        lambda night: partial(adjudication.cancel_event, event=night.event),
        lambda night: night.status == "cancelled",
        {"event reopen"},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_no_action_of_a_director_undoes_an_admins_ruling(club, admin, case):
    settings, ruling, still_so, ways_round = CASES[case]
    night = club.start(players="ABCD", **settings)
    night.a, _ = night["A"].pk, club.user("newcomer")
    if night.event.is_online:
        night.sit_down("AD")
        night.take_turns("A-D", 3)
    ruling(night)(by=admin, reason="On appeal.")
    refused, done = set(), set()
    for name, change in attempts(night):
        with undone():
            try:
                change()
                done.add(name)
            except Refusal as refusal:
                refused |= {name} if refusal.code == "admin_ruling" else set()
            assert still_so(night), name
    assert ways_round <= refused
    assert "event add-director" in done


def test_the_admins_winner_may_leave_and_can_be_withdrawn_once_they_have_played_on(club, admin):
    night = club.start("true-swiss", "ABCD", rounds=3)
    running.enter_result(pairing=night.pairing("A-C"), by=admin, winner=night["A"].pk, reason="On appeal.")
    with pytest.raises(Forbidden, match="Only a site admin"):
        night.rule(entries.withdraw, entrant=night["A"])
    with undone():
        entries.withdraw(entrant=night["A"], by=club.user("A"))
        night.rule(adjudication.pause_event)
    club.clock.advance(60)
    night.results("B>D", "A>B")
    night.rule(entries.withdraw, entrant=night["A"])
    with pytest.raises(Forbidden, match="Only a site admin"):
        night.rule(adjudication.disqualify, entrant=night["A"])


@pytest.mark.parametrize("about", ["pairing", "event"])
def test_more_days_hold_until_they_are_up(club, admin, about):
    night = club.start(players="ABCD", **LEAGUE)
    club.clock.advance(7 * 86400)
    if about == "pairing":
        play_by_rulings.extend(pairing=night.pairing("A-D"), by=admin, days=3, reason="Ill.")
    else:
        play_by_rulings.postpone(event=night.event, by=admin, days=3, reason="A holiday.")
    forfeit_both = partial(night.rule, running.enter_result, pairing=night.pairing("A-D"), winner=None)
    with pytest.raises(Forbidden, match="Only a site admin"):
        forfeit_both()
    with undone():
        night.rule(running.enter_result, pairing=night.pairing("A-D"), winner=night["A"].pk, scores=None)
    club.clock.advance(3 * 86400)
    forfeit_both()


def test_only_the_settings_and_details_that_the_admin_changed_are_fixed(club, admin):
    night = club.start("swiss", "AB")
    setup.change_event(event=night.event, by=admin, name="A polite name")
    entries.edit_entrant(entrant=night["A"], by=admin, name="Ann")
    for change in (
        partial(setup.change_event, event=night.event),
        partial(entries.edit_entrant, entrant=night["Ann"]),
    ):
        with pytest.raises(Forbidden, match="Only a site admin"):
            change(by=club.director, name="As before")
    night.do(setup.change_event, boards=3)
    night.do(entries.edit_entrant, entrant=night["Ann"], rating=1600.0)
