"""What a director can do to one stage."""

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Preview

from ...formats.base import MAX_POINTS
from ...formats.qualifying import Method
from ...models import Entrant, Event, Stage
from .. import sights
from ..acting import player_too
from ..editing import OPEN
from ..inputs import reason
from ..loading import as_it_stands
from . import rounds, stage_running, stage_setup
from .stage_inputs import RoundChoice, StageSettings

METHODS = {Method.PICK: "I pick who goes on", Method.PLAY_OFF: "They play off", Method.LOTS: "Draw lots"}


def _named(event: Event, entrant_ids: list[int]) -> inputs.Choices:
    return event.entrants.filter(pk__in=entrant_ids).order_by("name").values_list("pk", "name")


def _who_may_sign_up(stage: Stage) -> inputs.Choices:
    if stage.takes == Stage.Takes.LOSERS:
        return _named(stage.event, list(stage.entries.values_list("entrant", flat=True)))
    return _named(stage.event, stage_running.may_sign_up(stage, as_it_stands(stage.event)))


def _who_may_decline(stage: Stage) -> inputs.Choices:
    listed = Entrant.objects.filter(stage_entries__stage=stage)
    if stage.takes == Stage.Takes.LOSERS:
        listed = stage.event.entrants.filter(status=Entrant.Status.ACTIVE).exclude(pk__in=listed)
    return listed.order_by("name").values_list("pk", "name")


def _level(stage: Stage) -> inputs.Choices:
    ties = as_it_stands(stage.event)[stage.pk].open_ties
    return _named(stage.event, [entrant for tie in ties for entrant in tie.entrants])


def _can_change(stage: Stage) -> bool:
    return stage.event.status in OPEN and not stage_setup.has_begun(stage)


def _takes_losers(stage: Stage) -> bool:
    return stage.takes == Stage.Takes.LOSERS and stage.status != Stage.Status.FINISHED


SIGNING_UP = inputs.some_of("entrants", "Players", _who_may_sign_up)

ACTIONS = {
    "change": Action(
        "Change",
        stage_setup.change_stage,
        (StageSettings(is_new=False),),
        offered=_can_change,
        edits=True,
    ),
    "drop": Action(
        "Drop",
        stage_setup.drop_stage,
        (),
        "It will not be played.",
        _can_change,
        Preview.ALWAYS,
    ),
    "sign-up": Action(
        "Sign players up",
        stage_running.sign_up,
        (inputs.api_only(inputs.one_of("entrant", "One entrant", _who_may_sign_up, unless="")), SIGNING_UP),
        offered=lambda stage: _takes_losers(stage) and stage.entries.exists(),
        who=player_too,
    ),
    "decline": Action(
        "Leave a player out",
        stage_running.decline,
        (inputs.one_of("entrant", "Who will not play in it", _who_may_decline),),
        "They stay in the event. In a consolation their opponent gets a walkover.",
        _takes_losers,
        who=player_too,
    ),
    "start": Action("Start the stage", stage_running.start_stage, (SIGNING_UP,), preview=Preview.NEVER),
    "break-tie": Action(
        "Break the tie",
        stage_running.break_tie,
        (
            inputs.choice("method", "How: pick, play-off or lots", lambda stage: METHODS.items()),
            inputs.some_of("through", "Who goes on, if you pick", _level),
        ),
        about=sights.TIE,
    ),
    "length": Action(
        "Change a round's length",
        rounds.set_length,
        (RoundChoice(), inputs.number("points", 1, MAX_POINTS, "Match points")),
        "For any round in which no match has been called.",
        lambda stage: stage.event.is_under_way and stage.lines and stage.status != Stage.Status.FINISHED,
    ),
    "pair-again": Action(
        "Pair the round again",
        rounds.pair_again,
        (reason(False),),
        "With whoever is here now. It can be done until the round's first result is in.",
        lambda stage: stage.event.is_under_way and rounds.can_pair_again(stage),
        Preview.ALWAYS,
        about=sights.STAGE_ROUND,
    ),
    "redraw": Action(
        "Draw it again",
        stage_running.redraw,
        (reason(),),
        "Its matches are voided, and it is drawn from its source's places as they now are.",
        preview=Preview.ALWAYS,
        about=sights.STAGE_ROUND,
    ),
}
