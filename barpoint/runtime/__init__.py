"""How work is run: deadlines, sockets, live fragments, overload and SQLite."""
