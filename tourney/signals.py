"""How events tell the packages above them what has happened."""

from django.dispatch import Signal

event_edited = Signal()
"""Sent with `event` and `before`, its attributes as they were, in the transaction of every change."""

event_changed = Signal()
"""Sent with `event` and `status_before` under the event's lock, once all that follows a change is stored.

Where it was only results, `entrants` has the ids of those whose pairings they reached.
"""

invited = Signal()
"""Sent with `event`, `by` and `invitations`, the new ones, under the event's lock."""

entry_claimed = Signal()
"""Sent with `entrant` once an account has claimed it by its private link, and the event's lock is free."""

fixtures_dated = Signal()
"""Sent with `event`, `pairings` and `moved`, under a league's lock: they opened, or their dates moved."""

tables_called = Signal()
"""Sent with `event` and `pairings`, a batch at a time under its lock: they have been given their `table`."""

result_reported = Signal()
"""Sent with `pairing` and `by` under the event's lock, when a report awaits the opponent's word."""

result_changed = Signal()
"""Sent with `pairing` and `is_correction` under the event's lock: it is decided, or its result is undone."""

director_called = Signal()
"""Sent with `call` under the event's lock, when it joins the desk's queue or becomes a dispute."""

entry_replaced = Signal()
"""Sent with `entrant` under the event's lock, when somebody else takes the entry over."""

entering = Signal()
"""Sent with `event` and `entrants` under its lock, before they enter or come back. A receiver may refuse."""

settling_new_results = Signal()
"""Sent with `stage` and `results`, pairings that were in play until now, before they are marked `settled`."""

settling_pairings = Signal()
"""Sent with `event` and `ids`, a batch at a time, before pairings that have changed are marked `settled`."""

stages_followed = Signal()
"""Sent with `batches` and `stages`, as reconciled, once every pairing is settled. Write through `batches`."""

previewing = Signal()
"""Sent with `event` before a change is rehearsed. A receiver returns a `previews.Reversals`."""

auditing = Signal()
"""Sent with `event` and `stages`, which is None before the start. A receiver returns the faults it finds."""
