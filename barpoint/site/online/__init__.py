"""Putting a site on the internet: Caddy in front of it, and a service that starts it."""
