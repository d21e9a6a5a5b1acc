"""The event form's question: how long would this take?"""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, JsonResponse

from barpoint.core.accounts.services import current_user
from barpoint.core.admission import Work
from barpoint.core.errors import Refusal
from barpoint.core.limits import Rate

from ..clubs.models import Club
from ..desk.views import stages_asked_about
from ..events.editing import refusing
from ..events.loading import outline_of
from ..events.stages.stage_settings import clean_fields
from ..formats.base import MAX_ENTRANTS, MIN_ENTRANTS
from ..formats.outline import match_range
from ..models import Event
from ..models.pacing import get_pacing, pacing_choices
from .core import planning
from .core.values import Situation
from .situations import games_of, pace_at
from .worker import FORECASTS

MOST_MATCHES = 10_000
ESTIMATES = Rate("estimates of an event's length", 120, 60)


class Question(forms.Form):
    players = forms.IntegerField(min_value=MIN_ENTRANTS, max_value=MAX_ENTRANTS)
    venue = forms.ChoiceField(choices=Event.Venue.choices)
    boards = forms.IntegerField(min_value=1, max_value=MAX_ENTRANTS, required=False)
    timed_minutes = forms.IntegerField(min_value=1, max_value=120, required=False)
    pacing = forms.ChoiceField(choices=pacing_choices, required=False)
    third_place = forms.BooleanField(required=False)
    club = forms.ModelChoiceField(Club.objects.all(), to_field_name="slug", required=False)
    #: From the start to closing time.
    minutes = forms.IntegerField(min_value=1, max_value=48 * 60, required=False)


@Work.FORECAST.mark
@login_required
def estimate(request: HttpRequest) -> JsonResponse:
    """Minutes, which the page turns into times. A set-up that cannot work gets none: the form says why."""
    user, question = current_user(request), Question(request.GET)
    try:
        ESTIMATES.spend(user.pk)
        if not question.is_valid():
            raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in question.errors.items()))
        with refusing():
            return JsonResponse(_answer(question.cleaned_data, request.GET.dict(), user.pk))
    except Refusal as refusal:
        return JsonResponse({"problem": refusal.message})


def _answer(asked: dict[str, Any], settings: dict[str, str], owner_id: int) -> dict[str, Any]:
    pacing = get_pacing(asked["pacing"])
    if not pacing.is_one_sitting:
        return {}
    stages = stages_asked_about(settings)
    first = stages[0]
    first.match_points, first.third_place = (
        settings.get("match_points") or first.match_points,
        asked["third_place"],
    )
    for stage in stages:
        clean_fields(stage, exclude=["event", "source"])
    records = [
        replace(r, state=replace(r.state, paced=pacing.waits_for_director)) for r in outline_of(stages)
    ]
    if match_range(records, asked["players"])[1] > MOST_MATCHES:
        raise Refusal(f"No time is estimated for more than {MOST_MATCHES:,} matches.")
    situation = Situation(
        planning.unentered(records, asked["players"]),
        pace_at(asked["venue"], asked["club"], owner_id),
        games=games_of(stages, asked["timed_minutes"] or Event().timed_minutes),
        boards=asked["boards"],
    )
    has_choice = not (first.get_variant().fixed_length or first.get_format().changes_variant)
    takes, options = FORECASTS.run(planning.plan, situation, asked["minutes"] if has_choice else None)
    return {
        "minutes": takes._asdict(),
        "learned_from": situation.pace.matches,
        "has_choice": has_choice,
        "fitting": [{"match_points": text, "minutes": minutes._asdict()} for text, minutes in options],
    }
