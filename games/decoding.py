"""Turns a text file's bytes into text, for transcripts and lists of names."""

import codecs
import re

import chardet

#: What Excel and Notepad save around the world, by the names that the API takes and gives.
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic and Persian",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
_BY_CODEC = {codecs.lookup(name).name: name for name in ENCODINGS} | {"utf-8-sig": "utf-8"}
#: Python also has codecs that are no character sets, such as punycode, which takes quadratic time.
_CHARACTER_SET = re.compile(r"ascii|utf-(8|16|32)|cp\d|iso8859|mac-|koi8|tis|gb|big5|euc|shift_jis")


def guess_encoding(data: bytes) -> str:
    """One of `ENCODINGS`. chardet sees only the words beyond ASCII, which moves and figures would drown."""
    telling = b" ".join(word for word in data.split() if not word.isascii())
    guess = chardet.detect(telling, include_encodings=_BY_CODEC, compat_names=False, prefer_superset=False)
    return _BY_CODEC[guess["encoding"] or "utf-8"]


def decode(data: bytes, encoding: str, errors: str = "strict") -> str:
    """Raises LookupError for an unknown encoding, and UnicodeError where the bytes do not fit it."""
    if not _CHARACTER_SET.match(codecs.lookup(encoding).name):
        raise LookupError(encoding)
    return data.decode(encoding, errors).removeprefix("\ufeff")
