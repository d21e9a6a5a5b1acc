"""After any action, whoever's situation changed has exactly one notice, and nobody else has any."""

from collections import Counter
from contextlib import contextmanager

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
                event.status if is_over or (event.pacing == "arranged" and event.status == "paused") else "",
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


def look():
    """Only that: other deadlines would play on."""
    while due := Look.objects.first():
        looking.run_deadline(due.pk, due.version)


@contextmanager
def only_those_affected_are_told(night, action):
    look()
    Notice.objects.all().delete()
    before = situations(night.event)
    yield
    look()
    after = situations(night.event)
    changed = [o for o in {*before, *after} if has_changed(o, before.get(o), after.get(o))]
    notices = list(Notice.objects.exclude(kind="event.invitation"))
    said = [(notice.owner_ids, *kinds.as_text(notice)) for notice in notices]
    told = Counter(notice.owner_ids for notice in notices)
    wrong = {o: (before.get(o), after.get(o)) for o in set(told) ^ set(changed)}
    assert told == Counter(changed), str((action, wrong, said))
