"""The event form, with when the event comes round in place of its start time."""

from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict

from barpoint.core.models import User
from barpoint.core.submissions.changes import ChangesForm
from barpoint.core.timekeeping import now

from ..clubs.models import Club
from ..desk.event_form import EventForm
from ..events.setup import EVENT_SETTINGS
from ..events.stages.stage_settings import PLAY_SETTINGS
from ..models import Event, Stage
from .models import MAX_DAYS_AHEAD, Series
from .patterns import DAY_NAMES, OWN, REPEATS, Pattern, pattern_of
from .recurrence import EXAMPLE, MAX_RULE_LENGTH


def specimen(series: Series) -> Event:
    """One of its events, unsaved, for the form to start from."""
    event = Event(club=series.club, **{k: v for k, v in series.settings.items() if k in EVENT_SETTINGS})
    play = {name: value for name, value in series.settings.items() if name in PLAY_SETTINGS}
    event.stage_list = [Stage(pk=1, event=event, name=series.stage_names[0], **play)]
    for pk, later in enumerate(series.later_stages, 2):
        source = series.stage_names.index(later["source"]) + 1 if "source" in later else 1
        own = {name: value for name, value in later.items() if name != "source"}
        event.stage_list.append(Stage(pk=pk, event=event, source_id=source, **own))
    return event


class SeriesEventForm(EventForm):
    def __init__(
        self, data: QueryDict | None, *, owner: User, club: Club, like: Event | None, edits: bool
    ) -> None:
        super().__init__(data, owner=owner, like=like, is_new=True, club=club)
        self.edits = edits
        del self.fields["starts_at"]

    @property
    def has_start_time(self) -> bool:
        return True


class WhenForm(ChangesForm):
    repeats = forms.ChoiceField(choices=list(REPEATS.items()), initial="weekly")
    days = forms.MultipleChoiceField(
        label="On", choices=list(DAY_NAMES.items()), required=False, widget=forms.CheckboxSelectMultiple
    )
    rule = forms.CharField(
        max_length=MAX_RULE_LENGTH, required=False, help_text=f"As iCalendar writes it, such as {EXAMPLE}."
    )
    time = forms.TimeField(label="At", initial="19:30", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    first_day = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    last_day = forms.DateField(
        label="Until",
        required=False,
        help_text="Optional.",
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    days_ahead = forms.IntegerField(
        label="Days before each event that entries open", min_value=1, max_value=MAX_DAYS_AHEAD, initial=7
    )

    def __init__(self, data: QueryDict | None, *, club: Club, series: Series | None) -> None:
        initial: dict[str, Any] = {"first_day": now().astimezone(club.zone).date()}
        if series:
            initial = pattern_of(series.rule, series.first)._asdict() | {
                "rule": series.rule,
                "time": series.first.time(),
                "first_day": series.first.date(),
                "days_ahead": series.days_ahead,
            }
        super().__init__(data, initial=initial)
        self.edits = series is not None
        self.fields["time"].help_text = f"In the club's time zone, {club.time_zone}."

    def clean(self) -> None:
        entered = self.cleaned_data
        if entered.get("repeats") not in (None, "daily", OWN) and not entered.get("days"):
            self.add_error("days", "Tick the day of the week.")

    @property
    def when(self) -> dict[str, Any]:
        entered = self.cleaned_data
        first = datetime.combine(entered["first_day"], entered["time"])
        pattern = Pattern(entered["repeats"], entered["days"], entered["last_day"])
        rule = entered["rule"] if pattern.repeats == OWN else pattern.rule(first)
        return {"first": first, "rule": rule, "days_ahead": entered["days_ahead"]}
