"""A forecast as pages show it."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from barpoint.core.timekeeping import from_seconds, now

from ..models import Entrant, Event, Stage
from . import services
from .core.values import Forecast
from .models import Outlook
from .situations import stamp_of

FAVOURITES = 5
#: With fewer trials, the chances would be mostly noise.
FEWEST_TRIALS_SHOWN = 50
#: With fewer, a chance of 10% may be out by a quarter of itself, and the page says that it is rough.
ROUGH_BELOW = 500
#: The forecast from before a change stays up until the next is made, unless it is as old as this.
OUTDATED_SHOWN_FOR = services.KEPT_IN_PLAY + timedelta(minutes=1)
LONG_SHOT = "<1%"


class Favourite(NamedTuple):
    entrant: Entrant
    chance: str
    #: Of the favourite's chance, in percent.
    width: int


class Proved(NamedTuple):
    stage: Stage
    qualified: bool


def percent(chance: float) -> str:
    """Rounding never makes a certainty."""
    if 0 < chance < 0.01:
        return LONG_SHOT
    return ">99%" if 0.99 < chance < 1 - 1e-9 else f"{chance:.0%}"


def rounded(minutes: float) -> int:
    """No finer than a forecast can mean."""
    return max(round(minutes), 1) if minutes < 20 else 5 * round(minutes / 5)


def duration(minutes: float) -> str:
    hours, rest = divmod(rounded(minutes), 60)
    return " ".join(
        [f"{hours:,}\N{NO-BREAK SPACE}h"] * bool(hours) + [f"{rest}\N{NO-BREAK SPACE}min"] * bool(rest)
    )


def moment_after(start: datetime, minutes: float) -> datetime:
    step = 60 if minutes < 20 else 300
    return from_seconds(step * round((start.timestamp() + 60 * minutes) / step))


class Shown:
    def __init__(self, event: Event) -> None:
        self.event = event
        self._is_open = event.is_under_way or event.status == Event.Status.REGISTERING
        self.stored = services.latest(event) if self._is_open else Outlook()

    @classmethod
    def on_live_page(cls, event: Event) -> "Shown":
        """One for all the parts of a rendering. If somebody is watching, it asks for the next forecast."""
        shown: Shown | None = vars(event).get("shown_outlook")
        if shown is None:
            shown = vars(event)["shown_outlook"] = cls(event)
            may_ask = shown._is_open and not event.is_catching_up and shown.stored.due_at is None
            if may_ask and services.is_watched(event) and not shown._is_current:
                services.ask_for(event)
        return shown

    @cached_property
    def _stamp(self) -> str:
        return stamp_of(self.event)

    @property
    def _is_current(self) -> bool:
        return services.is_current(self.stored, self.event, self._stamp)

    @cached_property
    def forecast(self) -> Forecast | None:
        made_at = self.stored.made_at
        is_shown = made_at and (now() - made_at < OUTDATED_SHOWN_FOR or self._is_current)
        return self.stored.forecast if is_shown else None

    # Time.

    @property
    def has_times(self) -> bool:
        is_one_sitting = self.event.get_pacing().is_one_sitting
        return is_one_sitting and self.forecast is not None and self.forecast.minutes_left.p50 > 0

    @cached_property
    def ends(self) -> list[datetime]:
        """Early, likely and late. None while it is not known when play begins or goes on."""
        event, made_at = self.event, self.stored.made_at
        if event.status == Event.Status.RUNNING:
            start = made_at
        else:
            start = None if event.started_at or not event.starts_at else max(event.starts_at, now())
        return (
            [moment_after(start, minutes) for minutes in self.forecast.minutes_left]
            if start and self.forecast
            else []
        )

    @property
    def takes(self) -> list[str]:
        return [duration(minutes) for minutes in self.forecast.minutes_left] if self.forecast else []

    def next_match_of(self, entrant_id: int) -> datetime | None:
        minutes = self.forecast.next_match.get(entrant_id) if self.forecast and self.has_times else None
        if minutes is None or self.stored.made_at is None or self.event.status != Event.Status.RUNNING:
            return None
        moment = moment_after(self.stored.made_at, minutes)
        return moment if moment > now() else None

    # Chances.

    @cached_property
    def has_chances(self) -> bool:
        forecast = self.forecast
        if forecast is None or self.event.hide_chances or self.has_too_few_trials:
            return False
        return sum(chance > 0 for chance in forecast.chances.values()) > 1 or not forecast.exact

    @property
    def has_too_few_trials(self) -> bool:
        return bool(self.forecast and not self.forecast.exact and self.forecast.trials < FEWEST_TRIALS_SHOWN)

    @property
    def has_fewer_trials(self) -> bool:
        return bool(self.forecast and not self.forecast.exact and self.forecast.trials < ROUGH_BELOW)

    @cached_property
    def chances(self) -> dict[int, float]:
        """Whoever won no trial is left out, and not given a 0 that is not proved."""
        return (
            {e: c for e, c in self.forecast.chances.items() if c}
            if self.forecast and self.has_chances
            else {}
        )

    @property
    def long_shots(self) -> list[int]:
        """To win none of a few trials does not show that a chance is under 1%."""
        return (
            self.forecast.long_shots
            if self.forecast and self.has_chances and not self.has_fewer_trials
            else []
        )

    @cached_property
    def favourites(self) -> list[Favourite]:
        """Nobody while all are level, since any five would be arbitrary."""
        chances = self.chances
        ranked = sorted(chances, key=lambda entrant: -chances[entrant])
        if len(ranked) > FAVOURITES and chances[ranked[0]] - chances[ranked[-1]] < 1e-9:
            return []
        entrants = self.event.entrants.in_bulk(ranked[:FAVOURITES])
        return [
            Favourite(entrants[e], percent(chances[e]), round(100 * chances[e] / chances[ranked[0]]))
            for e in ranked[:FAVOURITES]
            if e in entrants
        ]

    @cached_property
    def proved(self) -> dict[int, Proved]:
        """Never from before a change, which may have been a correction."""
        verdicts = self.forecast.verdicts if self.forecast else {}
        if not verdicts or self.stored.stamp != self._stamp:
            return {}
        return {entrant: Proved(self.event.stage(stage), sure) for entrant, (stage, sure) in verdicts.items()}
