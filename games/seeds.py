"""Dice seeds are stored encrypted, with a key that is in neither the database nor any backup."""

import base64
import hashlib
import os
from functools import cache

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

from barpoint import datadir

KEY_FILE = "dice-key"


def cipher_for(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode()).digest()))


@cache
def _cipher() -> Fernet:
    return cipher_for(os.environ.get("BARPOINT_DICE_KEY") or datadir.secret_key(settings.DATA_DIR, KEY_FILE))


def seal(seed: str) -> str:
    return _cipher().encrypt(seed.encode()).decode()


def unseal(sealed: str) -> str | None:
    """None if it was sealed with another key."""
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return None
