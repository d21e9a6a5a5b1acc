"""What a notice can be about. Any package above this one may define more."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Union
from zoneinfo import ZoneInfo

from django.utils.dateformat import format as format_date
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext, ngettext

from barpoint.core.templatetags.barpoint import when
from barpoint.core.timekeeping import now

from .models import Notice, Way

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Data = Mapping[str, Any]
Wording = Union["StrOrPromise", Callable[[Data], "StrOrPromise"]]
"""A whole sentence with `{placeholders}`, or a function of the data that chooses one."""
Sentence = tuple[str, Data]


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
    if kind.key in KINDS or TOPICS.setdefault(kind.topic.key, kind.topic) != kind.topic:
        raise ValueError(f"The notice {kind.key}, or another topic {kind.topic.key}, is already defined.")
    KINDS[kind.key] = kind
    return kind


def is_current(notice: Notice) -> bool:
    kind = KINDS[notice.kind]
    return now() < notice.told_at + kind.lifetime and kind.holds(notice)


def _worded(wording: Wording, kind: Kind, data: Data, show_time: Callable[[datetime], str]) -> Sentence:
    times = {name: show_time(datetime.fromisoformat(data[name])) for name in kind.times if data.get(name)}
    return str(wording(data) if callable(wording) else wording), {**data, **times}


def _sentences(notice: Notice, show_time: Callable[[datetime], str]) -> Iterator[Sentence]:
    """Its title, and then its text: its own kind's, and that of whatever it `also` says."""
    own = KINDS[notice.kind]
    yield _worded(own.title, own, notice.data, show_time)
    named = {"event": notice.data.get("event")}
    others = [(KINDS[piece["kind"]], named | piece["data"]) for piece in notice.data.get("also", ())]
    for kind, data in [(own, notice.data), *others]:
        yield _worded(kind.text, kind, data, show_time)
        if data.get("reason"):
            yield gettext("The director says: “{reason}”"), data
    if more := notice.data.get("more"):
        yield ngettext("There is {more} more change.", "There are {more} more changes.", more), notice.data


def as_text(notice: Notice, zone: str = "UTC") -> tuple[str, str]:
    """Its title and its text."""
    sentences = _sentences(notice, lambda at: format_date(at.astimezone(ZoneInfo(zone)), "D j M, H:i T"))
    title, *text = (sentence.format_map(data) for sentence, data in sentences)
    return title, " ".join(text)


def as_html(notice: Notice) -> tuple[str, str]:
    title, *text = (format_html(sentence, **data, _="") for sentence, data in _sentences(notice, when))
    return title, format_html_join(" ", "{}", zip(text))
