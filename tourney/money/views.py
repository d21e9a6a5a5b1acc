from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from barpoint.core.accounts.services import current_user
from barpoint.core.additions import Variables
from games.services.records import File
from games.views import download

from ..models import Entrant, Event
from ..public.downloads import CSV
from . import services
from .forms import PotsForm
from .payouts import payout_sheet, payouts_csv


def _event(request: HttpRequest, pk: int) -> Event:
    event = get_object_or_404(Event, pk=pk)
    services.check_treasurer(event, request.user)
    return event


def _ids(text: str) -> set[int]:
    return {int(word) for word in text.split() if word.isdecimal() and len(word) < 18}


@login_required
def ticks(request: HttpRequest, pk: int) -> HttpResponse:
    """Only the ticks that were changed on the page are stored, so two people can collect at once."""
    event = _event(request, pk)
    pots = list(event.pots.all())
    if request.method == "POST":
        with transaction.atomic():
            for pot in pots:
                was, ticked = (
                    _ids(" ".join(request.POST.getlist(f"{name}{pot.pk}"))) for name in ("was", "pot")
                )
                services.tick(pot=pot, by=current_user(request), paid=ticked - was, unpaid=was - ticked)
        messages.success(request, "The ticks are saved.")
        return redirect("money:ticks", pk)
    context = {
        "event": event,
        "pots": [(pot, set(pot.payments.values_list("entrant", flat=True))) for pot in pots],
        "entrants": event.entrants.exclude(status=Entrant.Status.STAND_IN).order_by("name"),
    }
    return render(request, "money/ticks.html", context)


@login_required
def pots(request: HttpRequest, pk: int) -> HttpResponse:
    event = _event(request, pk)
    stages = [stage.name for stage in event.stage_list]
    form = PotsForm(request, services.terms_of(event), stages, services.currency_of(event))
    if form.save(partial(services.set_pots, event=event, by=current_user(request))):
        messages.success(request, "The fees are saved.")
        return redirect("money:ticks", pk)
    return render(request, "money/pots.html", {"event": event, "form": form})


@login_required
def payouts(request: HttpRequest, pk: int) -> HttpResponse:
    event = _event(request, pk)
    return render(request, "money/payouts.html", {"event": event, "sheet": payout_sheet(event)})


@login_required
def payouts_file(request: HttpRequest, pk: int) -> HttpResponse:
    event = _event(request, pk)
    return download(File(f"{slugify(event.name) or 'event'}-payouts.csv", payouts_csv(event), CSV))


def desk_tab(event: Event, viewer: object) -> Variables:
    """The desk's link to an event's money, for whoever may follow it."""
    return {} if event.club and event.club.is_run_by(viewer) else None
