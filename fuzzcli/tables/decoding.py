"""Bytes to text, for tables and rule files alike."""

import codecs
from collections.abc import Iterator
from io import BytesIO
from typing import IO

from fuzzcli.model.diagnostics import FuzzError, error

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BOM = "\ufeff"


class Decoder:
    """Reads a stream as text. The first piece that is not plain ASCII decides the encoding."""

    def __init__(self, stream: IO[bytes], path: str, encoding: str | None = None) -> None:
        self._stream = stream
        self._path = path
        self.encoding = encoding
        """None while everything has been ASCII."""
        self.has_bom = False

    def pieces(self, size: int) -> Iterator[str]:
        """The text without its byte-order mark, about `size` bytes at a time."""
        decoder, first = None, True
        while data := self._read(size):
            if self.encoding is None and not data.isascii():
                self.encoding = self._detect(data)
            if decoder is None and self.encoding:
                decoder = codecs.getincrementaldecoder(self.encoding)()
            text = self._decode(decoder, data) if decoder else data.decode("ascii")
            if first and text.startswith(_BOM):
                self.has_bom, text = True, text[1:]
            first = False
            yield text
        if decoder:
            self._decode(decoder, b"")

    def _read(self, size: int) -> bytes:
        """About `size` bytes that do not end inside a character, which would mislead the detection."""
        data, rest = self._stream.read(size), b""
        while len(rest) < size and not (rest or data)[-2:].isascii() and (more := self._stream.read(2)):
            rest += more
        return data + rest

    def _detect(self, data: bytes) -> str:
        from charset_normalizer import from_bytes

        # A table is not prose, so no amount of "mess" rules an encoding out.
        matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        possible = [
            name for name in _ENCODINGS if any(name in each.could_be_from_charset for each in matches)
        ]
        if not possible:
            raise self._refusal("the file is not text in UTF-8, UTF-16 or Windows-1252")
        if possible[0] == "utf_16":
            return "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        return possible[0]

    def _decode(self, decoder: codecs.IncrementalDecoder, data: bytes) -> str:
        try:
            return decoder.decode(data, final=not data)
        except UnicodeError:
            raise self._refusal(f"part of the file is not valid {self.encoding}".replace("_", "-")) from None

    def _refusal(self, message: str) -> FuzzError:
        return error(
            "bad-encoding", message, "save it as UTF-8; a table also takes --encoding", path=self._path
        )


def decode(data: bytes, path: str = "") -> str:
    """A whole file's text."""
    return "".join(Decoder(BytesIO(data), path).pieces(len(data)))
