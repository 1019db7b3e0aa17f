"""The text that a reader sees in a web page, a Word document or a book: a line for each paragraph."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from ...russian.word_lists import word_list
from .records import Items, Record
from .source import Source

LOOKS_LIKE_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--[^>]*-->\s*)*<(!doctype\s+html|html)\b", re.IGNORECASE)
LOOKS_LIKE_FB2 = re.compile(r"\s*(<\?xml[^>]*>\s*)*<FictionBook\b")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")

Attributes = Mapping[str, str]


class _Collector:
    """A target for lxml's parsers. A format says which elements are hidden, and which stand on lines of their own."""

    blocks: frozenset[str]

    def __init__(self) -> None:
        self.open: list[str] = []
        self._lines: list[list[str]] = [[]]
        self._hidden_depth = 0

    def hides(self, tag: str, attributes: Attributes) -> bool:
        raise NotImplementedError

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition("}")[2]
        if self._hidden_depth or self.hides(tag, attributes):
            self._hidden_depth += 1
        elif tag in self.blocks:
            self._lines.append([])
        self.open.append(tag)

    def end(self, tag: str) -> None:
        tag = self.open.pop()
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif tag in self.blocks:
            self._lines.append([])

    def data(self, text: str) -> None:
        self.write(text)

    def write(self, text: str, keeps_lines: bool = False) -> None:
        if not self._hidden_depth:
            first, *others = text.split("\n") if keeps_lines else [text]
            self._lines[-1].append(first)
            self._lines += [[line] for line in others]

    def close(self) -> str:
        lines = (_SPACES.sub(" ", "".join(pieces)).strip() for pieces in self._lines)
        return "".join(f"{line}\n" for line in lines if line)


class _Page(_Collector):
    blocks = word_list("html_tags", "block")

    def hides(self, tag: str, attributes: Attributes) -> bool:
        unseen = tag in word_list("html_tags", "hidden")
        is_off = "hidden" in attributes or bool(_NOT_DISPLAYED.search(attributes.get("style", "")))
        # A page may hide its whole body until a script has run.
        return unseen or (is_off and tag not in ("html", "body"))

    def data(self, text: str) -> None:
        self.write(text, keeps_lines="pre" in self.open[-4:])


class _FictionBook(_Collector):
    blocks = frozenset(["p", "v", "subtitle", "text-author", "td", "th"])

    def hides(self, tag: str, attributes: Attributes) -> bool:
        # The description names the author and the translator, and the later bodies hold the notes.
        is_main = tag == "body" and attributes.get("name") not in ("notes", "comments", "footnotes")
        return (len(self.open) == 1 and not is_main) or (tag == "a" and attributes.get("type") == "note")


class _WordDocument(_Collector):
    blocks = frozenset(["p", "br", "cr"])
    characters = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}

    def hides(self, tag: str, attributes: Attributes) -> bool:
        # Tracked changes keep what was deleted or moved, and a text box is stored twice.
        return tag in ("del", "moveFrom", "Fallback", "pPr")

    def start(self, tag: str, attributes: Attributes) -> None:
        super().start(tag, attributes)
        self.write(self.characters.get(self.open[-1], ""))

    def data(self, text: str) -> None:
        if self.open[-1] == "t":
            self.write(text)


def _parse_xml(data: bytes, target: _Collector | None = None, encoding: str | None = None) -> Any:
    """The root, or the target's text. An entity that names a file or an address is an error, and is never resolved."""
    return etree.fromstring(data, etree.XMLParser(target=target, encoding=encoding, resolve_entities="internal"))


def _parse_html(data: bytes, encoding: str) -> str:
    parser = etree.HTMLParser(target=_Page(), encoding=encoding, huge_tree=True)
    return etree.fromstring(data, parser) if data.strip() else ""


def _as_utf8(source: Source) -> bytes:
    """A file that was saved again often declares the encoding that it had before, so the parser is told ours."""
    return source.whole_text().lstrip().encode()


def read_html(source: Source) -> Items:
    """The visible text of a page."""
    yield Record(source.name, _parse_html(_as_utf8(source), "utf-8"), source.name)


def read_fb2(source: Source) -> Items:
    """The main body of a FictionBook."""
    # Pictures are large, and are not read.
    book = re.sub(rb"<binary\b[^<]*</binary>", b"", _as_utf8(source))
    yield Record(source.name, _parse_xml(book, _FictionBook(), "utf-8"), source.name)


def read_zipped_fb2(source: Source, archive: ZipFile) -> Items:
    """Each FictionBook of an archive."""
    members = [name for name in archive.namelist() if name.lower().endswith(".fb2") and "__MACOSX" not in name]
    for member in members:
        name = source.name if len(members) == 1 else f"{source.name}:{member}"
        with archive.open(member) as stream:
            yield from read_fb2(Source(name, stream, source.options))


def read_docx(source: Source, archive: ZipFile) -> Items:
    """The body of a Word document with its tracked changes accepted, and then its footnotes and endnotes."""
    kinds = ("document", "footnotes", "endnotes")
    parts = [name for kind in kinds for name in archive.namelist() if re.fullmatch(rf"word/{kind}\d?\.xml", name)]
    yield Record(source.name, "".join(_parse_xml(archive.read(part), _WordDocument()) for part in parts), source.name)


def read_epub(source: Source, archive: ZipFile) -> Items:
    """The chapters of a book in reading order, without the pages that it sets aside, such as notes."""
    container = _parse_xml(archive.read("META-INF/container.xml"))
    path = container.xpath("string(//*[local-name()='rootfile']/@full-path)")
    package = _parse_xml(archive.read(path))
    if "META-INF/rights.xml" in archive.namelist():
        raise ValueError("this book is protected by DRM, and its text cannot be read")
    files = {item.get("id"): unquote(item.get("href", "")) for item in package.iterfind(".//{*}item")}
    chapters = []
    for entry in package.iterfind(".//{*}itemref"):
        if entry.get("linear") != "no":
            member = posixpath.normpath(posixpath.join(posixpath.dirname(path), files[entry.get("idref")]))
            with archive.open(member) as stream:
                chapters.append(_parse_html(_as_utf8(Source(member, stream, source.options)), "utf-8"))
    yield Record(source.name, "".join(chapters), source.name)
