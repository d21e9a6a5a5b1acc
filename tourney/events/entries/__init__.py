"""Who is in an event."""
