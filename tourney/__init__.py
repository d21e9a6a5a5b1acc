"""Events: formats, the director's desk, adjudication and the ladder."""
