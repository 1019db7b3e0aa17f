"""Cutting the text of a mention into words, initials and the small things that hang on them."""

import re
from typing import NamedTuple

from ..russian.declension import FEM, GENDERS, MASC
from ..russian.spelling import fold
from ..russian.word_lists import word_list

PARTICLES, ARTICLES, CLITICS = (word_list("particles", label) for label in ("particle", "article", "clitic"))
TURKIC = {word: gender for gender in GENDERS for word in word_list("particles", gender)}
"""The gender that each word for "son of" or "daughter of" shows."""
SMALL_WORDS = PARTICLES | ARTICLES | TURKIC.keys()
SENIORITY = re.compile(r"(старш|младш)(ий|его|ему|им|ем|ая|ей|ую)|(ст|мл)\.?|(sr|jr)\.?")
ROMAN = re.compile("X{0,3}(?:IX|IV|V?I{0,3})")
_ORDINALS = ("перв", "втор", "трет", "четверт", "пят", "шест", "седьм", "восьм", "девят", "десят")
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_ORDINAL = re.compile(f"({'|'.join(_ORDINALS)})(?:ый|ий|ой|ь?(?:ого|его|ому|ему|ым|им|ом|ем|ая|я|ей|ую|ю))")
_LETTERS = r"[^\W\d_]+"
_PIECE = re.compile(
    rf'[«"“„(]\s?(?P<quoted>[^«"“„»”()]+?)\s?[»"”“)]|(?P<word>ФИО\d+|{_LETTERS}(?:[-\']{_LETTERS})*)(?P<dot>\.)?'
)


class Piece(NamedTuple):
    text: str
    initial: bool = False
    particles: str = ""
    """What stands before the word and belongs to it: «де », «ибн Салман »."""
    marker: str = ""
    """What follows the word and makes it a patronymic: « оглы»."""
    glued: bool = False
    """Whether no space stands before it, as in «А.С.Пушкин»."""


class Cut(NamedTuple):
    pieces: tuple[Piece, ...]
    nickname: str | None = None
    nickname_at: int = 0
    nickname_marks: str = "«»"
    suffix: str | None = None
    suffix_text: str = ""
    """The suffix as `normal` shows it, with its space or hyphen; {} stands for an adjective's ending."""
    genders: tuple[str, ...] = GENDERS
    """Those that the suffix allows."""
    features: tuple[str, ...] = ()


def cuts(mention: str) -> list[Cut]:
    """The ways to cut a mention. A leading «Ван» or «Бен» can be a particle or a name."""
    cut = _plain_cut(mention)
    if re.fullmatch("[А-ЯЁ]{3}", mention):  # Courts mask a name as «КЛМ».
        return [cut, Cut(tuple(Piece(letter, initial=True, glued=True) for letter in mention), features=("masked",))]
    joined = _join_particles(cut.pieces, 0)
    if not joined or not joined[0].particles or mention[:1].islower() and not mention.islower():
        return [cut._replace(pieces=joined)]
    word = fold(cut.pieces[0].text)
    kind = "a first name too" if word in word_list("particles", "first name") else "a particle only"
    return [
        cut._replace(pieces=joined),
        cut._replace(pieces=_join_particles(cut.pieces, 1), features=(f"opens with {kind}, as a name",)),
    ]


def _plain_cut(mention: str) -> Cut:
    pieces: list[Piece] = []
    cut = Cut(())
    for match in _PIECE.finditer(mention):
        if match["quoted"]:
            cut = cut._replace(
                nickname=match["quoted"], nickname_at=len(pieces), nickname_marks=match[0][0] + match[0][-1]
            )
            continue
        # «Татьяна же Павловна», «Анна-то Андреевна»
        if match["word"] in CLITICS and pieces and not mention.islower():
            continue
        whole = re.sub("-(?:то|с|ка)$", "", match["word"])
        word, _, tail = whole.rpartition("-")
        if word and (fold(tail) in TURKIC or SENIORITY.fullmatch(fold(tail))):
            pieces.append(Piece(word))
            word, joint = tail, "-"
        else:
            word, joint = whole, " "
        if pieces and (suffix := _suffix(word, pieces)):
            cut = cut._replace(suffix=suffix[0], suffix_text=joint + suffix[1], genders=_genders_of(fold(word)))
        elif pieces and fold(word) in TURKIC:
            pieces[-1] = pieces[-1]._replace(marker=joint + word.lower())
        else:
            first, *others = _word_or_initials(word, bool(match["dot"]), mention)
            pieces += [first._replace(glued=mention[: match.start()].endswith(".")), *others]
    return cut._replace(pieces=tuple(pieces))


def _suffix(word: str, before: list[Piece]) -> tuple[str, str] | None:
    if SENIORITY.fullmatch(fold(word)):
        stem = "старш" if word[0] in "сСsS" else "младш"
        return stem + "ий", stem + "{}"
    numeral = word.translate(str.maketrans("ХІхіivx", "XIXIIVX"))
    if ROMAN.fullmatch(numeral) and word not in "Хх" and not before[-1].initial:
        return numeral, numeral
    if (ordinal := _ORDINAL.fullmatch(fold(word))) and not before[-1].initial:
        return _NUMERALS[_ORDINALS.index(ordinal[1])], word[: ordinal.end(1)].title() + "{}"
    return None


def _genders_of(suffix: str) -> tuple[str, ...]:
    """«младший» is a man and «Вторую» a woman, while «Второй» and «мл.» may be either."""
    is_masculine = suffix.endswith(("ий", "ый", "го", "му", "м"))
    return (MASC,) if is_masculine else (FEM,) if suffix.endswith(("я", "ю", "ей")) else GENDERS


def _word_or_initials(word: str, dotted: bool, mention: str) -> list[Piece]:
    # «Дж.» and «Вл.» are initials. So is «АВ» in «Петров АВ», which is not all capitals.
    if len(word) == 1 or (dotted and len(word) == 2 and not re.search("[аеиоуыэюяaeiouy]$", word.lower())):
        return [Piece(word.title() + ("." if dotted else ""), initial=True)]
    if len(word) == 2 and word.isupper() and not mention.isupper():
        return [Piece(word[0], initial=True), Piece(word[1], initial=True, glued=True)]
    return [Piece(word)]


def _join_particles(pieces: tuple[Piece, ...], skip: int) -> tuple[Piece, ...]:
    joined: list[Piece] = []
    waiting = ""
    for i, piece in enumerate(pieces):
        key = fold(piece.text)
        if i >= skip and i + 1 < len(pieces) and key in PARTICLES and not pieces[i + 1].initial:
            waiting += (piece.text.lower() if piece.text.isupper() else piece.text) + " "
        else:
            joined.append(piece._replace(particles=waiting))
            waiting = ""
    return tuple(joined)
