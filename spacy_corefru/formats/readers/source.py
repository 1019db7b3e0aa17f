"""An input file as bytes, text, lines or an archive, each within its limit."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any, TextIO

import chardet

from ... import limits
from .records import InputSettings

SAMPLE_BYTES = 1 << 20
MOST_GZIP_RATIO = 200
"""A gzipped feed may be of any size, but past `MOST_BYTES` it must not swell more than real text does."""

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_RUSSIAN_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1251 koi8-r cp866 mac-cyrillic".split()
# chardet's confidence in a right answer grows with the text. In a wrong one it stays under .03 for damaged UTF-8,
# and under .23 for a text in capitals, which it takes for small letters in another encoding.
_FEW_LETTERS, _SURE_OF_FEW, _SURE_OF_MANY = 60, 0.05, 0.23
_ASCII = bytes(range(128))
_PIECE = 1 << 20


class _Sampled(io.RawIOBase):
    """A stream whose start can be looked at before it is read, which a pipe cannot do by seeking."""

    def __init__(self, stream: Any, packed: "_Sampled | None" = None) -> None:
        self.sample: bytes = stream.read(SAMPLE_BYTES)
        self.count = 0
        self._start, self._rest, self._packed = io.BytesIO(self.sample), stream, packed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._start.readinto(buffer) or self._rest.readinto(buffer)
        self.count += size
        if self._packed and self.count > max(limits.MOST_BYTES, MOST_GZIP_RATIO * self._packed.count):
            raise ValueError(limits.too_large())
        return size


class Source:
    """One file, unpacked if it is gzipped. It is read once, in one of these ways; a fault is a `ValueError`."""

    def __init__(self, name: str, stream: IO[bytes], options: InputSettings) -> None:
        self.name, self.options = name, options
        self.extension = PurePath(name.lower().removesuffix(".gz")).suffix
        raw = _Sampled(stream)
        if raw.sample.startswith(_GZIP):
            raw = _Sampled(gzip.GzipFile(fileobj=raw), raw)
        self.sample = raw.sample
        self._bytes = io.BufferedReader(raw)

    def opening(self) -> str:
        """The start of the text, which can still be read whole."""
        return self.sample[:4096].decode(self._encoding, "ignore")

    @cached_property
    def _encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        guess = chardet.detect(
            self.sample, max_bytes=SAMPLE_BYTES, include_encodings=_RUSSIAN_ENCODINGS, no_match_encoding=None
        )
        is_short = len(self.sample.translate(None, _ASCII)) < _FEW_LETTERS
        if not guess["encoding"] or guess["confidence"] < (_SURE_OF_FEW if is_short else _SURE_OF_MANY):
            raise ValueError(
                "this is a binary file, UTF-8 with a broken character (try --encoding utf-8), "
                "or text whose encoding is unclear (name it, as in --encoding cp1251)"
            )
        return "utf-8" if guess["encoding"] == "ascii" else guess["encoding"]

    def text_stream(self) -> TextIO:
        """Line ends stay as they are, and a byte that cannot be decoded becomes a lone surrogate."""
        return io.TextIOWrapper(self._bytes, self._encoding, errors="surrogateescape", newline="")

    def whole_text(self) -> str:
        """All the text of a format that cannot be read in pieces."""
        return self.whole().decode(self._encoding, "surrogateescape")

    def whole(self) -> bytes:
        """All the bytes."""
        whole = io.BytesIO()
        while piece := self._bytes.read(_PIECE):
            if whole.write(piece) and whole.tell() > limits.MOST_BYTES:
                raise ValueError(limits.too_large())
        return whole.getvalue()

    def archive(self) -> zipfile.ZipFile:
        """The file as a ZIP archive. No member gives more bytes than the size that is checked here."""
        archive = zipfile.ZipFile(io.BytesIO(self.whole()))
        if sum(member.file_size for member in archive.infolist()) > limits.MOST_BYTES:
            raise ValueError(limits.too_large())
        return archive

    def lines(self) -> Iterator[str | None]:
        """The lines with their ends. One that is too long for any text within the limit is `None`, and is not kept."""
        stream, length = self.text_stream(), 0
        pieces: list[str] = []
        while True:
            piece = stream.readline(_PIECE)
            length += len(piece) - 5 * piece.count("\\u")  # JSON spells «я» as \u044f.
            fits = length <= limits.MOST_CHARACTERS + _PIECE
            pieces = [*pieces, piece] if fits else []
            if length and (not piece or piece.endswith(("\n", "\r"))):
                yield "".join(pieces) if fits else None
                pieces, length = [], 0
            if not piece:
                return
