"""What the roster page reads: typed names, a file, or both. The page posts it again with each new choice."""

import base64
from contextlib import suppress

from django.http import HttpRequest

from ..roster import MAX_FILE_BYTES, encoding_of, unpack
from ..roster.tables import Source


class PostedSource:
    def __init__(self, request: HttpRequest) -> None:
        posted = request.POST
        self._upload = request.FILES.get("file")
        #: What was typed or, where there is a text file, its text, which can be edited.
        self.text = posted.get("names", "")
        #: The names that were typed beside a file.
        self.also = posted.get("also", "")
        #: That of a text file.
        self.encoding = posted.get("encoding", "")[:40]
        self.file = b""
        with suppress(ValueError):
            self.file = base64.b64decode(posted.get("kept_file", ""))
        #: A file or an encoding has just been chosen, so earlier choices of columns no longer hold.
        self.is_new = bool(self._upload) or self.encoding != posted.get("read_as", "")

    @property
    def is_workbook(self) -> bool:
        return bool(self.file) and not self.encoding

    @property
    def kept_file(self) -> str:
        return base64.b64encode(self.file).decode()

    def read(self) -> Source:
        """If a new file is refused, what was there before stays."""
        if self._upload:
            data = self._upload.read(MAX_FILE_BYTES + 1)
            source = unpack(data)
            self.also = self.also if self.file else self.text
            self.file, self.encoding = data or b"\n", encoding_of(data) or ""
        elif self.is_workbook or (self.file and (self.is_new or not self.text)):
            self.text = ""
            source = unpack(self.file, self.encoding)
        else:
            return self.text
        self.text = source if isinstance(source, str) else ""
        return source
