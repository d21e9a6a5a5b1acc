"""All that a director can do, each declared once. The pages, the API and the admin are derived from it."""

from django.urls import reverse

from . import actions as events
from .action import Action, Subject, event_of
from .entries import actions as entrants
from .results import actions as pairings
from .stages import actions as stages

__all__ = ["ACTIONS", "Action", "Subject", "address_of", "event_of", "offers"]

#: By the name of the subject's model, which is also the name of the services' argument, and then by key.
ACTIONS: dict[str, dict[str, Action]] = {
    "event": events.ACTIONS,
    "stage": stages.ACTIONS,
    "pairing": pairings.ACTIONS,
    "entrant": entrants.ACTIONS,
    "call": entrants.CALL_ACTIONS,
}


def address_of(subject: Subject, key: str) -> str:
    return reverse(f"tourney:{subject._meta.model_name}-action", args=[subject.pk, key])


def offers(subject: Subject) -> list[tuple[str, str]]:
    """Labels and addresses of what a director can do to this, as things stand."""
    actions = ACTIONS[str(subject._meta.model_name)]
    return [
        (str(a.label), address_of(subject, key))
        for key, a in actions.items()
        if a.offered and a.offered(subject)
    ]
