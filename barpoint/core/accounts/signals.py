"""How an account reaches what the packages above it have stored about its owner."""

from django.dispatch import Signal

deleting = Signal()
"""Sent with `user` and `label`, the name that is to stand for them. A `Refusal` keeps the account."""

exporting = Signal()
"""Sent with `user`. Each receiver returns lists of plain values, by name."""
