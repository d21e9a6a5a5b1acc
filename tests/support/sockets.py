"""Real sockets, for tests that wait for one message at a time."""

import json
import random
import uuid

from websockets.sync.client import connect

from tests.support import PASSWORD
from tools.sites.api import Api
from tools.sites.clients import decide


def newcomer(url):
    return Api(url).sign_up(f"player-{uuid.uuid4().hex[:8]}", PASSWORD)


class Line:
    def __init__(self, url, path, headers=None):
        address = url.replace("http", "ws", 1) + path
        self.socket = connect(address, additional_headers=headers, proxy=None, max_queue=None, legacy=True)
        self.heard = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()

    def send(self, message):
        self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def hear(self, *kinds):
        """The next message of one of these types."""
        while True:
            self.heard.append(message := json.loads(self.socket.recv(timeout=60)))
            if message["type"] in kinds:
                return message

    def ask(self, message):
        self.send(message)
        return self.hear("ack", "error")


class Seat(Line):
    """A socket at a table, as whoever `api` has the token of."""

    def __init__(self, api, match_id):
        super().__init__(api.url, f"/ws/matches/{match_id}/", api.headers)
        self.match_id, self.greeting = match_id, self.hear("state")

    @property
    def state(self):
        states = [message["state"] for message in self.heard if "state" in message]
        return max(reversed(states), key=lambda state: state["version"])

    def until(self, holds):
        while not holds(self.state):
            self.hear("state", "update")
        return self.state

    def next_command(self):
        return decide(self.state, self.greeting["seat"], random.Random(0))


def seated_pair(host, guest, **options):
    """Two sockets at a new table: first the one whose turn it is."""
    match_id = host.post("matches/", **options)["id"]
    guest.post(f"matches/{match_id}/join/")
    seats = [Seat(api, match_id) for api in (host, guest)]
    for seat in seats:
        seat.ask({"type": "ready"})
    actors = [seat.until(lambda state: state["actor"] is not None)["actor"] for seat in seats]
    return seats[actors[0]], seats[1 - actors[0]]
