"""Fiction: the Digital Dostoevsky novels in TEI, with a character id on each name, and raw prose."""

import re
from pathlib import Path
from xml.etree import ElementTree

from .document import Document, GoldName, GoldSpeech, NamePart

NAME_PARTS = ("forename", "surname", "addName")
ROLES = {
    "forename": "first",
    "diminutive": "first",
    "surname": "last",
    "patronymic": "patronymic",
    "nickname": "nickname",
}
BLOCKS = {"p", "head", "l", "lb"}
# An `addName` of these types describes a person without naming them: «наш капитан», «старушка».
NOT_NAMES = {"epithet", "marriedepithet", "euph", "rolename", "title"}


def read_fiction(root: Path, name: str) -> Document:
    """One book, with no labels."""
    return Document(name, (root / "prose" / f"{name}.txt").read_text("utf-8-sig"))


def read_dostoevsky(root: Path, name: str) -> Document:
    """One novel, with the characters of its names, titles and speeches."""
    novel, tree = _Novel(), ElementTree.parse(root / "texts" / f"{name}.xml")
    novel.walk(next(tree.iterfind(".//{*}body")))
    genders = {
        f"#{person.get('{http://www.w3.org/XML/1998/namespace}id')}": {"male": "masc", "female": "fem"}.get(
            person.get("sex", ""), ""
        )
        for person in tree.iterfind(".//{*}person")
    }
    parts = [NamePart(start, end, role, genders.get(person, "")) for start, end, role, person in novel.parts]
    speeches = sorted(novel.speeches, key=lambda speech: (speech.start, -speech.end))
    return Document(
        name, "".join(novel.pieces), novel.names, novel.unsure, speeches=speeches, references=novel.titles, parts=parts
    )


class _Novel:
    """Collects the running text and the names in it. A name counts if it has one id and a name word."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.names: list[GoldName] = []
        self.titles: list[GoldName] = []
        self.speeches: list[GoldSpeech] = []
        self.unsure: list[tuple[int, int]] = []
        self.name_words: list[tuple[int, int, str]] = []
        self.parts: list[tuple[int, int, str, str]] = []

    def write(self, piece: str) -> None:
        if not self.pieces or self.pieces[-1][-1].isspace():
            piece = piece.lstrip(" ")
        if piece:
            self.pieces.append(piece)
            self.length += len(piece)

    def walk(self, element: ElementTree.Element) -> None:
        tag = element.tag.rpartition("}")[2]
        # Some novels have no space around a name or between its parts.
        if tag in (*NAME_PARTS, "persName") and self.pieces and self.pieces[-1][-1].isalpha():
            self.write(" ")
        start, first_piece, first_word = self.length, len(self.pieces), len(self.name_words)
        self.write(re.sub(r"\s+", " ", element.text or ""))
        for child in element:
            self.walk(child)
            tail = re.sub(r"\s+", " ", child.tail or "")
            self.write(" " * (child.tag.endswith("persName") and tail[:1].isalpha()) + tail)
        if tag in BLOCKS:
            self.write("\n")
        elif tag in NAME_PARTS and element.get("type") not in NOT_NAMES:
            if (word := "".join(self.pieces[first_piece:]).rstrip()) != word.lower():
                self.name_words.append((start, start + len(word), ROLES.get(element.get("type", tag), "")))
        elif tag == "said" and "false" not in (element.get("aloud"), element.get("direct")):
            speakers, addressees = (tuple(element.get(key, "").split()) for key in ("who", "toWhom"))
            self.speeches.append(GoldSpeech(start, self.length, speakers, addressees))
        elif tag == "persName":
            words, ids = self.name_words[first_word:], element.get("ref", "").split()
            del self.name_words[first_word:]
            if words:
                person = ids[0] if len(ids) == 1 else ""
                self.names.append(GoldName(min(words)[0], max(end for _, end, _ in words), person))
                self.parts += [(*word, person) for word in words]
                return
            if len(ids) == 1:
                self.titles.append(GoldName(start, self.length, ids[0]))
            if (content := "".join(self.pieces[first_piece:])) != content.lower():
                self.unsure.append((start, self.length))
