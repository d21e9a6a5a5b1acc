from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.forms import RefusalAsError
from barpoint.core.submissions.changes import ChangesForm

from ...clubs.models import Club
from ..models import MAX_URL_LENGTH, Webhook
from ..subscriptions import Visit
from . import services
from .messages import data_of, sentence


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=MAX_URL_LENGTH,
        help_text="For Discord, copy it from the channel's settings, under Integrations.",
        widget=forms.URLInput({"placeholder": "https://"}),
    )
    style = forms.ChoiceField(choices=Webhook.Style, widget=forms.RadioSelect, label="What it is sent")
    types = forms.MultipleChoiceField(choices=Webhook.Type, widget=forms.CheckboxSelectMultiple, label="When")


class ChangeForm(ChangesForm, WebhookForm):
    active = forms.BooleanField(label="Turned on", required=False)


@login_required
def webhooks(request: HttpRequest, slug: str) -> HttpResponse:
    club, user = get_object_or_404(Club, slug=slug), current_user(request)
    listed = services.webhooks_of(club=club, by=user)
    form = WebhookForm(
        request.POST or None, initial={"style": Webhook.Style.DISCORD, "types": Webhook.Type.values}
    )
    if form.is_valid():
        with RefusalAsError(form, "url"):
            return redirect(
                services.add(club=club, by=user, site=Visit.of(request).site, **form.cleaned_data)
            )
    return render(request, "notices/webhooks.html", {"club": club, "webhooks": listed, "form": form})


@login_required
def webhook(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    webhook = services.webhook_for(webhook_id=pk, by=user)
    match request.POST.get("do"):
        case "test":
            services.send_test(webhook=webhook, by=user)
            messages.success(request, "A test is on its way. Reload this page to see how it went.")
            return redirect(webhook)
        case "secret":
            return redirect(services.renew_secret(webhook=webhook, by=user))
        case "remove":
            services.remove(webhook=webhook, by=user)
            return redirect("notices:webhooks", webhook.club.slug)
    form = ChangeForm(request.POST or None, initial=vars(webhook))
    if form.is_valid():
        with RefusalAsError(form, "url"):
            services.change(webhook=webhook, by=user, **form.changes())
            messages.success(request, "Saved.")
            return redirect(webhook)
    deliveries = [(row, sentence(row.type, data_of(row))) for row in services.recent_deliveries(webhook)]
    return render(
        request, "notices/webhook.html", {"webhook": webhook, "form": form, "deliveries": deliveries}
    )


@require_POST
@login_required
def send_again(request: HttpRequest, pk: int, delivery_id: int) -> HttpResponse:
    user = current_user(request)
    webhook = services.webhook_for(webhook_id=pk, by=user)
    services.send_again(webhook=webhook, by=user, delivery_id=delivery_id)
    messages.success(request, "It is on its way again.")
    return redirect(webhook)
