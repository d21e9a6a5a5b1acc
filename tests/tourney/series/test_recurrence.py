from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule

from tourney.series.patterns import Pattern, in_words, pattern_of
from tourney.series.recurrence import Recurrence, RuleError

LONDON, NOW = ZoneInfo("Europe/London"), datetime(2027, 1, 1, tzinfo=UTC)
TUESDAY = datetime.fromisoformat("2027-03-02T20:00")


def moments(rule, first, count=9):
    slots = Recurrence(rule, datetime.fromisoformat(first), LONDON).after(NOW)
    return [f"{slot.moment:%m-%d %H:%M}" for slot in islice(slots, count)]


def test_the_wall_clock_time_stays_across_a_change_of_clocks():
    assert moments("FREQ=WEEKLY;BYDAY=TU", "2027-03-23T20:00", 2) == ["03-23 20:00", "03-30 19:00"]


def test_a_skipped_hour_moves_forward_and_a_repeated_one_runs_once():
    assert moments("FREQ=DAILY", "2027-03-27T01:30", 3) == ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
    assert moments("FREQ=HOURLY", "2027-03-28T00:30", 3) == ["03-28 00:30", "03-28 01:30", "03-28 02:30"]
    assert moments("FREQ=HOURLY", "2027-10-31T00:30", 3) == ["10-30 23:30", "10-31 00:30", "10-31 02:30"]


@pytest.mark.parametrize(
    "end", ["COUNT=2", "UNTIL=20270602", "UNTIL=20270602T190000Z", "UNTIL=20270602T200000"]
)
def test_a_rule_can_end(end):
    assert moments(f"rrule:freq=daily;{end}", "2027-06-01T20:00") == ["06-01 19:00", "06-02 19:00"]


@pytest.mark.parametrize("year", [2027, 2044, 2095])
@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY;INTERVAL=3;BYDAY=MO,SU;WKST=SU",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE;BYSETPOS=-1",
        "FREQ=YEARLY;BYWEEKNO=1,53;BYDAY=FR",
        "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29",
        "FREQ=MINUTELY;INTERVAL=10081",
    ],
)
def test_the_shortened_search_finds_what_dateutil_does(rule, year):
    first = TUESDAY.replace(year=year)
    found = [slot.local for slot in Recurrence(rule, first, LONDON).after(NOW)]
    assert found == rrule.rrulestr(rule, dtstart=first).between(
        first, first.replace(year + 11, 1, 1, 0), inc=True
    )
    assert found


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        *((rule, "cannot be read") for rule in ("", "Tuesdays", "BYDAY=TU", "FREQ=WEEKLY;BYDAY=XX")),
        *((f"FREQ=DAILY;{part}", "cannot be read") for part in ("INTERVAL=0", "BYMONTHDAY=0", "BYHOUR=24")),
        ("FREQ=DAILY;UNTIL=20271399", "no date"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20280101", "not both"),
        ("FREQ=DAILY\nRRULE:FREQ=SECONDLY", "cannot be read"),
        ("FREQ=DAILY;" * 30, "too long"),
        *((rule, "more often") for rule in ("FREQ=SECONDLY", "FREQ=MINUTELY;INTERVAL=59")),
        ("FREQ=WEEKLY;BYMINUTE=0,30", "more often"),
        ("FREQ=HOURLY;BYSETPOS=2", "nothing to choose"),
        ("FREQ=DAILY;UNTIL=20200101", "never occurs"),
        ("FREQ=MONTHLY;BYDAY=53MO", "never occurs"),
        ("FREQ=HOURLY;INTERVAL=2;BYHOUR=1", "never occurs"),
    ],
)
def test_a_bad_rule_is_refused_with_the_reason(rule, reason):
    with pytest.raises(RuleError, match=reason):
        Recurrence(rule, TUESDAY, LONDON).check(NOW)


@pytest.mark.parametrize("rule", ["FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30", "FREQ=DAILY;BYSETPOS=2"])
def test_a_rule_that_never_occurs_is_followed_for_decades_and_not_millennia(rule, monkeypatch):
    years, rebuild = set(), rrule._iterinfo.rebuild
    monkeypatch.setattr(rrule._iterinfo, "rebuild", lambda s, y, m: (years.add(y), rebuild(s, y, m)))
    with pytest.raises(RuleError, match="never occurs"):
        Recurrence(rule, TUESDAY, LONDON).check(NOW)
    assert 10 < len(years) <= 40


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (Pattern("weekly", ["TU", "TH"]), "Every Tuesday, Thursday at 20:00"),
        (Pattern("fortnightly", ["TU"], TUESDAY.date()), "Every other Tuesday at 20:00"),
        (Pattern("daily", []), "Every day at 20:00"),
        (Pattern("-1", ["FR"]), "The last Friday of each month at 20:00"),
    ],
)
def test_a_chosen_pattern_comes_back_from_its_rule(pattern, words):
    rule = pattern.rule(TUESDAY)
    assert (pattern_of(rule, TUESDAY), in_words(rule, TUESDAY)) == (pattern, words)
    assert pattern_of(f"{rule};BYMONTH=3", TUESDAY) == Pattern("own")
