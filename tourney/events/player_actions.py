"""What a player can do, signed in or by their private link. Their buttons and the API are derived from it."""

from dataclasses import replace

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Actions

from ..models import Entrant, Pairing, Stage
from ..models.log import MAX_MESSAGE_LENGTH
from . import sights
from .acting import InEvent, its_players, player_too
from .entries import services as entries
from .inputs import WinnerAndScore, reason
from .results import reports
from .results.actions import short_score
from .stages import stage_running

MESSAGE = inputs.text("message", MAX_MESSAGE_LENGTH, required=False)
REPORT = Action(
    "As a player in person: report, confirm or dispute the result",
    reports.report,
    (WinnerAndScore(both_may_lose=False),),
    question=short_score,
    about=sights.PLAYERS,
)

ENTRY = Actions(
    "entrant",
    Entrant,
    {
        "check-in": Action("Check in", entries.check_in),
        "accept": Action("As a player whom a director entered: agree to play", entries.accept),
        "leave": Action("Leave the event, before the draw", entries.remove),
        "withdraw": Action("Withdraw from the event", entries.withdraw, (reason(False),)),
        "return": Action("As a withdrawn player: ask to return", reports.ask_to_return, (MESSAGE,)),
    },
    who=player_too,
)
STAGE = Actions(
    "stage",
    Stage,
    {
        "sign-up": Action("Sign up for a stage", stage_running.sign_up),
        "decline": Action("Stay out of a stage", stage_running.decline),
    },
    who=lambda stage, entrant: {"by": entrant.user, "entrant": entrant.pk},
)
PAIRING = Actions(
    "pairing",
    Pairing,
    {
        "report": REPORT,
        "confirm": replace(REPORT, about=sights.REPORT),
        "call": Action(
            "As a player: call the director",
            reports.call_director,
            (MESSAGE,),
            done="The director has been called.",
        ),
    },
    who=its_players,
    attempts=InEvent,
)
