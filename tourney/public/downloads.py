"""An event as files."""

import json
from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from barpoint.core.admission import export
from barpoint.core.limits import Rate
from games.services.records import File
from games.views import download

from ..api import serializers
from ..api.events import entrants_for
from ..events import exports, privacy
from ..models import Event

ZIPS = Rate("zips of match records", 30, 60)
CSV = "text/csv; charset=utf-8"


def _file(
    request: HttpRequest, pk: int, suffix: str, content_type: str, write: Callable[[Event], bytes]
) -> HttpResponse:
    event = privacy.field_of(get_object_or_404(Event, pk=pk), request.user)
    return download(File(f"{slugify(event.name) or 'event'}-{suffix}", write(event), content_type))


@export
def standings_csv(request: HttpRequest, pk: int) -> HttpResponse:
    return _file(request, pk, "standings.csv", CSV, exports.standings_csv)


@export
def pairings_csv(request: HttpRequest, pk: int) -> HttpResponse:
    return _file(request, pk, "pairings.csv", CSV, exports.pairings_csv)


@export
def records_zip(request: HttpRequest, pk: int) -> HttpResponse:
    ZIPS.spend(request.META.get("REMOTE_ADDR"))
    return _file(request, pk, "records.zip", "application/zip", exports.records_zip)


@export
def export_json(request: HttpRequest, pk: int) -> HttpResponse:
    return _file(request, pk, "export.json", "application/json", partial(_everything, request.user))


def _everything(user: object, event: Event) -> bytes:
    entrants = entrants_for(event, user)
    rulings = privacy.log_shown(event, user).filter(routine=False).select_related("by").order_by("pk")
    everything = {
        "event": serializers.EventSerializer(event).data,
        "stages": [
            {**serializers.StageSerializer(stage).data, "standings": exports.stage_standings_rows(stage)}
            for stage in event.stage_list
        ],
        "pairings": serializers.PairingSerializer(exports.pairings_in_order(event), many=True).data,
        "entrants": serializers.EntrantSerializer(entrants, many=True).data,
        "standings": exports.standings_rows(event),
        "rulings": serializers.RulingSerializer(rulings, many=True).data,
    }
    return json.dumps(everything).encode()
