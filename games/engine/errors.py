"""What the engine refuses, by kind. Every message is fit to show to a player."""


class EngineError(ValueError):
    pass


class Malformed(EngineError):
    """The input describes no position, roll or action at all."""


class Illegal(EngineError):
    """The action is well formed, but the rules forbid it now."""


class UnknownVariant(EngineError):
    """No such variant or house rule, or a match that the variant cannot have."""
