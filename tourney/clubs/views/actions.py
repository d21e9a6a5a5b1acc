"""The one page behind every action on a club or a member."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import NotFound, Refusal
from barpoint.core.models import User

from ...desk.roster import must_be_read_first, was_previewed
from ...events import privacy
from ...events.action_forms import InputForm
from ..actions import ACTIONS, Subject, club_of
from ..models import Club, Member
from . import members

#: Where these lead once they are done. The rest lead to their subject's page.
AFTERWARDS = {
    "add-member": "clubs:members",
    "admit": "clubs:members",
    "add-staff": "clubs:settings",
    "remove-staff": "clubs:settings",
}


@login_required
def on_club(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    return _act(request, get_object_or_404(Club, slug=slug), key)


@login_required
def on_member(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    return _act(request, get_object_or_404(Member, pk=pk), key)


def _act(request: HttpRequest, subject: Subject, key: str) -> HttpResponse:
    if (action := ACTIONS[str(subject._meta.model_name)].get(key)) is None:
        raise NotFound("A club has no such action.")
    action.check(subject, user := current_user(request))
    if must_be_read_first(request, action.inputs):
        return members.roster(request, club_of(subject).slug)
    posted = (request.POST,) if request.method == "POST" else ()
    form, status = (
        InputForm(*posted, inputs=action.inputs, subject=subject, edits=action.edits),
        Refusal.status if posted else 200,
    )
    if form.is_valid():
        try:
            if action.is_final:
                action.foresee(subject, user, form.arguments).confirm(request.POST.get("confirmation"))
            returned = action.perform(subject, user, form.arguments)
        except Refusal as refusal:
            if was_previewed(request):
                return members.roster(request, club_of(subject).slug, refusal.message)
            form.add_error(None, refusal.message)
            status = refusal.status
        else:
            messages.success(request, action.done.format(returned))
            return redirect(_afterwards(subject, key, user, returned))
    context: dict[str, object] = {"subject": subject, "action": action, "form": form}
    if action.is_final:
        context["effects"] = action.foresee(subject, user, {})
    return render(request, "clubs/action.html", context, status=status)


def _afterwards(subject: Subject, key: str, user: User, returned: object) -> str:
    club = club_of(subject)
    if key in AFTERWARDS and (AFTERWARDS[key] != "clubs:settings" or club.is_owned_by(user)):
        return reverse(AFTERWARDS[key], args=[club.slug])
    if isinstance(subject, Member) and isinstance(returned, Member):
        # After a merge it is the other one. Whoever has made themselves anonymous is an outsider.
        return (returned if privacy.sees_member(returned, user) else club).get_absolute_url()
    return subject.get_absolute_url()
