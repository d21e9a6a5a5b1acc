import pytest
from django.db import transaction
from django.test import Client
from django.urls import resolve

from tests.tourney.notices.receivers import Phone
from tourney.clubs.models import Club, Staff
from tourney.events import running, setup
from tourney.events.entries import services as entries
from tourney.notices import urls
from tourney.notices.models import Subscription, Webhook
from tourney.notices.people import choices_of, notices_of
from tourney.notices.webhooks import services


@pytest.fixture
def night(club):
    night = club.open("single-elimination", "A")
    night.do(entries.add_entrant, name="<i>Bare</i>")
    night.do(running.start)
    club.clock.advance()
    return night


def browser_of(user=None, **options):
    client = Client(**options)
    if user:
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def test_the_list_shows_text_as_text_and_counts_as_seeing(night):
    user = night["A"].user
    client = browser_of(user)
    assert f'data-notice="{notices_of(user).get().pk}"' in client.get("/").text
    page = client.get("/notices/").text
    assert "You play &lt;i&gt;Bare&lt;/i&gt; at table 1" in page and ">New<" in page
    assert "data-notice=" not in client.get("/").text


def test_the_api_lists_and_marks_only_ones_own(night, api, clock):
    night.do(setup.announce, text="Hello")
    clock.advance()
    own, bare = api(night["A"].user), f"/api/v1/passes/{night['<i>Bare</i>'].key}/notices/"
    newest, older = own.get("/api/v1/notices/").json()
    assert (newest["text"], older["kind"], older["parameters"]["table"]) == ("Hello", "table.board", 1)
    theirs = [notice["id"] for notice in api().get(bare).json()]
    assert own.post("/api/v1/notices/seen/", {"ids": [newest["id"], *theirs]}).status_code == 204
    assert own.get("/api/v1/notices/?unseen=1").json() == [older]
    assert len(api().get(f"{bare}?unseen=1").json()) == 2


def test_on_plain_http_with_no_mail_the_site_says_why(night, api, receiver):
    user = night["A"].user
    page = browser_of(user).get("/notices/settings/").text
    assert "on plain HTTP" in page and "has not set up a mail server" in page
    for route, body, cause in [
        ("browsers", Phone(receiver).subscription, "plain HTTP"),
        ("addresses", {"address": "a@example.org"}, "mail server"),
    ]:
        refused = api(user).post(f"/api/v1/notices/{route}/", body)
        assert (refused.status_code, cause in refused.json()["detail"]) == (409, True)
    for secure in ({"secure": True}, {"HTTP_HOST": "localhost"}):
        assert list(api(user).get("/api/v1/notices/settings/", **secure).json()["unavailable"]) == ["email"]


def test_saving_choices_leaves_those_of_an_unavailable_way(night, api):
    user = night["A"].user
    browser_of(user).post("/notices/settings/", {"do": "choose", "wanted": ["results:push"]}, secure=True)
    api(user).patch("/api/v1/notices/settings/", {"choices": {"tables": {"email": True}}})
    choices = choices_of(user)
    assert (choices["results"], choices["tables"]) == (
        {"push": True, "email": True},
        {"push": False, "email": True},
    )
    refused = api(user).patch("/api/v1/notices/settings/", {"choices": {"weather": {"push": True}}})
    assert "no topic 'weather'" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"endpoint": "https://10.0.0.1/push"}, "public internet"),
        ({"keys": {"p256dh": "B" * 87, "auth": "A" * 22}}, "not a browser's keys"),
        ({"time_zone": "../etc"}, "no time zone"),
    ],
)
def test_a_bad_subscription_is_refused_with_its_cause(night, api, receiver, change, cause):
    body = Phone(receiver).subscription | change
    refused = api(night["A"].user).post("/api/v1/notices/browsers/", body, secure=True)
    assert (refused.status_code, cause in refused.json()["detail"]) == (400, True)


def test_a_browser_is_subscribed_once_and_the_oldest_gives_way(night, phone_of, api):
    user = night["A"].user
    phones = [phone_of(user) for _ in range(11)]
    assert (
        api(user).post("/api/v1/notices/browsers/", phones[-1].subscription, secure=True).status_code == 201
    )
    kept = Subscription.objects.order_by("pk").values_list("address", flat=True)
    assert list(kept) == [phone.subscription["endpoint"] for phone in phones[1:]]


def test_staff_add_a_webhook_in_a_page_and_see_how_it_went(club, receiver, clock):
    home = Club.objects.create(name="The Anchor", slug="anchor")
    Staff.objects.create(club=home, user=club.director, role="director")
    client, form = browser_of(club.director), {"style": "standard", "types": ["result.entered"]}
    assert (
        "public internet" in client.post("/clubs/anchor/webhooks/", form | {"url": "https://10.0.0.1/"}).text
    )
    page = client.post("/clubs/anchor/webhooks/", form | {"url": receiver.url}).url
    receiver.answers = [503]
    client.post(page, {"do": "test"})
    clock.advance()
    assert "The receiver answered 503." in client.get(page).text
    client.post(f"{page}deliveries/{Webhook.objects.get().deliveries.get().pk}/")
    clock.advance()
    assert "The receiver answered 201." in client.get(page).text


ACCOUNTS = {"player", "stranger", "director", "owner", "other club", "admin"}
STAFF, EVERYBODY = {"director", "owner", "admin"}, ACCOUNTS | {"visitor"}
PERSONAL = ["GET ", "POST seen/", "GET settings/", "PATCH settings/", "POST browsers/", "POST addresses/"]
#: Who may use each route. A key or a token in a path is a credential by itself.
PERMISSIONS = {
    **{f"{m} /notices/{page}": ACCOUNTS for m in ("GET", "POST") for page in ("", "settings/")},
    **{f"{m} /pass/{{key}}/notices/{page}": EVERYBODY for m in ("GET", "POST") for page in ("", "settings/")},
    "GET /pass/{accounts_key}/notices/": set(),
    "GET /pass/{accounts_key}/notices/settings/": set(),
    "GET /manifest.json": EVERYBODY,
    "GET /pass/{key}/manifest.json": EVERYBODY,
    "GET /pass/{accounts_key}/manifest.json": set(),
    "POST /notices/confirm/{token}/": EVERYBODY,
    "POST /notices/confirm/{key}/": set(),
    "POST /notices/unsubscribe/{token}/": EVERYBODY,
    **{route.replace(" ", " /api/v1/notices/"): ACCOUNTS for route in PERSONAL},
    **{route.replace(" ", " /api/v1/passes/{key}/notices/"): EVERYBODY for route in PERSONAL},
    **{route.replace(" ", " /api/v1/passes/{accounts_key}/notices/"): set() for route in PERSONAL},
    "DELETE /api/v1/notices/subscriptions/{players}/": {"player"},
    "DELETE /api/v1/passes/{key}/notices/subscriptions/{players}/": set(),
    "DELETE /api/v1/passes/{key}/notices/subscriptions/{bares}/": EVERYBODY,
    **{f"{m} /clubs/anchor/webhooks/": STAFF for m in ("GET", "POST")},
    **{f"{m} /webhooks/{{webhook}}/": STAFF for m in ("GET", "POST")},
    "POST /webhooks/{webhook}/deliveries/{delivery}/": STAFF,
    **{f"{m} /api/v1/clubs/{{club}}/webhooks/": STAFF for m in ("GET", "POST")},
    **{f"{m} /api/v1/webhooks/{{webhook}}/": STAFF for m in ("GET", "PATCH", "DELETE")},
    "POST /api/v1/webhooks/{webhook}/secret/": STAFF,
    **{f"{m} /api/v1/webhooks/{{webhook}}/deliveries/": STAFF for m in ("GET", "POST")},
    "POST /api/v1/webhooks/{webhook}/deliveries/{delivery}/resend/": STAFF,
}


def test_who_may_use_each_route(club, night, make_user, phone_of, receiver):
    home, other = (Club.objects.create(name=slug, slug=slug) for slug in ("anchor", "other"))
    users = {name: club.user(name) for name in ("stranger", "director", "owner", "other club")}
    users |= {"visitor": None, "player": night["A"].user, "admin": make_user("admin", is_superuser=True)}
    for name, where, role in [
        ("director", home, "director"),
        ("owner", home, "owner"),
        ("other club", other, "owner"),
    ]:
        Staff.objects.create(club=where, user=users[name], role=role)
    webhook = services.add(
        club=home, by=club.director, site="", url=receiver.url, style="standard", types=["round.called"]
    )
    bare = night["<i>Bare</i>"]
    phone_of(users["player"]), phone_of(bare)
    players, bares = Subscription.objects.order_by("pk").values_list("pk", flat=True)
    ids = {
        "key": bare.key,
        "accounts_key": night["A"].key,
        "players": players,
        "bares": bares,
        "token": Subscription.objects.create(
            user=users["player"], way="email", address="a@example.org"
        ).token,
        "club": home.pk,
        "webhook": webhook.pk,
        "delivery": services.send_test(webhook=webhook, by=club.director).pk,
    }
    clients = {name: browser_of(user) for name, user in users.items()}

    def may(client, method, path):
        with transaction.atomic():
            answer = client.generic(method, path, "{}", "application/json")
            transaction.set_rollback(True)
        assert answer.status_code < 500
        return answer.status_code not in (401, 403, 404, 405) and "/login/" not in answer.get("Location", "")

    found = {
        route: {name for name, client in clients.items() if may(client, *route.format(**ids).split())}
        for route in PERMISSIONS
    }
    assert found == PERMISSIONS
    covered = {resolve(route.format(**ids).split()[1]).route for route in PERMISSIONS}
    assert covered == {str(pattern.pattern) for pattern in urls.urlpatterns}
