"""How a typed name is stored, and when two names are the same."""

import re
import unicodedata

MAX_NAME_LENGTH = 60
#: Normalising takes quadratic time in a run of accents. No script needs more than this many (UAX #15).
MAX_ACCENTS = 30

#: Letters, symbols and marks by category, but drawn as nothing.
BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159")
JOINERS = "\u200c\u200d"
#: Spells a region's flag, after a black flag.
TAG = re.compile("[\U000e0020-\U000e007f]")
#: Changes only how its neighbours are drawn.
SHAPING = re.compile(f"[{JOINERS}\u180b-\u180f\ufe00-\ufe0f\U000e0000-\U000e0fff]")
#: A phone types a curly apostrophe where a spreadsheet has a straight one.
APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc", "'"))
#: A terminal's colours, titles and links, as in a list that was copied from a program's output.
ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")


def tidy(text: str) -> str:
    """Single spaces, composed accents and nothing that hides or reorders text. Empty if nothing shows."""
    words = (unicodedata.normalize("NFC", _visible(word)) for word in ESCAPE_CODE.sub("", text).split())
    return " ".join(word for word in words if any(unicodedata.category(c)[0] in "LNPS" for c in word))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing, apostrophes or invisible characters."""
    plain = unicodedata.normalize("NFKC", SHAPING.sub("", tidy(name)))
    return unicodedata.normalize("NFKC", plain.casefold()).translate(APOSTROPHES)


def _visible(word: str) -> str:
    kept: list[str] = []
    accents = 0
    for character in word:
        category = unicodedata.category(character)
        if category in ("Cc", "Cs") or character in BLANKS:
            continue
        if category == "Cf" and not (kept and _shapes(kept[-1], character)):
            continue
        accents = accents + 1 if category[0] == "M" else 0
        if accents <= MAX_ACCENTS:
            kept.append(character)
    return "".join(kept)


def _shapes(previous: str, character: str) -> bool:
    """Persian, the Indic scripts and emoji are spelt with some invisible characters."""
    if character in JOINERS:
        return not previous.isascii() and previous not in JOINERS
    return bool(TAG.match(character) and (previous == "🏴" or TAG.match(previous)))
