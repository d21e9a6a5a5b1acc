"""The one page behind every director's action: its form, its preview and its confirmation."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from barpoint.core.accounts.services import current_user
from barpoint.core.actions.action import Done, Preview
from barpoint.core.actions.forms import InputForm
from barpoint.core.actions.pages import ActionPage
from barpoint.core.actions.sights import Stale
from barpoint.core.effects import EffectsChanged

from ..events.acting import event_of
from ..events.editing import check_director
from ..events.entries.roster_input import Roster
from ..events.results import reports
from ..models import Pairing
from ..pages.cards import lone_card
from ..pages.window import PLAYERS
from ..roster import is_plain_list
from . import roster
from .feedback import message_for


class TakesRosters(ActionPage):
    """Anything but a plain list of names is shown as it was read, before anybody is added."""

    def roster_page(self, refusal: str = "") -> HttpResponse:
        raise NotImplementedError

    def receive(self) -> HttpResponse:
        request, names = self.request, self.request.POST.get("names", "")
        takes_one = any(isinstance(each, Roster) for each in self.attempt.action.inputs)
        is_unread = takes_one and "previewed" not in request.POST
        if is_unread and (request.FILES or (names.strip() and not is_plain_list(names))):
            return self.roster_page()
        return super().receive()

    def refused(self, form: InputForm, status: int) -> HttpResponse:
        if "previewed" in self.request.POST:  # The action's own form would show the names as CSV.
            return self.roster_page(str(form.non_field_errors()[-1]))
        return super().refused(form, status)


class DeskPage(TakesRosters):
    template_name = "desk/action.html"

    def begin(self, key: str, path: dict[str, Any]) -> None:
        super().begin(key, path)
        self.event = event_of(self.attempt.subject)
        check_director(self.event, current_user(self.request))  # A player has buttons of their own.

    def roster_page(self, refusal: str = "") -> HttpResponse:
        return roster.preview(self.request, self.event.pk, refusal)

    def form(self, *posted: Any, **options: Any) -> InputForm:
        suggested = {} if self.attempt.action.edits else self.request.GET.dict()
        return super().form(*posted, initial=suggested, **options)

    def receive(self) -> HttpResponse:
        if "search" not in self.request.POST:
            return super().receive()
        form = self.form()
        form.keep(self.request.POST)
        return self.show(form)

    def submit(self, form: InputForm, confirmation: str) -> HttpResponse:
        try:
            return self.finish(self.attempt.confirm(confirmation)) if confirmation else self._try(form)
        except EffectsChanged as changed:
            return self.show(form, consequences=changed.preview, has_changed=True)
        except Stale as stale:
            if self.attempt.action.edits or "reason" in self.request.POST:
                raise
            # Nothing typed is lost, and the desk shows what the button would do now.
            messages.error(self.request, stale.message)
            return redirect("tourney:desk", self.event.pk)

    def _try(self, form: InputForm) -> HttpResponse:
        """Carry it out, unless there is something that the director must see first."""
        attempt, question = self.attempt, self.attempt.question()
        if attempt.action.preview is Preview.NEVER and not question:
            return self.finish(attempt.carry_out())
        found = attempt.preview()
        if question or found.undoes_something or (attempt.action.preview is Preview.ALWAYS and found.rulings):
            return self.show(form, consequences=found, question=question)
        return self.finish(attempt.confirm(found.confirmation))

    def finish(self, done: Done) -> HttpResponse:
        messages.success(self.request, message_for(done))
        return redirect("tourney:desk", self.event.pk)

    def show(self, form: InputForm, status: int = 200, **context: Any) -> HttpResponse:
        subject, wanted = self.attempt.subject, self.request.POST.get("wanted", "")[:100]
        form.shorten(PLAYERS, wanted)
        if isinstance(subject, Pairing):
            context |= {"card": lone_card(subject), "reports": reports.reports_on(subject)}
        kind = subject._meta.model_name
        return super().show(form, status, event=self.event, kind=kind, wanted=wanted, **context)
