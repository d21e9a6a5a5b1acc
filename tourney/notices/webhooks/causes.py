"""Stores what a club's webhooks are to be told. An event with no club costs nothing here."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Min
from django.db.models.signals import post_save

from ... import signals
from ...events import wording
from ...formats import Node
from ...models import Event, Pairing
from ..models import Webhook, WebhookDelivery
from .delivery import new_delivery

Type = Webhook.Type
MAX_LISTED_PAIRINGS = 64


def connect() -> None:
    post_save.connect(event_saved, Event)
    signals.tables_called.connect(tables_called)
    signals.fixtures_dated.connect(tables_called)
    signals.result_changed.connect(result_changed)
    signals.event_edited.connect(event_edited)
    signals.event_changed.connect(event_changed)


def _listening(event: Event, type: str) -> list[Webhook]:
    webhooks = Webhook.objects.filter(club=event.club_id, active=True) if event.club_id else ()
    return [webhook for webhook in webhooks if type in webhook.types]


def _store(webhooks: Sequence[Webhook], type: str, event: Event, data: Any, about: str | None = None) -> None:
    data = {"event": {"id": event.pk, "name": event.name, "path": event.get_absolute_url()}} | data
    WebhookDelivery.objects.bulk_create(new_delivery(webhook, type, data, about) for webhook in webhooks)


def event_saved(instance: Event, created: bool, raw: bool, **signal: Any) -> None:
    event = instance
    if created and not raw and (webhooks := _listening(event, Type.OPENED)):
        data = {"venue": event.venue, "starts_at": event.starts_at and event.starts_at.isoformat()}
        _store(webhooks, Type.OPENED, event, data)


def event_edited(event: Event, before: Mapping[str, Any], **signal: Any) -> None:
    was_cancelled, is_cancelled = (s == Event.Status.CANCELLED for s in (before["status"], event.status))
    start = {"starts_at": event.starts_at and event.starts_at.isoformat()}
    if is_cancelled and not was_cancelled:
        _store(_listening(event, Type.CANCELLED), Type.CANCELLED, event, {})
    elif was_cancelled and not is_cancelled:
        _store(_listening(event, Type.REOPENED), Type.REOPENED, event, {} if event.started_at else start)
    elif event.starts_at != before["starts_at"]:
        _store(_listening(event, Type.MOVED), Type.MOVED, event, start)


def tables_called(event: Event, pairings: Sequence[Pairing], **signal: Any) -> None:
    """With its first table or play-by date. One that is taken back and paired again is a new round."""
    if not (webhooks := _listening(event, Type.ROUND)):
        return
    for stage_id, node in sorted({(p.stage_id, Node(p.node.side, p.round, 0)) for p in pairings}):
        in_round = event.pairings.not_void().filter(stage=stage_id, bracket=node.side.value, round=node.round)
        about = f"pairing:{in_round.aggregate(first=Min('pk'))['first']}"
        earlier = WebhookDelivery.objects.filter(webhook__in=webhooks, type=Type.ROUND, about=about)
        told = set(earlier.values_list("webhook", flat=True))
        if untold := [webhook for webhook in webhooks if webhook.pk not in told]:
            ready = in_round.filter(status=Pairing.Status.READY).order_by("slot")
            rows = ready.values_list("pk", "first__name", "second__name")[:MAX_LISTED_PAIRINGS]
            data = {
                "round": wording.round_data(event.stage(stage_id), node),
                "pairings": [{"id": pk, "players": players} for pk, *players in rows],
                "ready": ready.count(),
            }
            _store(untold, Type.ROUND, event, data, about)


def result_changed(pairing: Pairing, is_correction: bool, **signal: Any) -> None:
    type = Type.CORRECTION if is_correction else Type.RESULT
    if webhooks := _listening(pairing.event, type):
        result = wording.stored_result(pairing) if pairing.status == Pairing.Status.FINISHED else None
        _store(
            webhooks,
            type,
            pairing.event,
            {"pairing": pairing.pk, **wording.match_data(pairing), "result": result},
        )


def event_changed(event: Event, status_before: str, **signal: Any) -> None:
    """A correction after the end may crown somebody else."""
    if event.status != Event.Status.FINISHED or not (webhooks := _listening(event, Type.CHAMPION)):
        return
    champions = list(event.entrants.filter(final_place=1).order_by("pk").values_list("name", flat=True))
    earlier = WebhookDelivery.objects.filter(
        webhook__in=webhooks, type=Type.CHAMPION, about__startswith=f"event:{event.pk}:"
    ).last()
    if status_before != event.status or (earlier and earlier.data["champions"] != champions):
        data = {"champions": champions, "ended_early": event.ended_early}
        _store(webhooks, Type.CHAMPION, event, data, f"event:{event.pk}:{event.version}")
