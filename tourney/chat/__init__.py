"""An event's lobby: the chat of its entrants and staff. See docs/directing/leagues.md."""
