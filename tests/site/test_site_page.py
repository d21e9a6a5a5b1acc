import re
from io import StringIO

import pytest
from celery.signals import task_prerun
from django.core.management import CommandError, call_command
from django.test import Client

import barpoint
from barpoint.core.configuration.changes import change
from barpoint.core.configuration.current import current_site, forget
from barpoint.core.configuration.mail_server import MailServer
from barpoint.core.configuration.models import Configuration
from barpoint.core.models import User
from tests.support import PASSWORD
from tests.support.server import Server
from tools.sites.api import direct
from tools.sites.processes import wait_until

MAIL = {
    "mail_host": "smtp.example.org",
    "mail_port": 587,
    "mail_username": "ann",
    "mail_password": "hunter 2",
}


@pytest.fixture
def admin(make_user, settings):
    settings.ALLOWED_HOSTS = ["testserver"]
    return make_user("keeper", is_superuser=True, is_staff=True)


@pytest.fixture
def save(client, admin):
    client.force_login(admin)
    return lambda form, **fields: client.post("/site/", {"save": form, **fields}, follow=True).text


@pytest.mark.parametrize("path", ["/site/", "/site/test-mail/", "/site/new-sign-up-link/"])
def test_only_an_admin_gets_in(client, make_user, path):
    form = {"save": "name", "name": "Mine"}
    assert client.post(path, form).url.startswith("/login/")
    client.force_login(make_user("director", is_approved_director=True, is_staff=True))
    assert client.post(path, form).status_code == 403
    assert not Configuration.objects.exists()


def test_it_shows_the_version_health_and_disk(save, client, monkeypatch):
    monkeypatch.setattr("barpoint.site.pages.site_page.LITTLE_ROOM_BYTES", 0)
    page = client.get("/site/").text
    assert f"Barpoint {barpoint.__version__}" in page and "running well" in page
    assert re.search(r"The disk has [\d.]+\s\wB free", page)
    monkeypatch.setattr("barpoint.site.pages.site_page.LITTLE_ROOM_BYTES", 2**70)
    assert "nearly full" in client.get("/site/").text


def test_the_name_heads_every_page_as_text(save):
    save("name", name=" Kings  & <Queens>")
    assert "· Kings &amp; &lt;Queens&gt;</title>" in Client().get("/login/").text


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Club.Example.org", "https://club.example.org"),
        ("http://192.0.2.7:8000/", "http://192.0.2.7:8000"),
        ("https://club.example.org/events/", ""),
        ("ftp://club.example.org", ""),
        ("https://ann@club.example.org", ""),
        ("*", ""),
        ("https://[", ""),
    ],
)
def test_an_address_is_a_scheme_and_a_host(save, typed, stored):
    assert ("Nothing was saved" in save("name", name="Ours", address=typed)) == (not stored)
    assert current_site().address == stored


def test_a_wrong_address_locks_nobody_out_even_after_a_restart(save, settings):
    def log_in(host):
        login = {"username": "keeper", "password": PASSWORD}
        return Client().post("/login/", login, headers={"Host": host})

    assert log_in("club.example.org").status_code == 400
    save("name", name="Ours", address="club.example.org")
    assert "You did not come here by" in save("name", name="Ours", address="clubb.example.org")
    settings.ALLOWED_HOSTS = ["testserver"]
    forget()
    current_site()
    for host in ("testserver", "club.example.org", "clubb.example.org"):
        answer = log_in(host)
        assert answer.url == "/" and not answer.cookies["sessionid"]["secure"]
    assert log_in("elsewhere.example.org").status_code == 400


def test_https_brings_secure_cookies_and_hsts_for_this_host_alone(client, admin):
    answer = client.post("/login/", {"username": "keeper", "password": PASSWORD}, secure=True)
    assert answer.cookies["sessionid"]["secure"] and answer.cookies["csrftoken"]["secure"]
    assert answer["Strict-Transport-Security"] == "max-age=31536000"
    assert "Strict-Transport-Security" not in client.get("/login/")


def test_the_environment_overrides_and_the_page_says_where(save, settings):
    change(address="https://stored.example.org", **MAIL)
    settings.PUBLIC_URL, settings.MAIL_FROM = "https://env.example.org", "Club <club@example.org>"
    settings.MAIL_SERVER = MailServer("env.example.org", 465, "bo", "swordfish")
    save("name", name="Ours", address="https://typed.example.org")
    page = save("mail", mail_host="typed.example.org")
    assert "Saved." in page and "swordfish" not in page and "hunter" not in page
    assert set(re.findall(r"environment sets this, in (\w+)", page)) == {
        "BARPOINT_URL",
        "EMAIL_URL",
        "BARPOINT_MAIL_FROM",
    }
    site = current_site()
    assert (site.name, site.address, site.mail_server.port) == ("Ours", "https://env.example.org", 465)
    assert (site.stored.address, site.stored.mail_host) == ("https://stored.example.org", "smtp.example.org")


def test_a_saved_mail_password_is_never_shown_and_stays_with_its_server(save):
    assert "hunter" not in save("mail", **MAIL)
    save("mail", **MAIL | {"mail_password": "", "mail_port": 465})
    assert current_site().mail_server == MailServer("smtp.example.org", 465, "ann", "hunter 2")
    assert "Type the password" in save("mail", **MAIL | {"mail_password": "", "mail_host": "other.example"})
    assert "no accents" in save("mail", **MAIL | {"mail_password": "é"})
    assert "only the server’s name" in save("mail", **MAIL | {"mail_host": "smtp://smtp.example.org"})
    save("mail", **MAIL | {"mail_host": "", "mail_password": ""})
    assert not current_site().sends_mail and current_site().stored.mail_password == ""


def test_who_may_sign_up(save, client, api):
    def signs_up(name, link=None):
        visitor = Client()
        if link:
            visitor.get(link)
        visitor.post("/signup/", {"username": name, "password": PASSWORD})
        return User.objects.filter(username=name).exists()

    def link_in(page):
        return re.search(r"/welcome/[\w-]+/", page)[0]

    assert signs_up("first")
    link = link_in(save("access", sign_up="link", founders="anybody"))
    assert signs_up("invited", link) and not signs_up("stranger")
    assert api().post("/api/v1/accounts/", {"username": "script", "password": PASSWORD}).status_code == 403
    new_link = link_in(client.post("/site/new-sign-up-link/", follow=True).text)
    assert not signs_up("late", link) and signs_up("late", new_link)
    save("access", sign_up="nobody", founders="anybody")
    assert not signs_up("later", new_link)


@pytest.mark.parametrize(
    ("founders", "statuses"),
    [("anybody", [201, 201, 201]), ("directors", [403, 201, 201]), ("admins", [403, 403, 201])],
)
def test_who_may_found_clubs(save, admin, make_user, api, founders, statuses):
    save("access", sign_up="anybody", founders=founders)
    users = make_user("player"), make_user("director", is_approved_director=True), admin
    assert [
        api(user).post("/api/v1/clubs/", {"name": f"{user} club"}).status_code for user in users
    ] == statuses


def test_a_worker_reads_the_settings_again_for_each_task(db):
    current_site()
    Configuration.objects.create(name="Changed elsewhere")
    assert forget in [receiver() for _, receiver in task_prerun.receivers]
    forget()
    assert current_site().name == "Changed elsewhere"


@pytest.mark.server
def test_a_change_from_another_process_needs_no_restart(tmp_path):
    with Server(tmp_path) as server:
        change_it = "from barpoint.core.configuration.changes import change; change(name='Elsewhere')"
        server.manage("shell", "--no-imports", "-c", change_it)
        wait_until(
            lambda: "· Elsewhere" in direct.open(f"{server.url}/login/").read().decode(), "the name", 30
        )


def test_a_sole_admin_gets_back_in_from_the_servers_terminal(admin, white, client):
    call_command("reset_link", stdout=(printed := StringIO()))
    [(name, path)] = re.findall(r"^(\S+): http://127.0.0.1:8000(\S+)", printed.getvalue(), re.MULTILINE)
    form = client.get(path).url
    client.post(form, {"new_password1": "a new start", "new_password2": "a new start"})
    assert name == "keeper" and client.get("/site/").status_code == 200
    with pytest.raises(CommandError, match="No account is named nobody"):
        call_command("reset_link", "nobody")
