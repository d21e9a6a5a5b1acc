from barpoint.core import banners
from barpoint.runtime import live
from games.services import tables
from tests.games.conftest import connect


def test_whoever_lost_while_away_is_told_why_on_any_page_until_they_dismiss_it(
    casual, clock, client, white, black
):
    table = casual(timer="relaxed")
    connect(table, 0)
    connect(table, 1)()
    clock.advance(60)
    client.force_login(black)
    page = client.get("/rules/").text
    assert "Your match against white ended while you were away." in page
    assert "black lost their connection." in page
    assert "while you were away" not in live.rendering(banners.FRAGMENT, white.pk)

    dismissed = client.post(f"/matches/{table.id}/dismiss/", headers={"Referer": "/rules/"}, follow=True)
    assert dismissed.request["PATH_INFO"] == "/rules/"
    assert "while you were away" not in dismissed.text


def test_a_table_that_is_kept_for_a_friend_is_listed_for_its_host(client, white):
    kept = tables.open_table(host=white, opponent="link", length=3)
    client.force_login(white)
    page = client.get("/").text
    assert "You are keeping a table for a friend: Backgammon, match to 3." in page
    assert f'href="{kept.get_absolute_url()}"' in page
