"""Two people with the page of fees open."""

import pytest
from django.urls import reverse

from tests.support.html_forms import Page
from tourney.money.services import set_pots, terms_of

ENTRY = {"fee": "10", "split": "100"}


def pool(name, fee="5"):
    return {"name": name, "side": True, "fee": fee, "split": "100"}


@pytest.fixture
def night(cast):
    night = cast.open()
    night.do(set_pots, pots=[ENTRY, pool("Low"), pool("High", "20")])
    return night


@pytest.fixture
def form(cast, client, night):
    client.force_login(cast.director)
    address = reverse("money:pots", args=[night.id])
    return Page(client.get(address).text, address).form("Save the fees")


def fees(night):
    return {pot["name"]: pot["fee"] for pot in terms_of(night.event)}


def test_pools_that_came_or_went_meanwhile_stay_so(client, night, form):
    night.do(set_pots, pots=[ENTRY | {"fee": "12"}, pool("High", "20"), pool("Theirs")])
    client.post(form.action, form.typing(**{"pot2-fee": 25, "pot3-name": "Mine", "pot3-fee": 1}).data)
    assert fees(night) == {"Entry fee": "12.00", "High": "25.00", "Theirs": "5.00", "Mine": "1.00"}


def test_a_fee_that_both_changed_is_asked_about(client, night, form):
    night.do(set_pots, pots=[ENTRY | {"fee": "12"}, pool("High", "20"), pool("Theirs")])
    answer = client.post(form.action, form.typing(**{"pot0-fee": 15}).data).text
    assert "changed this to “12.00”" in answer
    assert fees(night)["Entry fee"] == "12.00"
    client.post(form.action, Page(answer, form.action).form("Save the fees").data)
    assert fees(night) == {"Entry fee": "15.00", "High": "20.00", "Theirs": "5.00"}
