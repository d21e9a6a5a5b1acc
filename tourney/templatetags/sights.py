"""The hidden field by which a button carries what its page showed."""

from django import template
from django.utils.html import format_html

from ..events import sights
from ..events.all_actions import ACTIONS, Subject
from ..models import Pairing

register = template.Library()


def _field(sight: sights.Sight, subject: object) -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', sights.FIELD, sight.digest(subject))


@register.simple_tag
def seen(subject: Subject, key: str) -> str:
    """For a form that posts this director's action."""
    return _field(ACTIONS[str(subject._meta.model_name)][key].sight(subject), subject)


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
