"""Actions on pages: one with a page of its own, and a button on another page."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy
from django.views import View

from ..errors import Refusal
from ..forms import RefusalAsError
from . import sights
from .action import Actions, Attempt, Done
from .forms import InputForm
from .inputs import Text


class ActionPage(LoginRequiredMixin, View):
    """Its URL holds the action's `key`, and the fields that find the subject."""

    actions: Actions | None = None
    template_name: str
    attempt: Attempt

    def get(self, request: HttpRequest, key: str, **path: Any) -> HttpResponse:
        self.begin(key, path)
        return self.show(self.form())

    def post(self, request: HttpRequest, key: str, **path: Any) -> HttpResponse:
        self.begin(key, path)
        return self.receive()

    def begin(self, key: str, path: dict[str, Any]) -> None:
        assert self.actions is not None
        subject = get_object_or_404(self.actions.model, **path)
        self.attempt = self.actions.attempt(key, subject, self.request.user)
        self.attempt.seen = self.request.POST.get(sights.FIELD)

    def form(self, *posted: Any, **options: Any) -> InputForm:
        action, subject = self.attempt.action, self.attempt.subject
        return InputForm(*posted, inputs=action.inputs, subject=subject, edits=action.edits, **options)

    def receive(self) -> HttpResponse:
        form = self.form(self.request.POST, self.request.FILES)
        if not form.is_valid():
            return self.show(form, Refusal.status)
        self.attempt.arguments |= form.arguments
        with RefusalAsError(form) as outcome:
            try:
                return self.submit(form, self.request.POST.get("confirmation", "")[:64])
            except sights.Stale:
                self.attempt.seen = None  # They are told, so the form may be sent again.
                raise
        return self.refused(form, outcome.status)

    def submit(self, form: InputForm, confirmation: str) -> HttpResponse:
        is_final = self.attempt.action.is_final
        return self.finish(self.attempt.confirm(confirmation) if is_final else self.attempt.carry_out())

    def finish(self, done: Done) -> HttpResponse:
        _say(self.request, self.attempt, done, otherwise=gettext_lazy("Saved."))
        return redirect(self.afterwards(done.returned))

    def afterwards(self, returned: object) -> Any:
        """Where it leads."""
        return self.attempt.subject

    def refused(self, form: InputForm, status: int) -> HttpResponse:
        return self.show(form, status)

    def show(self, form: InputForm, status: int = 200, **context: Any) -> HttpResponse:
        attempt = self.attempt
        context |= {
            "subject": attempt.subject,
            "action": attempt.action,
            "form": form,
            "seen": attempt.sight.digest(attempt.subject) if attempt.seen is None else attempt.seen,
            "effects": attempt.preview() if attempt.action.is_final else None,
        }
        return render(self.request, self.template_name, context, status=status)


def press(request: HttpRequest, attempt: Attempt) -> str:
    """Carry out a button that has no page to show errors on, or return a question to be answered `sure`."""
    form = InputForm(request.POST, request.FILES, inputs=attempt.action.inputs, subject=attempt.subject)
    if not form.is_valid():
        raise Refusal(" ".join(str(problem) for problems in form.errors.values() for problem in problems))
    attempt.arguments |= form.arguments
    attempt.seen = request.POST.get(sights.FIELD)
    if "sure" not in request.POST and (question := attempt.question()):
        return question
    _say(request, attempt, attempt.carry_out())
    return ""


def posted(request: HttpRequest, name: str, among: Any) -> Any:
    """The row whose id a form has sent."""
    number = request.POST.get(name, "")[:18]
    return get_object_or_404(among, pk=number if number.isdecimal() else 0)


def _say(request: HttpRequest, attempt: Attempt, done: Done, otherwise: Text = "") -> None:
    if message := attempt.action.done or otherwise:
        messages.success(request, str(message).format(done.returned))
