"""After any action, whoever's situation changed has exactly one notice, and nobody else has any."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from tests.tourney.test_state_machine import EVERY_ACTION, SET_UPS, STEPS, Director
from tourney.notices import kinds
from tourney.notices.models import Look, Notice
from tourney.notices.news import looking


def situations(event):
    """By whose notices they are. It is read as a player would put it, and not as the notices do."""
    found, pairings = {}, list(event.pairings.select_related("first", "second"))
    for entrant in event.entrants.filter(bot=""):
        own = [p for p in pairings if entrant.pk in p.seats]
        is_over = event.status in ("finished", "cancelled")
        status = entrant.status, entrant.status == "waiting" and bool(event.started_at)
        is_expected = entrant.status == "active" or status == ("waiting", False)
        found[entrant.user_id, None if entrant.user_id else entrant.pk] = {
            "link": entrant.key,
            "status": status,
            "event": is_expected
            and (
                event.status if is_over or (event.is_arranged and event.status == "paused") else "",
                event.starts_at,
                entrant.final_place,
            ),
            "next": {
                (p.pk, p.opponent_of(entrant).key, p.table, p.play_by)
                for p in own
                if p.status == "ready" and (p.table or p.play_by)
            },
            "results": {(p.pk, p.winner_id, p.outcome) for p in own if p.status == "finished"},
            "byes": {p.pk for p in own if p.status == "bye" and p.winner_id == entrant.pk}
            if entrant.status == "active" and not is_over
            else set(),
        }
    return found


def has_changed(owner, before, after):
    is_account = owner[0] is not None
    if before is None or after is None or before["link"] != after["link"]:
        # Somebody with only a private link was there to be given it, and has nothing once it is dead.
        return is_account or bool(
            after and (after["next"] or (not before and (after["byes"] or after["results"])))
        )
    is_different = any(before[part] != after[part] for part in ("status", "event", "next", "results"))
    return is_different or bool(after["byes"] - before["byes"])


class Watched(Director):
    def look(self):
        """Only that: other deadlines would play on."""
        while look := Look.objects.first():
            looking.run_deadline(look.pk, look.version)

    def choose(self, kind, key):
        chosen = super().choose(kind, key)
        self.look()
        Notice.objects.all().delete()
        self.before, self.action = situations(self.night.event), (kind, key)
        return chosen

    def compare(self, *preview):
        self.look()
        after = situations(self.night.event)
        changed = [o for o in {*self.before, *after} if has_changed(o, self.before.get(o), after.get(o))]
        notices = list(Notice.objects.exclude(kind="event.invitation"))
        said = [(notice.owner_ids, *kinds.as_text(notice)) for notice in notices]
        told = Counter(notice.owner_ids for notice in notices)
        wrong = {o: (self.before.get(o), after.get(o)) for o in set(told) ^ set(changed)}
        assert told == Counter(changed), str((self.action, wrong, said))

    @invariant()
    def everything_tells_one_story(self):
        """The state machine's own test sees to that."""


@pytest.mark.slow
def test_whoever_an_action_affects_has_one_notice_and_nobody_else_has_any(club, api):
    done, client = Counter(), api(club.director)
    quick = settings(
        max_examples=1,
        stateful_step_count=STEPS,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for set_up in SET_UPS:
        run_state_machine_as_test(
            lambda set_up=set_up: Watched(club, client, set_up, 0, done), settings=quick, _min_steps=STEPS
        )
    assert not (never := [action for action in EVERY_ACTION if not done[action]]), str(never)
