"""One event: its lock, its log, and all that changes it. Its tables are in `tourney.models`."""
