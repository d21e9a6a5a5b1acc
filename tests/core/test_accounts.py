import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from barpoint.core.accounts import services
from barpoint.core.configuration.mail_server import MailServer
from barpoint.core.models import ApiToken, User
from tests.support import PASSWORD

pytestmark = pytest.mark.django_db
NEW_PASSWORD = "another-long-one"


def log_in(client, username, password=PASSWORD, **extra):
    return client.post("/login/", {"username": username, "password": password}, **extra)


def is_logged_in(client):
    return client.get("/account/").status_code == 200


@pytest.mark.parametrize(("asked", "reached"), [("/play/", "/play/"), ("//elsewhere.example/", "/")])
def test_signing_up_logs_in_and_goes_on_within_the_site(client, asked, reached):
    response = client.post(f"/signup/?next={asked}", {"username": "newcomer", "password": PASSWORD})
    assert response.url == reached and is_logged_in(client)


@pytest.mark.parametrize(
    ("page", "reached"),
    [
        ("/events/?page=1&q=a%26b", "/events/?page=1&q=a%26b"),
        ("/signup/?next=/play/", "/play/"),
        ("/login/", "/"),
        ("/reset/", "/"),
        ("/no-such-page/", "/"),
    ],
)
def test_the_log_in_link_leads_back_to_the_page(client, make_user, page, reached):
    make_user("returning")
    link = re.search(r'href="([^"]*)">Log in', client.get(page).text)[1]
    assert client.post(link, {"username": "returning", "password": PASSWORD}).url == reached


@pytest.mark.parametrize(
    ("username", "password", "cause"),
    [
        ("TAKEN", PASSWORD, "That name is taken."),
        ("Ｔａｋｅｎ", PASSWORD, "That name is taken."),
        ("ﷺ" * 40, PASSWORD, "at most 40 characters"),
        ("½", PASSWORD, "Use letters, digits"),
        ("\u3164", PASSWORD, "invisible"),
        ("<b>", PASSWORD, "Use letters, digits"),
        ("=sum", PASSWORD, "Use letters, digits"),
        ("x" * 41, PASSWORD, "40 characters"),
        ("fine", "short", "too short"),
        ("fine", "password", "too common"),
        ("nul\0", PASSWORD, "Null characters"),
    ],
)
def test_a_refused_sign_up_says_why(api, make_user, username, password, cause):
    make_user("taken")
    response = api().post("/api/v1/accounts/", {"username": username, "password": password})
    assert (response.status_code, User.objects.count()) == (400, 1)
    assert cause in response.json()["detail"]


def age_attempts(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


def test_five_wrong_passwords_lock_that_login_at_that_address_for_a_while(client, make_user):
    make_user("forgetful"), make_user("neighbour")
    for spelling in ("forgetful", "Forgetful", "FORGETFUL", "forgetful", "forgetful"):
        log_in(client, spelling, "wrong")
    assert "locked for 15 minutes" in log_in(client, "forgetful").text
    assert log_in(client, "neighbour").status_code == 302
    assert log_in(client, "forgetful", REMOTE_ADDR="192.0.2.7").status_code == 302
    client.logout()
    age_attempts(16)
    assert log_in(client, "Forgetful").status_code == 302


def test_attempts_during_a_lock_do_not_prolong_it(client, make_user):
    make_user("forgetful")
    for _ in range(5):
        log_in(client, "forgetful", "wrong")
    age_attempts(14)
    assert [log_in(client, "forgetful", word).status_code for word in ("wrong", PASSWORD)] == [429, 429]
    age_attempts(2)
    assert log_in(client, "forgetful").status_code == 302


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("aydın", "aydin"),
        ("İpek", "ipek"),
        ("Émile", "e\u0301mile"),
        ("Ｔａｒｏ", "taro"),
        ("Straße", "STRASSE"),
    ],
)
def test_every_spelling_of_a_name_is_one_account(api, client, first, second):
    def post(address, username):
        return api().post(f"/api/v1/{address}/", {"username": username, "password": PASSWORD})

    assert post("accounts", first).status_code == 201
    assert post("accounts", second).json()["detail"] == "That name is taken."
    for spelling in (first, second):
        assert post("tokens", spelling).status_code == 201
        assert log_in(client, spelling).status_code == 302


def test_the_key_follows_the_name_however_the_row_is_written():
    (user,) = User.objects.bulk_create([User(username="Émile")])
    assert User.objects.named("ÉMILE").get() == user
    user.username = "Zoë"
    user.save()
    assert (User.objects.named("ZOË").get(), User.objects.named("Émile").first()) == (user, None)


def test_tokens_are_listed_and_revoked_through_the_api(api, make_user):
    owner = make_user("owner")
    old, new, stranger = api(owner), api(owner), api(make_user("stranger"))
    listed = new.get("/api/v1/tokens/").json()
    assert [(token["name"], token["current"]) for token in listed] == [("test", False), ("test", True)]
    assert api().get("/api/v1/tokens/").status_code == 401
    address = f"/api/v1/tokens/{listed[0]['id']}/"
    assert [caller.delete(address).status_code for caller in (stranger, new, new)] == [404, 204, 404]
    assert old.get("/api/v1/tokens/").status_code == 401
    assert old.post("/api/v1/tokens/", {"username": "owner", "password": PASSWORD}).status_code == 201


def test_the_api_login_is_locked_out_too(api, make_user):
    make_user("forgetful")

    def attempt(password):
        return api().post("/api/v1/tokens/", {"username": "forgetful", "password": password}).status_code

    assert attempt(PASSWORD) == 201
    assert [attempt("wrong") for _ in range(5)] + [attempt(PASSWORD)] == [403] * 4 + [429] * 2


def test_changing_a_password(client, make_user):
    client.force_login(make_user("careful"))
    new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert "incorrectly" in client.post("/account/password/", {"old_password": "wrong", **new}).text
    client.post("/account/password/", {"old_password": PASSWORD, **new})
    assert User.objects.get().check_password(NEW_PASSWORD) and is_logged_in(client)


def follow_reset_link(client, text):
    link = re.search(r"/reset/[\w-]+/[\w-]+/", text)[0]
    form = client.get(link).url
    client.post(form, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert User.objects.get(username="forgetful").check_password(NEW_PASSWORD)
    assert "new_password1" not in client.get(link, follow=True).text


def test_a_reset_by_mail_works_once(client, make_user, settings, mailoutbox):
    settings.MAIL_SERVER = MailServer("127.0.0.1", 25)
    make_user("forgetful", email="forgetful@example.org")
    client.post("/reset/", {"email": "forgetful@example.org"})
    follow_reset_link(client, mailoutbox[0].body)


def act_as_admin(client, action, *users):
    chosen = {"action": action, "_selected_action": [user.pk for user in users]}
    return client.post("/admin/core/user/", chosen, follow=True)


def test_without_mail_the_admin_makes_the_reset_link(client, admin_client, make_user, mailoutbox):
    user = make_user("forgetful", email="forgetful@example.org")
    assert "Ask its admin" in client.post("/reset/", {"email": user.email}).text
    follow_reset_link(client, act_as_admin(admin_client, "make_reset_link", user).text)
    assert mailoutbox == []


def test_a_suspended_account_can_do_nothing_until_it_is_reinstated(
    client, admin_client, admin_user, api, make_user
):
    user = make_user("unruly")
    script = api(user)
    client.force_login(user)
    act_as_admin(admin_client, "suspend", user, admin_user)
    assert script.get("/api/v1/accounts/me/").json()["detail"] == "This account is suspended."
    assert not is_logged_in(client)
    act_as_admin(admin_client, "reinstate", user)
    act_as_admin(admin_client, "approve", user)
    assert script.get("/api/v1/accounts/me/").json()["is_approved_director"]


def test_an_account_cannot_approve_itself(api, make_user):
    changes = {"is_approved_director": True, "auto_forced_plays": True}
    account = api(make_user("keen")).patch("/api/v1/accounts/me/", changes).json()
    assert (account["is_approved_director"], account["auto_forced_plays"]) == (False, True)


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(client, make_user):
    client.force_login(owner := make_user("owner"))
    token = client.post("/account/", {"make_token": "", "name": "script"}).context["new_token"]
    stored = ApiToken.objects.get()
    assert token not in client.get("/account/").text and token != stored.digest
    for user, status in ((make_user("stranger"), 200), (owner, 401)):
        client.force_login(user)
        client.post(f"/account/tokens/{stored.pk}/revoke/")
        answer = client.get("/api/v1/accounts/me/", headers={"Authorization": f"Token {token}"})
        assert answer.status_code == status


def test_the_first_admin_link_works_once(client):
    link = services.admin_claim_path()
    assert client.get("/first-admin/guess/").status_code == 403
    client.post(link, {"username": "founder", "password": PASSWORD})
    assert client.get("/admin/").status_code == 200
    client.logout()
    assert client.post(link, {"username": "latecomer", "password": PASSWORD}).status_code == 403
    assert services.admin_claim_path() is None and User.objects.count() == 1
