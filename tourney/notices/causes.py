"""Turns what events say has happened into notices. These run under the event's lock, so they are brief."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models.signals import post_save
from django.urls import reverse

from barpoint.core.models import User

from .. import signals
from ..events import wording
from ..models import Announcement, DirectorCall, Entrant, Event, Invitation, Pairing
from . import event_kinds as kinds
from . import field
from .models import Notice
from .news.looking import look_at
from .store import notify, store


def connect() -> None:
    signals.tables_called.connect(tables_called)
    signals.result_reported.connect(result_reported)
    signals.director_called.connect(director_called)
    signals.invited.connect(invited)
    signals.event_changed.connect(event_changed)
    post_save.connect(announced, Announcement)


def tables_called(event: Event, pairings: Sequence[Pairing], **signal: Any) -> None:
    look_at(event, (seat for pairing in pairings for seat in pairing.seats))


def result_reported(pairing: Pairing, by: Entrant, **signal: Any) -> None:
    link = pairing.event.get_pacing().players_page(pairing.pk) or pairing.event.get_absolute_url()
    result = wording.result_data(pairing, pairing.reported_winner_id, "", pairing.scores)
    data = kinds.naming(pairing.event) | {
        "pairing_id": pairing.pk,
        "opponent": by.name,
        "winner": result["winner"],
        "winner_id": pairing.reported_winner_id,
        "scores": result["scores"],
        **dict(zip(("won", "lost"), result["scores"] or (), strict=False)),
    }
    to = [entrant for entrant in pairing.entrants if entrant.pk != by.pk]
    notify(kinds.RESULT_TO_CONFIRM, to, data, link=link, about=f"pairing:{pairing.pk}")


def director_called(call: DirectorCall, **signal: Any) -> None:
    event = call.entrant.event
    data = kinds.naming(event) | {"call_id": call.pk, "name": call.entrant.name, "message": call.message}
    notify(
        kinds.DISPUTE if call.is_dispute else kinds.CALL,
        [director for director in event.all_directors() if director.pk != call.entrant.user_id],
        data,
        link=reverse("tourney:desk", args=[event.pk]),
        about=f"call:{call.pk}",
    )


def invited(event: Event, invitations: Sequence[Invitation], by: User, **signal: Any) -> None:
    link = event.get_absolute_url()
    store(
        [
            Notice(
                user_id=invitation.account_id,
                kind=kinds.INVITATION.key,
                data=kinds.naming(event) | {"invitation_id": invitation.pk, "by_id": by.pk},
                link=link,
            )
            for invitation in invitations
            if invitation.account_id
        ]
    )


def announced(instance: Announcement, created: bool, raw: bool, **signal: Any) -> None:
    if created and not raw and instance.kind != "event.below-minimum":  # That is told as a cancellation.
        kind = kinds.SERVER_ANNOUNCEMENT if instance.kind else kinds.ANNOUNCEMENT
        data = {"text": instance.text, "statement": instance.kind, "author_id": instance.by_id}
        field.tell(instance.event, kind, data, about=f"announcement:{instance.pk}")


def event_changed(event: Event, entrants: Collection[int | None] | None = None, **signal: Any) -> None:
    look_at(event, entrants)
    if event.status == Event.Status.REGISTERING and event.starts_at:
        field.plan_reminders(event)
