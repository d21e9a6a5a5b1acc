""".mat transcripts, the format that backgammon sites and programs exchange."""

from .cells import MAX_BYTES, MatError
from .reader import GameRecord, MatchRecord, read_mat
from .writer import StatedResult, can_write, name_as_written, write_mat

__all__ = [
    "MAX_BYTES",
    "GameRecord",
    "MatError",
    "MatchRecord",
    "StatedResult",
    "can_write",
    "name_as_written",
    "read_mat",
    "write_mat",
]
