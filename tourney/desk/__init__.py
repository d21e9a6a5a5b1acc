"""A director's pages."""
