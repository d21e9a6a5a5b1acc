import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from barpoint.core.accounts.services import admin_claim_path
from barpoint.core.models import User
from barpoint.site.backups import second_folder, series, uploads
from tourney.notices import push_keys

PAGE = "/site/backups/"


@pytest.fixture
def admin(cast, keeper):
    client = Client(headers={"Referer": f"http://testserver{PAGE}"})
    client.force_login(cast.admin)
    return client


def words(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def test_nobody_but_an_admin_or_the_holder_of_a_live_first_run_link_gets_in(cast, client):
    name = series.add(series.Reason.ASKED).name
    addresses = [PAGE + part for part in ("", "now/", "upload/", f"{name}/download/", f"{name}/restore/")]
    cast.add("Ann")
    for address in addresses:
        assert client.post(address).url.startswith("/login/")
    client.force_login(cast.director)
    User.objects.update(is_staff=True, is_superuser=False)
    used_link = admin_claim_path()
    User.objects.filter(pk=cast.admin.pk).update(is_superuser=True)
    for address in [*addresses, f"{used_link}upload/", f"{used_link}{name}/restore/"]:
        assert client.post(address).status_code == 403, address
        assert client.get(address).status_code in (403, 405), address
    assert cast.names() == ["Ann"]


def test_a_restore_is_previewed_brings_back_logins_and_push_and_can_be_taken_back(cast, admin, folder):
    cast.play("Ann", "Bob", name="Winter <Open>")
    player = Client()
    player.force_login(cast.director)
    push_key = push_keys.public_key()
    assert "The site is backed up." in admin.post(f"{PAGE}now/", follow=True).text
    restore = f"{PAGE}{series.latest().path.name}/restore/"

    (folder / "secret").write_text("another laptop's")
    cast.play("Cy", "Di")
    admin.force_login(cast.admin)
    preview = words(admin.get(restore))
    assert "Events 2 1" in preview and "Winter &lt;Open&gt;" in preview and "that time: admin" in preview
    assert "turn push on" not in preview and len(cast.names()) == 4

    assert "The backup is restored" in admin.post(restore, follow=True).text
    assert cast.names() == ["Ann", "Bob"] and push_keys.public_key() == push_key
    assert player.get("/account/").status_code == 200
    assert admin.post(restore).url.startswith("/login/")  # A second tap.

    admin.force_login(cast.admin)
    assert series.latest().reason == "before-restore"
    admin.post(f"{PAGE}{series.latest().path.name}/restore/")
    assert len(cast.names()) == 4


def test_the_preview_says_when_the_environment_overrides_the_backups_secret(admin, settings):
    restore = f"{PAGE}{series.add(series.Reason.ASKED).name}/restore/"
    settings.SECRET_KEY = "from the environment"
    admin.force_login(User.objects.get(username="admin"))
    assert "turn push on" in admin.get(restore).text


def test_a_wrong_file_and_a_stale_page_are_refused_by_name(admin):
    answer = admin.post(
        f"{PAGE}upload/", {"file": SimpleUploadedFile("roster.csv", b"name\n" * 99)}, follow=True
    )
    assert "roster.csv cannot be read as a Barpoint backup" in answer.text
    assert list(uploads.folder().iterdir()) == []
    assert "Choose a backup file" in admin.post(f"{PAGE}upload/", follow=True).text
    for name in ("barpoint-2030-01-01-000000-daily.sqlite3", "secret", ".."):
        assert admin.get(f"{PAGE}{name}/download/").status_code == 404


def test_a_backup_with_no_admin_leads_to_the_link_that_makes_one(cast, client, folder):
    User.objects.update(is_superuser=False)
    backup = series.add(series.Reason.ASKED)
    (folder / "secret").write_text("another laptop's")
    preview = client.post(
        f"{admin_claim_path()}upload/", {"file": SimpleUploadedFile("b", backup.read_bytes())}
    )
    assert "Make me the admin" in client.post(preview.url, follow=True).text
    assert list(uploads.folder().iterdir()) == []


def test_the_second_folder_is_checked_and_gets_a_copy_at_once(admin, folder, tmp_path):
    for typed, cause in [
        ("stick", "whole path"),
        (tmp_path / "no", "no folder"),
        (folder, "own data folder"),
    ]:
        assert cause in admin.post(PAGE, {"folder": typed}).text
    assert "no folder" in admin.post(PAGE, {"folder": "/" + "x" * 900}).text
    assert second_folder.chosen() is None
    admin.post(PAGE, {"folder": f'"{tmp_path}"'})
    assert (tmp_path / "barpoint-backups" / series.latest().path.name).exists()
    admin.post(PAGE, {"folder": ""})
    assert second_folder.chosen() is None


def test_only_a_ticket_lets_a_large_request_in(folder):
    assert uploads.allowance(f"ticket={uploads.ticket()}".encode()) > 5 * 2**20
    assert {uploads.allowance(query) for query in (b"", b"ticket=", b"ticket=upload:1:\xff")} == {0}
