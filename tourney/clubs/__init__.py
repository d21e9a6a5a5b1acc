"""Clubs, their staff and their members."""
