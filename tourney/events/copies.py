"""Running an event again. The form copies its settings, and the packages above copy what is theirs."""

from django.dispatch import Signal

from ..models import Event

event_copied = Signal()
"""Sent with `original` and `copy`. A receiver may answer with a sentence for the director."""


def finish_copy(*, original: Event, copy: Event) -> list[str]:
    """Returns what the director should be told of it."""
    return [news for _, news in event_copied.send(Event, original=original, copy=copy) if news]
