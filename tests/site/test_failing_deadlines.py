import pytest

from barpoint.runtime import deadlines
from barpoint.runtime.deadlines import LEASE
from barpoint.site import failing_deadlines
from barpoint.site.models import FailingDeadline
from games.services import tables

ADMIN_PAGE = "/admin/site/failingdeadline/"


@pytest.fixture
def failures(make_user, clock, monkeypatch):
    """Seconds from a table's deadline to each time that its handler has raised. `mend` stops the raising."""
    match = tables.open_table(host=make_user("host"))
    clock.now, entry = match.due_at, deadlines._registry["games.match"]

    class Failures(list):
        def mend(self):
            deadlines._registry["games.match"] = entry

    def handler(pk, version):
        found.append((clock.now - match.due_at).total_seconds())
        raise ValueError("<b>bad\0row</b>")

    found = Failures()
    monkeypatch.setitem(deadlines._registry, "games.match", entry._replace(handler=handler))
    monkeypatch.setattr(deadlines, "_dispatcher", lambda job, queue: deadlines.run_deadline(*job[:3]))
    return found


def test_a_deadline_that_always_raises_is_tried_less_and_less_often(failures, clock):
    for _ in range(250):
        deadlines.sweep()
        clock.now += LEASE
    assert failures == [0, 5, 15, 35, 75, 155, 315, 635, 1235]


def test_the_admin_is_told_and_can_try_it_again(failures, client, make_user, clock):
    deadlines.sweep()
    assert client.get("/healthz").json()["failing_deadlines"] == 1
    client.force_login(make_user("player"))
    assert ADMIN_PAGE not in client.get("/").text and client.get(ADMIN_PAGE).status_code == 302
    client.force_login(make_user("admin", is_superuser=True, is_staff=True))
    assert ADMIN_PAGE in client.get("/").text
    assert "ValueError: &lt;b&gt;bad?row" in client.get(ADMIN_PAGE).text
    failing_deadlines.forget_resolved()
    failure = FailingDeadline.objects.get()
    assert "Traceback" in client.get(f"{ADMIN_PAGE}{failure.pk}/change/").text

    failures.mend()
    clock.now += LEASE / 2
    client.post(ADMIN_PAGE, {"action": "try_again", "_selected_action": failure.pk})
    deadlines.sweep()
    failing_deadlines.forget_resolved()
    assert ADMIN_PAGE not in client.get("/").text
