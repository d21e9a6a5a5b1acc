"""All that a director can do, each declared once. The pages, the API and the admin are derived from it."""

from barpoint.core.actions.action import Actions
from barpoint.core.actions.sights import NOTHING

from ..models import DirectorCall, Entrant, Event, Pairing, Stage
from . import actions as events
from . import sights
from .acting import Rehearsed, Subject, directors
from .entries import actions as entrants
from .results import actions as pairings
from .stages import actions as stages

ACTIONS = {
    kind: Actions(
        kind, model, actions, who=directors, about=sight, attempts=Rehearsed, page=f"tourney:{kind}-action"
    )
    for kind, model, actions, sight in (
        ("event", Event, events.ACTIONS, NOTHING),
        ("stage", Stage, stages.ACTIONS, NOTHING),
        ("pairing", Pairing, pairings.ACTIONS, sights.TABLE),
        ("entrant", Entrant, entrants.ACTIONS, sights.HOLDER),
        ("call", DirectorCall, entrants.CALL_ACTIONS, sights.CALL),
    )
}


def actions_on(subject: Subject) -> Actions:
    return next(actions for actions in ACTIONS.values() if isinstance(subject, actions.model))


def address_of(subject: Subject, key: str) -> str:
    return actions_on(subject).address(subject, key)


def offers(subject: Subject) -> list[tuple[str, str]]:
    return (actions := actions_on(subject)).offers(subject, among=actions)
