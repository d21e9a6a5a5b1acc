import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from barpoint.core.configuration.mail_server import MailServer
from barpoint.core.errors import Refusal
from barpoint.core.models import User
from barpoint.runtime import uptime
from barpoint.site.backups import archive, automatic, second_folder, series, upgrading
from barpoint.site.backups.series import Backup, Reason


def reasons(folder=None):
    return [backup.reason for backup in reversed(series.listed(folder or series.own_folder()))]


def later(clock, keeper, **span):
    clock.now += timedelta(**span)
    keeper.work()


def test_a_site_with_no_account_is_not_backed_up(transactional_db, folder):
    automatic.Keeper().work()
    assert reasons() == []


def test_each_day_that_something_changed_and_each_finished_event_has_a_backup(cast, keeper, clock):
    keeper.work()
    assert reasons() == ["daily"]
    uptime.beat()
    later(clock, keeper, days=1)
    assert reasons() == ["daily"]

    cast.add("Ann")
    later(clock, keeper, hours=1)
    assert reasons() == ["daily", "daily"]
    cast.add("Bob")
    later(clock, keeper, hours=1)
    assert reasons() == ["daily", "daily"]

    cast.play("Ann", "Bob")
    later(clock, keeper, minutes=10)
    later(clock, keeper, minutes=10)
    assert reasons() == ["daily", "daily", "after-event"]


def test_what_was_missed_while_the_laptop_was_off_is_made_up(cast, keeper, clock):
    keeper.work()
    cast.add("Ann")
    clock.now += timedelta(days=7)
    automatic.Keeper().work()
    cast.play("Ann", "Bob")
    automatic.Keeper().work()
    assert reasons() == ["daily", "daily", "after-event"]


def test_what_a_restore_replaced_does_not_stay_the_latest_backup(cast, keeper):
    series.add(Reason.RESTORE)
    keeper.work()
    assert reasons() == ["before-restore", "daily"]


def test_neither_a_backup_dated_ahead_nor_a_damaged_one_counts(cast, keeper, clock):
    keeper.work()
    later(clock, keeper, days=-400)
    assert series.latest().made_at == clock.now
    series.latest().path.write_bytes(b"lost")
    later(clock, keeper, minutes=10)
    archive.check_whole(series.latest().path)


def test_an_upgrade_that_is_tried_again_and_again_keeps_its_first_backup(cast):
    first = upgrading.back_up_first()
    cast.add("Half-migrated")
    assert len({upgrading.back_up_first() for _ in range(3)} - {first}) == 1 and first.exists()


def test_a_copy_that_does_not_open_is_not_kept(cast, monkeypatch):
    def spoil(path, check=archive.check_whole):
        path.write_bytes(path.read_bytes()[:50_000])
        check(path)

    monkeypatch.setattr(archive, "check_whole", spoil)
    with pytest.raises(Refusal, match="malformed"):
        series.add(Reason.ASKED)
    assert list(series.own_folder().iterdir()) == []


def test_a_backup_leaves_the_last_of_the_disk_to_the_site(cast, keeper, clock, monkeypatch):
    keeper.work()
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=100_000))
    cast.play("Ann", "Bob")
    later(clock, keeper, minutes=10)
    assert "too full" in keeper.failure and reasons() == ["daily"]


def test_a_backup_holds_the_secret_and_trained_networks_but_neither_the_dice_key_nor_deleted_rows(
    cast, folder
):
    (folder / "weights").mkdir()
    (folder / "weights/gul-bara_cube=no.npz").write_bytes(b"layers")
    (folder / "dice-key").write_text("the key to the dice")
    User.objects.create(username="soon-to-be-gone", first_name="x" * 100).delete()
    backup = series.add(Reason.ASKED)
    assert archive.files_in(backup) == {
        "secret": (folder / "secret").read_bytes(),
        "weights/gul-bara_cube=no.npz": b"layers",
    }
    assert b"the key to the dice" not in backup.read_bytes() and b"soon-to-be-gone" not in backup.read_bytes()


def test_a_backup_cannot_bring_other_files(cast):
    backup = series.add(Reason.ASKED)
    with sqlite3.connect(backup) as database:
        for name in ("dice-key", "../secret", "weights/../../x.json", "/secret"):
            database.execute(f"INSERT INTO {archive.FILES} VALUES (?, x'00')", [name])
    database.close()
    assert list(archive.files_in(backup)) == ["secret"]


def test_the_admin_is_told_while_the_second_folder_is_away(
    cast, keeper, clock, client, tmp_path, settings, mailoutbox
):
    settings.MAIL_SERVER = MailServer.from_url("smtps://mail.example.org")
    User.objects.filter(pk=cast.admin.pk).update(email="admin@example.org")
    stick = tmp_path / "stick"
    stick.mkdir()
    second_folder.choose(str(stick))
    keeper.work()
    assert reasons(stick / "barpoint-backups") == ["daily"]

    def is_told(user):
        client.force_login(user)
        return "Backups are failing" in client.get("/events/").text

    assert not is_told(cast.admin)
    (stick / "barpoint-backups").rename(tmp_path / "in a pocket")  # Its mount point stays.
    cast.play("Ann", "Bob")
    later(clock, keeper, minutes=10)
    later(clock, keeper, minutes=10)
    assert reasons() == ["daily", "after-event"] and list(stick.iterdir()) == []
    assert is_told(cast.admin) and not is_told(cast.director)
    (mail,) = mailoutbox
    assert mail.to == ["admin@example.org"] and str(stick) in mail.body

    (tmp_path / "in a pocket").rename(stick / "barpoint-backups")
    later(clock, keeper, minutes=10)
    assert reasons(stick / "barpoint-backups") == ["daily", "after-event"] and not is_told(cast.admin)


def three_years(size):
    """Two backups a day, thinned after each, and an upgrade on the tenth day."""
    kept, start = [], datetime(2030, 1, 1, tzinfo=UTC)
    for number in range(2 * 1095):
        reason = Reason.UPGRADE if number == 20 else Reason.DAILY
        made = Backup(start + timedelta(hours=12 * number), reason, Path(str(number)), size)
        kept = series.worth_keeping([made, *kept])
    return kept, [(made.made_at - backup.made_at).days for backup in kept]


def test_the_series_thins_out_with_age():
    kept, ages = three_years(size=1000)
    assert len(kept) < 30 and set(range(7)) <= set(ages)
    assert sum(7 <= age < 35 for age in ages) >= 3 and sum(35 <= age < 365 for age in ages) >= 10
    assert [backup.made_at.year for backup in kept[-3:]] == [2031, 2030, 2030]
    assert kept[-1].reason is Reason.UPGRADE


@pytest.mark.parametrize(("size", "count"), [(2**30 // 8, 8), (2**30, 2)])
def test_the_series_stays_within_a_gigabyte_but_for_its_latest_two(size, count):
    kept, ages = three_years(size)
    assert len(kept) == count and ages[:2] == [0, 0]
    assert count == 2 or ages[-1] > 1000


def test_thinning_leaves_other_files_alone(cast, clock):
    series.own_folder().mkdir()
    others = [
        series.own_folder() / name for name in ("barpoint-2020-13-01-000000-daily.sqlite3", "mine.sqlite3")
    ]
    for path in others:
        path.touch()
    made = [series.add(Reason.ASKED) for _ in range(6)]
    assert set(series.own_folder().iterdir()) == {*others, *made[1:]}
