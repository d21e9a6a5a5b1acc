"""The hidden field by which a button carries what its page showed."""

from django import template
from django.utils.html import format_html

from barpoint.core.actions.sights import FIELD, Sight

from ..events import sights
from ..events.acting import Subject
from ..events.all_actions import actions_on
from ..models import Pairing

register = template.Library()


def _field(sight: Sight, subject: object) -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, sight.digest(subject))


@register.simple_tag
def seen(subject: Subject, key: str) -> str:
    """For a form that posts this director's action."""
    return _field(actions_on(subject).sight(key), subject)


@register.simple_tag
def posts(subject: Subject, key: str) -> str:
    """The attributes of a button that posts this director's action, in a form that others share."""
    actions = actions_on(subject)
    digest = actions.sight(key).digest(subject)
    return format_html('formaction="{}" name="{}" value="{}"', actions.address(subject, key), FIELD, digest)


@register.simple_tag
def seen_tables(pairings: list[Pairing]) -> str:
    """For START or STOP."""
    return _field(sights.LISTED_TABLES, pairings)


@register.simple_tag
def seen_players(pairing: Pairing) -> str:
    """For a player's report."""
    return _field(sights.PLAYERS, pairing)


@register.simple_tag
def seen_report(pairing: Pairing) -> str:
    """For their opponent's confirmation."""
    return _field(sights.REPORT, pairing)
