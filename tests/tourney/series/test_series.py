"""The clock starts on Tuesday 1 January 2030 at 19:00, in London."""

from datetime import datetime, timedelta

import icalendar
import pytest
from django.urls import reverse

from barpoint.core.errors import Refusal
from barpoint.core.limits import Rate
from tests.tourney.club import Night
from tourney.clubs.services import found_club
from tourney.events import reopening, running, setup
from tourney.events.entries import services as entries
from tourney.models import Event
from tourney.money.services import set_pots, terms_of
from tourney.series import occurrences, services
from tourney.series.models import Series

at = datetime.fromisoformat
NIGHT = {"name": "Tuesday night", "venue": "in-person", "preset": "consolation", "match_points": "5"}
FEE = {"fee": "5", "split": {"Main": "50/25", "Consolation": "25"}}


def tuesdays(cast, **changes):
    usual = {
        "event": NIGHT,
        "first": at("2029-12-04T19:30"),
        "rule": "FREQ=WEEKLY;BYDAY=TU",
        "days_ahead": 21,
    }
    return services.create_series(club=cast.club, by=cast.director, **usual | changes)


def events():
    return list(Event.objects.exclude(status="cancelled").order_by("starts_at"))


def starts():
    return [f"{event.starts_at:%d %H:%M}" for event in events()]


def do(cast, service, **arguments):
    return service(series=Series.objects.get(), by=cast.director, **arguments)


def enter(cast, event):
    entries.add_roster(event=event, by=cast.director, roster="Ann")


def test_events_are_made_ahead_once_with_their_stages_and_never_for_the_past(cast, clock):
    series = tuesdays(cast, pots=[FEE])
    assert starts() == ["01 19:30", "08 19:30", "15 19:30"]
    assert [stage.name for stage in events()[2].stage_list] == ["Main", "Consolation"]
    assert terms_of(events()[2])[0]["split"] == FEE["split"]
    clock.advance(1799)
    assert len(starts()) == 3
    clock.advance(1)
    occurrences.keep_up(series.pk, series.version)
    assert starts()[3:] == ["22 19:30"]
    clock.advance(timedelta(days=36).total_seconds())  # The site was down over two dates.
    assert starts()[4:] == ["12 19:30", "19 19:30", "26 19:30"]


def test_the_leagues_week_is_four_series_and_outside_the_limit_on_new_events(cast, api, monkeypatch):
    monkeypatch.setattr(setup, "NEW_EVENTS", Rate("new events", 0, 600))
    club, made = f"/api/v1/clubs/{cast.club.pk}/", []
    for hour in (10, 13, 16, 21):
        event = {"name": f"At {hour}", "format": "swiss", "match_points": "1"}
        body = {"event": event, "first": f"2030-01-01T{hour}:00", "rule": "FREQ=DAILY"}
        made.append(api(cast.director).post(club + "series/", body).json()["id"])
    listed = api().get(club + "events/").json()
    assert [row["series"] for row in listed] == [made[3], *made[:3]] * 7
    assert (listed[0]["starts_at"], listed[0]["status"]) == ("2030-01-01T21:00:00Z", "registering")
    cast.clock.advance(7200)
    assert api().get(club + "events/").json()[0]["status"] == "cancelled"  # Nobody came.


def test_a_run_that_dies_half_way_is_finished_by_the_deadline(cast, clock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(occurrences, "BATCH", 2)
        patch.setattr(occurrences, "keep_up", occurrences._take_a_batch)
        tuesdays(cast)
    assert len(starts()) == 2
    clock.advance(5)
    assert starts() == ["01 19:30", "08 19:30", "15 19:30"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rule": "FREQ=MINUTELY"}, "more often than hourly"),
        ({"rule": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, "never occurs"),
        ({"rule": "FREQ=HOURLY", "days_ahead": 366}, "fewer days ahead"),
        ({"days_ahead": 367}, "366"),
        ({"first": "2030-01-01T20:00Z"}, "local time"),
        ({"first": "0001-01-01T20:00"}, "within 10 years"),
        ({"first": "2031-01-01T20:00", "event": NIGHT | {"match_points": "x"}}, "oints"),
        ({"pots": [{"fee": "5", "split": "60/30"}]}, "adds up to 90"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_made(cast, api, change, reason):
    body = {"event": NIGHT, "first": "2030-01-01T19:30", "rule": "FREQ=WEEKLY"} | change
    answer = api(cast.director).post(f"/api/v1/clubs/{cast.club.pk}/series/", body)
    assert (answer.status_code, Series.objects.count(), Event.objects.count()) == (400, 0, 0)
    assert reason in answer.text


def test_a_change_reaches_only_the_events_that_nobody_has_entered_or_changed(cast, api):
    series = tuesdays(cast, days_ahead=35)
    entered, by_hand, _, plain, own_fee = events()
    enter(cast, entered)
    setup.change_event(event=by_hand, by=cast.director, name="Special")
    do(cast, services.skip_date, local=at("2030-01-15T19:30"))
    set_pots(event=own_fee, by=cast.director, pots=[{"fee": "9", "split": "100"}])
    body = {
        "event": {"name": "Club night", "preset": "last-chance"},
        "first": "2029-12-04T20:00",
        "pots": [FEE],
    }
    assert api(cast.director).patch(f"/api/v1/series/{series.pk}/", body).status_code == 200
    assert starts() == ["01 19:30", "08 19:30", "22 20:00", "29 20:00"]
    assert events() == [entered, by_hand, plain, own_fee]
    assert [(e.name, len(e.stage_list), [pot.fee for pot in e.pots.all()]) for e in events()] == [
        ("Tuesday night", 2, []),
        ("Special", 2, []),
        ("Club night", 3, [500]),
        ("Club night", 3, [900]),
    ]
    do(cast, services.change_series, pots=[FEE | {"fee": "6"}])
    assert [event.pots.get().fee for event in events()[2:]] == [600, 900]


def test_another_weekday_replaces_the_dates_and_stopping_removes_them(cast, clock):
    tuesdays(cast)
    enter(cast, events()[1])
    do(cast, services.change_series, rule="FREQ=WEEKLY;BYDAY=TH")
    assert starts() == ["03 19:30", "08 19:30", "17 19:30"]
    do(cast, services.change_series, stopped=True)
    assert (starts(), Series.objects.get().due_at) == (["08 19:30"], None)
    with pytest.raises(Refusal, match="cannot be read"):
        do(cast, services.change_series, rule="Thursdays")
    do(cast, services.change_series, stopped=False)
    assert starts() == ["03 19:30", "08 19:30", "17 19:30"]


def test_a_week_that_has_had_its_event_gets_no_other_but_a_day_can_be_added(cast, clock):
    tuesdays(cast, days_ahead=10)
    clock.advance(86400)
    next_week = events()[1]
    do(cast, services.change_series, rule="FREQ=WEEKLY;BYDAY=TH")
    assert (starts(), events()[1]) == (["01 19:30", "10 19:30"], next_week)
    do(cast, services.change_series, rule="FREQ=WEEKLY;BYDAY=TH,FR")
    assert starts() == ["01 19:30", "04 19:30", "10 19:30", "11 19:30"]


def test_skipped_dates_outlast_stopping_and_another_weekday(cast, clock):
    tuesdays(cast)
    do(cast, services.skip_date, local=at("2030-01-08T19:30"))
    do(cast, services.change_series, stopped=True)
    do(cast, services.change_series, stopped=False, first=at("2029-12-04T20:00"))
    assert starts() == ["01 20:00", "15 20:00"]
    do(cast, services.change_series, rule="FREQ=WEEKLY;BYDAY=TH")
    assert starts() == ["03 20:00", "10 20:00", "17 20:00"]
    do(cast, services.change_series, rule="FREQ=WEEKLY;BYDAY=TU")
    assert starts() == ["01 20:00", "15 20:00"]


def test_reopening_the_event_of_a_skipped_date_restores_the_date(cast, clock):
    tuesdays(cast)
    enter(cast, event := events()[1])
    do(cast, services.skip_date, local=at("2030-01-08T19:30"), reason="Snow.")
    reopening.reopen_event(event=event, by=cast.director, reason="It has thawed.")
    assert do(cast, services.event_on, local=at("2030-01-08T19:30")) == event


def test_a_night_that_was_not_started_stays_on_the_clubs_page(cast, clock, client):
    tuesdays(cast, days_ahead=14)
    first, second = events()
    for days, order in ((1, [first, second]), (5, [second, first])):
        clock.advance(days * 86400)
        shown = client.get(cast.club.get_absolute_url()).context["coming"]
        assert [event for event in shown if event in order] == order
        assert shown[0] == order[0]


def test_running_it_again_keeps_the_fees_and_lists_earlier_ones_with_their_dates(cast, client):
    tuesdays(cast, pots=[FEE])
    original = events()[0]
    client.force_login(cast.director)
    page = f"{reverse('tourney:create')}?copy={original.pk}"
    assert all(f"2030-01-{day} 19:30" in client.get(page).text for day in ("01", "08", "15"))
    form = {"name": "Again", "venue": "in-person", "format": "single-elimination", "match_points": "5"}
    for preset, split, news in (("copied", FEE["split"], "copied too"), ("", {"Main": "100"}, "check the")):
        assert news in client.post(page, form | {"preset": preset}, follow=True).text
        (pot,) = terms_of(Event.objects.latest("pk"))
        assert (pot["fee"], pot["split"]) == ("5.00", split)
    when = {
        "repeats": "daily",
        "time": "12:00",
        "first_day": "2030-02-01",
        "days_ahead": 7,
        "preset": "copied",
    }
    client.post(f"{reverse('series:create', args=[cast.club.slug])}?copy={original.pk}", form | when)
    assert Series.objects.latest("pk").pots[0]["split"] == FEE["split"]
    other = found_club(by=cast.director, name="Elsewhere")
    client.post(f"{page}&club={other.slug}", form)
    assert not other.events.get().pots.exists()


def test_one_date_is_skipped_restored_or_made_early(cast, clock):
    tuesdays(cast, days_ahead=7)
    enter(cast, events()[0])
    with pytest.raises(Refusal, match="give them a reason"):
        do(cast, services.skip_date, local=at("2030-01-01T19:30"))
    with pytest.raises(Refusal, match="not one of this series' dates"):
        do(cast, services.skip_date, local=at("2030-01-02T19:30"))
    do(cast, services.skip_date, local=at("2030-01-01T19:30"), reason="Snow.")
    do(cast, services.skip_date, local=at("2030-01-08T19:30"))
    early = do(cast, services.event_on, local=at("2030-01-15T19:30"))
    setup.change_event(event=early, by=cast.director, starts_at=early.starts_at + timedelta(days=1))
    clock.advance(86400)
    assert starts() == ["16 19:30"]
    do(cast, services.restore_date, local=at("2030-01-08T19:30"))
    clock.advance(7 * 86400)
    assert starts() == ["08 19:30", "16 19:30"]


def test_events_follow_the_clubs_time_zone(cast, clock):
    tuesdays(cast, days_ahead=10)
    cast.club.time_zone = "America/Sao_Paulo"
    cast.club.save()
    clock.advance()
    assert starts() == ["01 22:30", "08 22:30"]


def test_a_series_whose_settings_stop_working_says_so_and_recovers(cast, clock):
    cast.approve()
    tuesdays(cast, event=NIGHT | {"bux_fee": 5}, days_ahead=7)
    cast.approve(False)
    clock.advance(1800)
    assert (len(starts()), Series.objects.get().stalled) == (1, True)
    cast.approve()
    clock.advance(3600)
    assert (len(starts()), Series.objects.get().stalled) == (2, False)


def test_a_secretary_needs_no_rule_and_saving_again_changes_nothing(cast, client):
    client.force_login(cast.director)
    when = {"repeats": "weekly", "days": ["TU"], "time": "19:30", "first_day": "2030-01-01", "days_ahead": 8}
    form = NIGHT | when | {"format": "single-elimination", "check_in_minutes": 20}
    page = client.post(f"/clubs/{cast.club.slug}/series/new/", form, follow=True)
    assert "Every Tuesday at 19:30" in page.text
    series = Series.objects.get()
    shown = client.get(f"/series/{series.pk}/settings/").context
    again = {f.name: f.value() for name in ("form", "when") for f in shown[name] if f.value() is not None}
    assert client.post(f"/series/{series.pk}/settings/", again).status_code == 302
    assert starts() == ["01 19:30", "08 19:30"]
    assert [(e.check_in_minutes, e.stage_list[1].losers) for e in events()] == [(20, "first-match")] * 2


def test_lists_put_what_is_in_play_first_and_then_the_soonest(cast, client, monkeypatch):
    monkeypatch.setattr("tourney.public.listing.EVENTS_A_PAGE", 4)
    over, undated = cast.play("A", "B").event, cast.open().event
    tuesdays(cast)
    first, second, third = Event.objects.exclude(starts_at=None).order_by("starts_at")
    Night(cast, second).do(running.start, roster="A\nB")
    for address in ("/events/", f"/clubs/{cast.club.slug}/calendar/"):
        parts = [part for page in (1, 2) for part in client.get(address, {"page": page}).context["parts"]]
        assert [part[2] for part in parts] == [[second], [first, third], [undated], [over]]


def test_the_feed_keeps_text_as_text_and_holds_no_money(cast, client):
    name, notes = "Night; A, B \\ é", "One\r\nEND:VEVENT\rBEGIN:VEVENT\nTwo"
    tuesdays(cast, event=NIGHT | {"name": name, "description": notes}, pots=[FEE | {"fee": "77.31"}])
    answer = client.get(f"/clubs/{cast.club.slug}/calendar.ics")
    found = icalendar.Calendar.from_ical(answer.content).walk("VEVENT")
    assert [entry.decoded("dtstart") for entry in found] == [event.starts_at for event in events()]
    assert (found[0]["summary"], found[0]["description"].splitlines()) == (name, notes.splitlines())
    assert len({entry["uid"] for entry in found}) == 3
    assert "77.31" not in answer.text
