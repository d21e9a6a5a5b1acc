"""What `games` tells other apps about a match."""

from django.dispatch import Signal

match_ended = Signal()
"""Sent with `match_id` and `ranked` after the commit that ended a match, outside any transaction.

It is sent again until every receiver has returned without raising, so receivers must be idempotent.
A receiver reads the row afresh: a ruling may have reopened it since.
"""

match_changed = Signal()
"""Sent with `match` after a commit that changed its status, score, readiness or presence. Only a hint."""
