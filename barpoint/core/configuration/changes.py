"""Changing the site's settings."""

import secrets
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.http.request import split_domain_port

from .current import refresh
from .models import Configuration, SignUp


def change(**values: Any) -> None:
    """Only the named fields change: at once in this process, and within a second in the others."""
    with transaction.atomic():
        stored, _ = Configuration.objects.select_for_update().get_or_create(pk=1)
        for name, value in values.items():
            setattr(stored, name, value)
        # Old addresses stay open, so that printed links work and a mistyped address locks nobody out.
        host, _port = split_domain_port(urlsplit(stored.address).netloc)
        if host and host not in stored.hosts:
            stored.hosts.append(host)
        if stored.sign_up != SignUp.LINK:
            stored.sign_up_code = ""
        elif not stored.sign_up_code:
            stored.sign_up_code = secrets.token_urlsafe(16)
        stored.save()
    refresh()
