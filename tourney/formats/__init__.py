"""Event formats as pure functions: entrants and results in, pairings and standings out."""

from .base import Format, FormatError
from .double_elimination import DoubleElimination
from .knockout import Knockout
from .single_elimination import SingleElimination
from .swiss import Swiss
from .true_swiss import TrueSwiss
from .twisted_sister import TwistedSister

__all__ = ["FORMATS", "Format", "FormatError", "Knockout", "Swiss", "get_format"]

FORMATS: dict[str, Format] = {
    kind.key: kind() for kind in (SingleElimination, DoubleElimination, Swiss, TrueSwiss, TwistedSister)
}


def get_format(key: str) -> Format:
    if key not in FORMATS:
        raise FormatError(f"Unknown format. The choices are {', '.join(FORMATS)}.")
    return FORMATS[key]
