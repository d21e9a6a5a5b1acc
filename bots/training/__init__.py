"""Self-play training. It runs on numba, which the players that the site serves never import."""
