"""Telling each entrant what has changed for them, whatever changed it."""
