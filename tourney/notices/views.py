"""The list, the settings, and the pages that links in mail lead to."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import product
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from barpoint.core.errors import NotFound
from barpoint.core.forms import RefusalAsError
from barpoint.core.models import User
from barpoint.core.paging import requested_page

from ..models import Entrant
from . import push_keys, store, subscriptions
from .kinds import as_html
from .models import Way
from .people import Person, choices_of, link_of, notices_of, page_of, person_for, subscriptions_of, topics_for
from .subscriptions import Visit

NOTICES_A_PAGE = 30


class AddressForm(forms.Form):
    address = forms.EmailField(label="Your e-mail address", max_length=254)
    time_zone = forms.CharField(max_length=60, required=False, widget=forms.HiddenInput)


def personal(view: Callable[[HttpRequest, Person], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def for_person(request: HttpRequest, key: str | None = None) -> HttpResponse:
        if key is None and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return view(request, person_for(request, key))

    return for_person


def _frame(person: Person) -> dict[str, Any]:
    return {
        "entrant": person if isinstance(person, Entrant) else None,
        "list_url": page_of("list", person),
        "settings_url": page_of("settings", person),
        "api_url": page_of("api", person),
    }


@personal
def notice_list(request: HttpRequest, person: Person) -> HttpResponse:
    if request.method == "POST":
        store.mark_seen(
            person=person, ids=notices_of(person).filter(seen_at=None).values_list("pk", flat=True)
        )
        return redirect(page_of("list", person))
    page = requested_page(request, notices_of(person).select_related("entrant"), NOTICES_A_PAGE)
    rows = [(notice, *as_html(notice), link_of(notice)) for notice in page]
    store.mark_seen(person=person, ids=[notice.pk for notice in page if notice.seen_at is None])
    context = {
        "page": page,
        "rows": rows,
        "has_more_unseen": notices_of(person).filter(seen_at=None).exists(),
    }
    return render(request, "notices/list.html", _frame(person) | context)


@personal
def notice_settings(request: HttpRequest, person: Person) -> HttpResponse:
    visit, own = Visit.of(request), subscriptions_of(person)
    ways = [way for way in Way if way not in visit.unavailable()]
    initial = {"address": person.email} if isinstance(person, User) else {}
    form = AddressForm(request.POST if request.POST.get("do") == "address" else None, initial=initial)
    if request.method == "POST" and _carry_out(request, person, form, ways):
        return redirect(page_of("settings", person))
    choices = choices_of(person)
    context = {
        "unavailable": visit.unavailable(),
        "push_key": push_keys.public_key(),
        "browsers": own.filter(way=Way.PUSH),
        "addresses": own.filter(way=Way.EMAIL),
        "form": form,
        "ways": ways,
        "topics": [(topic, [(way, choices[topic.key][way]) for way in ways]) for topic in topics_for(person)],
    }
    return render(request, "notices/settings.html", _frame(person) | context)


def _carry_out(request: HttpRequest, person: Person, form: AddressForm, ways: list[Way]) -> bool:
    """False if the form must be shown again."""
    if "remove" in request.POST:
        number = request.POST["remove"][:18]
        with suppress(NotFound):  # A second press finds it gone.
            subscriptions.unsubscribe(person=person, subscription_id=int(number) if number.isdecimal() else 0)
    elif request.POST.get("do") == "choose":
        subscriptions.choose(person=person, choices=_changed_ticks(request, person, ways))
        messages.success(request, "Saved.")
    elif form.is_valid():
        with RefusalAsError(form):
            made = subscriptions.subscribe_address(
                person=person, visit=Visit.of(request), **form.cleaned_data
            )
            if not made.confirmed:
                messages.success(
                    request, f"A link is on its way to {made.address}. Open it to confirm the address."
                )
        return not form.errors
    else:
        return False
    return True


def _changed_ticks(request: HttpRequest, person: Person, ways: list[Way]) -> dict[str, dict[str, bool]]:
    """A tick that is as the page showed it may since have been changed on another device."""
    ticked, unchanged = set(request.POST.getlist("wanted")), set(request.POST.getlist("was"))
    choices: dict[str, dict[str, bool]] = {}
    for topic, way in product(topics_for(person), ways):
        is_wanted = f"{topic.key}:{way}" in ticked
        if f"{topic.key}:{way}:{int(is_wanted)}" not in unchanged:
            choices.setdefault(topic.key, {})[way.value] = is_wanted
    return choices


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """Mail scanners open links, so opening one does nothing."""
    subscription = subscriptions.address_for(token)
    if subscription is None:
        raise NotFound("This link has expired or been replaced. Give the address again for a new one.")
    if request.method == "POST":
        subscriptions.confirm(subscription=subscription)
        return redirect(request.path)
    return render(request, "notices/confirm.html", {"subscription": subscription})


@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """RFC 8058: a mail program posts here with no cookies, and must not be redirected."""
    subscription = subscriptions.address_for(token)
    is_done = subscription is not None and request.method == "POST"
    if subscription and is_done:
        subscription.delete()
    return render(request, "notices/unsubscribe.html", {"subscription": subscription, "is_done": is_done})
