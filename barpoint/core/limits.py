"""Rate limits. Each web process counts for itself, so they hold with Redis down."""

from dataclasses import dataclass

from django.core.cache import cache

from .errors import TooMany
from .timekeeping import now

MAX_REQUEST_BYTES = 5 * 2**20
MAX_MESSAGE_BYTES = 4096


@dataclass(frozen=True)
class Rate:
    what: str
    count: int
    seconds: int

    def spend(self, who: object) -> None:
        key = f"rate:{self.what.replace(' ', '-')}:{who}:{int(now().timestamp() // self.seconds)}"
        cache.add(key, 0, 2 * self.seconds)
        if cache.incr(key) > self.count:
            raise TooMany(f"Too many {self.what}: the limit is {self.count:,} in {self.seconds} seconds.")


# Limits by address are sized for a whole club behind one router.
API_CALLS = Rate("API calls", 12_000, 60)
SIGN_UPS = Rate("sign-ups from this address", 600, 600)
RESET_MAILS = Rate("reset mails from this address", 60, 600)
