"""Leagues: how each pair finds its own time. See docs/directing/leagues.md."""
