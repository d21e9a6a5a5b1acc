"""A socket outlives the request that opened it, so what let it in is checked again while it is open."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import connection

from barpoint.core.timekeeping import now

from .rows import prepared_cursor

BATCH = 500
# In SQL because it runs before every move, where the ORM would take several times as long as the query.
STILL_STORED = """
    SELECT id, password FROM core_user WHERE is_active AND id IN ({each})
    UNION ALL SELECT 0, digest FROM core_apitoken WHERE digest IN ({each})
    UNION ALL SELECT 0, session_key FROM django_session WHERE session_key IN ({each}) AND expire_date > %s
"""


class Login(NamedTuple):
    user_id: int
    password_hash: str
    key: str
    """A session's key, or a token's digest."""


def ended(logins: Collection[Login]) -> set[Login]:
    """Those that logging out, a new password, a revoked token or a suspension has ended, in any process."""
    stored, waiting = set(), list(logins)
    moment = connection.ops.adapt_datetimefield_value(now())
    with prepared_cursor() as cursor:
        for start in range(0, len(waiting), BATCH):
            user_ids, _, keys = zip(*waiting[start : start + BATCH], strict=True)
            query = STILL_STORED.format(each=", ".join(["%s"] * len(keys)))
            cursor.execute(query, [*user_ids, *keys, *keys, moment])
            stored.update(cursor.fetchall())
    return {login for login in logins if not {login[:2], (0, login.key)} <= stored}
