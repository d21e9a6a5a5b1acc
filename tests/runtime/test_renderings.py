import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from barpoint.runtime import live
from barpoint.runtime.renderings import SharedRenderings
from tools.sites.processes import wait_until

VISITORS = 20


class Page:
    """A fragment on a clock that moves by one at each reading."""

    def __init__(self, kept_for):
        self.ticks, self.numbers = count(), count(1)
        self.shared = SharedRenderings(lambda cost: kept_for, lambda: next(self.ticks))
        self.begun, self.may_finish = threading.Event(), threading.Event()

    def render(self):
        self.begun.set()
        assert self.may_finish.wait(60)
        return str(next(self.numbers))

    def get(self, fresh=False):
        return self.shared.get("page", self.render, fresh=fresh).html

    def crowd(self, fresh):
        """What one visitor gets, and then those who arrive while that is being rendered."""
        with ThreadPoolExecutor(VISITORS + 1) as pool:
            first = pool.submit(self.get)
            assert self.begun.wait(60)
            later = [pool.submit(self.get, fresh) for _ in range(VISITORS)]
            wait_until(lambda: self.shared._slots["page"].askers > VISITORS, "the crowd", 60)
            self.may_finish.set()
            return first.result(), {visit.result() for visit in later}


def test_visitors_who_arrive_during_a_rendering_share_it():
    assert Page(kept_for=0).crowd(fresh=False) == ("1", {"1"})


def test_those_who_must_see_their_own_change_share_the_next_one():
    assert Page(kept_for=1000).crowd(fresh=True) == ("1", {"2"})


def test_a_rendering_is_kept_until_it_changes_or_grows_old():
    page = Page(kept_for=1000)
    page.may_finish.set()
    assert [page.get(), page.get()] == ["1", "1"]
    page.shared.outdate("page")
    assert [page.get(), page.get()] == ["2", "2"]
    page.ticks = count(2000)
    assert page.get() == "3"


def test_a_failed_rendering_is_tried_again():
    page = Page(kept_for=1000)
    page.may_finish.set()
    with pytest.raises(ZeroDivisionError):
        page.shared.get("page", lambda: 1 / 0, fresh=False)
    assert page.get() == "1"


def test_a_live_fragment_is_shared_until_it_is_said_to_have_changed(transactional_db, monkeypatch):
    numbers = count(1)
    monkeypatch.setattr(live, "_renderings", SharedRenderings(lambda cost: 3600))
    monkeypatch.setitem(live._fragments, "counter", live.Fragment(lambda key: str(next(numbers)), None, 1))
    assert [live.rendering("counter", 0), live.rendering("counter", 0)] == ["1", "1"]
    live.changed("counter")
    assert live.rendering("counter", 0) == "2"
