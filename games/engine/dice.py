"""Dice that anyone can check once the seed is revealed."""

import hashlib
import hmac
from collections.abc import Sequence
from itertools import count

from .plays import Dice

UNBIASED_BELOW = 252  # The largest multiple of six that fits in a byte.


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def roll(seed: str, values: Sequence[str], number: int) -> Dice:
    """Roll `number`, counted from 0, given the server's seed and both players' values."""
    faces = (
        byte % 6 + 1
        for block in count()
        for byte in hmac.digest(seed.encode(), f"{values[0]}:{values[1]}:{number}:{block}".encode(), "sha256")
        if byte < UNBIASED_BELOW
    )
    return next(faces), next(faces)
