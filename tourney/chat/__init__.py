"""An event's lobby: the chat of its entrants and staff. See docs/leagues.md."""
