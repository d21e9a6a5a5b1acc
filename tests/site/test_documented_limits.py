"""docs/keeping/operations.md gives each limit's status. These reach the limit, and compare."""

import re

import pytest

from tests.support import PASSWORD, ROOT

PAGE = (ROOT / "docs/keeping/operations.md").read_text(encoding="utf-8")
DOCUMENTED = {what: int(status) for what, status in re.findall(r"^\| (.+?) \| .+ \| (4\d\d) \|$", PAGE, re.M)}


@pytest.mark.parametrize(
    ("limit", "path", "body"),
    [
        ("An account's tokens", "tokens/", {"username": "white", "password": PASSWORD}),
        ("An account's own tables", "matches/", {"opponent": "link"}),
        ("A chat message", "matches/{}/chat/", {"text": "x" * 301}),
        ("Chat", "matches/{}/chat/", {"text": "Good luck."}),
    ],
)
def test_a_limit_answers_as_documented(casual, api, white, limit, path, body):
    client, address = api(white), f"/api/v1/{path.format(casual().id)}"
    statuses = (client.post(address, body).status_code for _ in range(25))
    assert next(status for status in statuses if status >= 400) == DOCUMENTED[limit]
