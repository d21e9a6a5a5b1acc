"""Whose certificates the site believes, when it connects to somebody else."""

import ssl

import certifi


def client_context() -> ssl.SSLContext:
    """The system's authorities and certifi's, since Python for the Mac comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
