"""What a notice can be about. Any package above this one may define more."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from django.utils.dateformat import format as format_date
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext, ngettext

from barpoint.core import statements
from barpoint.core.statements import Fill, Statement, Wording
from barpoint.core.templatetags.barpoint import when
from barpoint.core.timekeeping import now

from .models import Notice, Way

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Data = Mapping[str, Any]


@dataclass(frozen=True)
class Topic:
    """A row of the table in which each person chooses what comes by which way."""

    key: str
    label: "StrOrPromise"
    ways: tuple[Way, ...] = (Way.PUSH, Way.EMAIL)
    """Until they choose."""
    needs_account: bool = False


@dataclass(frozen=True)
class Kind:
    key: str
    """It is stored, so one that has been released is never renamed."""
    topic: Topic
    title: Wording
    text: Wording
    holds: Callable[[Notice], bool] = lambda notice: True
    """Asked before every attempt to send one."""
    times: tuple[str, ...] = ()
    """The placeholders that hold a moment, which each reader sees in their own zone."""
    lifetime: timedelta = timedelta(days=1)
    """After this it is no longer sent."""
    has_banner: bool = False
    """Every page shows it to an account, and not only the page that it links to."""
    also_shown_on: Callable[[Notice], list[str]] = lambda notice: []
    """The paths of other pages that show it."""


TOPICS: dict[str, Topic] = {}
KINDS: dict[str, Kind] = {}


def define(kind: Kind) -> Kind:
    """Call it when a module is imported, and import that module in the app's `ready`."""
    if TOPICS.setdefault(kind.topic.key, kind.topic) != kind.topic:
        raise ValueError(f"Another topic is already called {kind.topic.key}.")
    statements.define({"title": kind.title, "text": kind.text}, prefix=f"notice.{kind.key}.")
    KINDS[kind.key] = kind
    return kind


def is_current(notice: Notice) -> bool:
    kind = KINDS[notice.kind]
    return now() < notice.told_at + kind.lifetime and kind.holds(notice)


def _sentences(notice: Notice, show_time: Callable[[datetime], str], fill: Fill) -> Iterator[str]:
    """Its title, and then its text: its own kind's, and that of whatever it `also` says."""

    def worded(key: str, part: str, data: Data) -> str:
        times = {
            name: show_time(datetime.fromisoformat(data[name])) for name in KINDS[key].times if data.get(name)
        }
        return Statement(f"notice.{key}.{part}", {**data, **times}).worded(fill)

    yield worded(notice.kind, "title", notice.data)
    named = {"event": notice.data.get("event")}
    others = [(piece["kind"], named | piece["data"]) for piece in notice.data.get("also", ())]
    for key, data in [(notice.kind, notice.data), *others]:
        yield worded(key, "text", data)
        if data.get("reason"):
            yield fill(gettext("The director says: “{reason}”"), data)
    if more := notice.data.get("more"):
        yield fill(
            ngettext("There is {more} more change.", "There are {more} more changes.", more), notice.data
        )


def as_text(notice: Notice, zone: str = "UTC") -> tuple[str, str]:
    """Its title and its text."""
    title, *text = _sentences(
        notice, lambda at: format_date(at.astimezone(ZoneInfo(zone)), "D j M, H:i T"), str.format_map
    )
    return title, " ".join(text)


def as_html(notice: Notice) -> tuple[str, str]:
    title, *text = _sentences(notice, when, lambda sentence, data: format_html(sentence, **data, _=""))
    return title, format_html_join(" ", "{}", zip(text))
