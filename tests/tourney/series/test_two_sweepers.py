import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from django.db import connection

from tests.tourney.clubs.cast import Cast
from tourney.models import Event
from tourney.series import occurrences, services


def test_two_sweepers_make_no_twin(transactional_db, clock, monkeypatch):
    monkeypatch.setattr(occurrences, "BATCH", 2)
    cast, together = Cast(clock), threading.Barrier(2)
    event, first = (
        {"name": "Daily", "format": "swiss", "venue": "in-person"},
        datetime.fromisoformat("2030-01-08T20:00"),
    )
    series = services.create_series(
        club=cast.club, by=cast.director, event=event, first=first, rule="FREQ=DAILY"
    )
    clock.now += timedelta(days=7)

    def sweep(_):
        together.wait()
        try:
            occurrences.keep_up(series.pk, series.version)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(sweep, range(2)))
    assert sorted(start.day for start in Event.objects.values_list("starts_at", flat=True)) == [*range(8, 15)]
