"""Boards and live tables."""
