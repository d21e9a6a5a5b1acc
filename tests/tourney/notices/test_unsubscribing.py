from tourney.notices import subscriptions


def test_a_link_that_stops_nothing_does_not_say_that_it_has(club, client, visit, mail_server):
    def subscribe():
        made = subscriptions.subscribe_address(person=club.user("A"), visit=visit, address="a@example.org")
        subscriptions.confirm(subscription=made)
        return f"/notices/unsubscribe/{made.token}/"

    old = subscribe()
    assert "You are unsubscribed" in client.post(old).text
    subscribe()
    for page in (client.get(old), client.post(old)):
        assert "This link is out of date" in page.text and "You are unsubscribed" not in page.text
