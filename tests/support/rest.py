"""Playing on a real server with no socket, so that nobody is ever counted as gone."""

import time

from tools.sites.clients import decide


def play_over_rest(match, accounts, rng, actions=10_000):
    """Act for whichever of `accounts` are seated, to the end or for so many actions. Returns the state."""
    seated = {seat: api for api in accounts if (seat := api.get(match)["seat"]) is not None}
    give_up_at, state = time.monotonic() + 120, accounts[0].get(match)
    while actions and state["status"] != "finished":
        assert time.monotonic() < give_up_at, f"{match} is stuck"
        for seat, api in seated.items():
            if command := decide(state, seat, rng):
                state, actions = api.post(f"{match}actions/", **command)["state"], actions - 1
                break
        else:
            state = accounts[0].get(match)
    return state
