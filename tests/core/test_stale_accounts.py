"""An account's own forms write only what they change."""

import pytest
from django.contrib.auth.base_user import AbstractBaseUser

from barpoint.core.models import User
from tests.support import PASSWORD
from tests.support.html_forms import Page


@pytest.fixture
def account(client, white):
    client.force_login(white)
    return Page(client.get("/account/").text, "/account/")


def test_preferences_keep_an_address_that_was_changed_elsewhere(client, white, account):
    User.objects.update(email="new@example.org")
    wanted = not white.auto_forced_plays
    client.post("/account/", account.form("Save").typing(auto_forced_plays=wanted).data)
    white.refresh_from_db()
    assert (white.email, white.auto_forced_plays) == ("new@example.org", wanted)


def test_a_new_password_does_not_undo_a_suspension(client, white, account, monkeypatch):
    def hash_while_suspended(user, password):
        User.objects.update(is_active=False)
        AbstractBaseUser.set_password(user, password)

    monkeypatch.setattr(User, "set_password", hash_while_suspended)
    new = "another long phrase"
    address = next(link for link in account.links if "password" in link)
    client.post(address, {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    white.refresh_from_db()
    assert (white.check_password(new), white.is_active) == (True, False)


def test_reloading_the_page_of_a_new_token_makes_no_second_one(client, white, account):
    form = account.form("Make a token").typing(name="My script")
    answers = [client.post("/account/", form.data).text for _ in range(2)]
    assert white.tokens.count() == 1
    assert "You already have a token for that." in answers[1]


def test_an_old_page_of_the_admin_does_not_undo_a_suspension(client, white, make_user):
    client.force_login(make_user("admin", is_staff=True, is_superuser=True))
    address = f"/admin/core/user/{white.pk}/change/"
    form = next(f for f in Page(client.get(address).text, address).forms if "_save" in f.data)
    User.objects.filter(pk=white.pk).update(is_active=False)
    client.post(address, form.typing(is_approved_director=True).data)
    white.refresh_from_db()
    assert (white.is_approved_director, white.is_active) == (True, False)
