"""Founding a club, and its settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy

from barpoint.core.accounts.services import current_user
from barpoint.core.forms import RefusalAsError
from barpoint.core.submissions.changes import ChangesForm

from .. import services
from ..access import check_owner
from ..models import Club


class ClubForm(ChangesForm):
    name = forms.CharField(max_length=100)
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in services.time_zones()],
        initial="UTC",
        help_text="Its weekly events and its seasons keep this time.",
    )
    currency = forms.CharField(
        max_length=3, initial="USD", help_text="For entry fees: a code such as GBP or EUR."
    )
    slug = forms.SlugField(
        label="Short address",
        max_length=50,
        required=False,
        help_text="Optional. The page is at /clubs/ and this.",
    )
    description = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Where and when you meet, say.",
    )
    rungs = forms.BooleanField(label="Rungs: members climb by beating those above them", required=False)
    findable = forms.BooleanField(
        label=gettext_lazy("Let search engines list the club's pages that name people"), required=False
    )

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value or name != "slug"}


@login_required
def found(request: HttpRequest) -> HttpResponse:
    services.check_may_found(current_user(request))
    form = ClubForm(request.POST or None)
    form.edits = False
    if form.is_valid():
        with RefusalAsError(form):
            return redirect(services.found_club(by=current_user(request), **form.settings))
    return render(request, "clubs/settings.html", {"form": form})


@login_required
def change(request: HttpRequest, slug: str) -> HttpResponse:
    check_owner(club := get_object_or_404(Club, slug=slug), request.user)
    form = ClubForm(request.POST or None, initial=vars(club))
    if form.is_valid():
        with RefusalAsError(form):
            changes = form.changes(lambda each: each.settings)
            changed = services.change_club(club=club, by=current_user(request), **changes)
            messages.success(request, "Saved.")
            return redirect(changed)
    context = {"form": form, "club": club, "staff": club.staff.select_related("user").order_by("pk")}
    return render(request, "clubs/settings.html", context)
