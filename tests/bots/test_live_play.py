"""Computer players at a real server's tables."""

import asyncio

import pytest

from tests.support.sockets import newcomer
from tools.sites.clients import ScriptedPlayer
from tools.sites.processes import wait_until

pytestmark = pytest.mark.server


@pytest.mark.parametrize(
    ("level", "variant", "stage"),
    [("expert", "hypergammon", "result"), ("normal", "flatline", "quick_result")],
)
def test_a_match_against_the_computer_and_its_review(server, level, variant, stage):
    account = newcomer(server.url)
    match = f"matches/{account.post('matches/', opponent='computer', level=level, variant=variant)['id']}/"
    player = ScriptedPlayer([server.url], account.get(match)["id"], account.token)
    asyncio.run(asyncio.wait_for(player.play(), 120))
    assert (player.state["outcome"], player.errors) == ("played", [])
    account.post(f"{match}review/")
    review = wait_until(lambda: account.get(f"{match}review/")[stage], "the review")
    assert {decision["seat"] for decision in review["decisions"]} == {0, 1}
