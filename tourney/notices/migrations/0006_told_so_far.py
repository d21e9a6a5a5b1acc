"""Entrants count as having been told where they stand, so that nothing old comes as news."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.db import migrations

EARLIER_TYPES = ["event.opened", "round.called", "result.entered", "result.corrected", "event.finished"]
NEW_TYPES = ["event.moved", "event.cancelled", "event.reopened"]


def text(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def meetings_of(event: Any, handovers: Counter[int]) -> dict[int, dict[str, list[Any]]]:
    meetings: dict[int, dict[str, list[Any]]] = defaultdict(dict)
    for p in event.pairings.exclude(status__in=("waiting", "void")).order_by("pk"):
        rest = p.table, p.match_id, text(p.play_by), p.winner_id, p.outcome
        for own, other in ((p.first_id, p.second_id), (p.second_id, p.first_id)):
            meetings[own][str(p.pk)] = [p.status, other, handovers[other], *rest]
    return meetings


def store_situations(apps: Any, schema_editor: Any) -> None:
    Situation = apps.get_model("notices", "Situation")
    for event in apps.get_model("tourney", "Event").objects.all():
        handovers = Counter(event.rulings.filter(kind="replace").values_list("entrant", flat=True))
        meetings = meetings_of(event, handovers)
        is_paused_league = (event.status, event.pacing) == ("paused", "arranged")
        phase = event.status if event.status in ("finished", "cancelled") or is_paused_league else "open"
        Situation.objects.bulk_create(
            Situation(
                event=event,
                entrant=entrant,
                user_id=entrant.user_id,
                accepted=entrant.accepted,
                facts={
                    "phase": phase,
                    "starts_at": text(event.starts_at),
                    "status": "no-place"
                    if entrant.status == "waiting" and event.started_at
                    else entrant.status,
                    "place": entrant.final_place,
                    "handovers": handovers[entrant.pk],
                    "meetings": meetings[entrant.pk],
                },
            )
            for entrant in event.entrants.all()
        )
    # Calls to tables that were still to be copied when the site was stopped.
    apps.get_model("notices", "EventNotice").objects.filter(about__startswith="tables:").delete()


def keep_sending_everything(apps: Any, schema_editor: Any) -> None:
    for webhook in apps.get_model("notices", "Webhook").objects.all():
        if set(webhook.types) == set(EARLIER_TYPES):
            webhook.types = EARLIER_TYPES + NEW_TYPES
            webhook.save(update_fields=["types"])


class Migration(migrations.Migration):
    dependencies = [("notices", "0005_news")]

    operations = [
        migrations.RunPython(store_situations, migrations.RunPython.noop),
        migrations.RunPython(keep_sending_everything, migrations.RunPython.noop),
    ]
