"""Generated names, in the formats that news seldom has."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis, Span

from ..document.gold import NAME_PARTS
from ..document.groups import span_at
from ..document.index import PERSONS
from ..document.names import MENTIONS
from ..models.syntax import CATEGORIES
from ..names.strings import inflect_family
from ..names.word_features import looks_slavic
from ..russian.declension import (
    FEM,
    FIRST,
    GENDERS,
    LAST,
    MASC,
    PATRONYMIC,
    POSSESSIVE_SURNAME,
    VOWELS,
    dictionary_entries,
    paradigms,
)
from ..russian.diminutives import common_genders, is_pet_name
from ..russian.morphology import CASES, analyse
from ..russian.spelling import in_latin, is_latin
from ..russian.word_lists import read_rows, word_table

UD_CASES = dict(zip(CASES, CATEGORIES["Case"][1:], strict=True))
UD_GENDERS = {MASC: "Masc", FEM: "Fem"}
FORMATS = {form: float(frequency) for form, frequency in read_rows("name_formats")}
"""Capitals are the first name, patronymic and surname, and small letters their initials.

`d` is a particle, `T` and `U` a patronymic with «оглы» and «уулу», and `N` a court's placeholder, as «ФИО2».
`D` is a pet name, and `V` the same clipped in calling. `X Y` is in Latin letters, and `K G` and `K H G` are East Asian.
`Q` is a surname in the plural, `R` a regnal number, and `J` and `E` are «младший» and «старший».
`W` is a surname that is a common word, `O` one that looks like a patronymic, and `Z` a nickname.
`I` is a first name that does not decline, and `M` a second first name that no dictionary has.
"""
_ROLES = dict.fromkeys("FDVXHGIM", FIRST) | dict.fromkeys("LYNKQWO", LAST) | {"P": PATRONYMIC}
_NUMERALS = ("I", "II", "III", "IV", "VI", "VIII", "XIV")
_SYLLABLE = re.compile(f"[^{VOWELS}]*[{VOWELS}](?:[^{VOWELS}]+$)?")
_UKRAINIAN_SURNAME = re.compile("...[ую]к$")
LISTED_SHARE, INVENTED_SHARE = 0.25, 0.25


class MadePiece(NamedTuple):
    """A word of a name, or a space, mark or particle, which has no role."""

    text: str
    nominative: str
    role: str


class MadeName(NamedTuple):
    start: int
    """Its first character in a text."""
    pieces: list[MadePiece]
    case: str
    gender: str
    person: str = ""


def feminine(surname: str) -> str:
    """That of a man's wife or sister."""
    return re.sub("(?<=[сц]к)ий$|(?<=...)[оы]й$", "ая", re.sub("(?<=..[ое]в|..ин)$", "а", surname))


class NameMaker:
    """Draws on the names in training texts, on common nouns («Мороз», «Коваль»), and on the rare names of `lists`."""

    def __init__(self, docs: Iterable[Doc], rng: random.Random, lists: Iterable[Doc] = ()) -> None:
        self.rng = rng
        self.noun_share = 0.12
        """That of surnames which are common nouns."""
        self.listed: dict[tuple[str, str], list[str]] = {}
        for part in (part for doc in lists for part in doc.spans[NAME_PARTS]):
            self.listed.setdefault((part.label_, part.kb_id_), []).append(part.text.lower())
        pools: dict[tuple[str, str], set[str]] = {(r, g): set() for r in (FIRST, PATRONYMIC, LAST) for g in GENDERS}
        self.common: dict[str, list[str]] = {gender: [] for gender in GENDERS}
        nouns: set[str] = set()
        for doc in docs:
            for word, role, gender in (entry for span in doc.spans[MENTIONS] for entry in _entries(span)):
                pools[role, gender].add(word)
                if role == FIRST:
                    self.common[gender].append(word)
            nouns.update(t.lower_ for t in doc[:150] if t.pos_ == "NOUN" and 2 < len(t) < 9 and "Case=Nom" in t.morph)
        pools[LAST, FEM].update(map(feminine, pools[LAST, MASC]))
        self.pools = {key: sorted(words) for key, words in pools.items()}
        self.foreign_surnames = [
            syllables
            for surname in self.pools[LAST, MASC]
            if not looks_slavic(surname) and len(syllables := _SYLLABLE.findall(surname)) > 1
        ]
        """Each as its syllables."""
        plain = (noun for noun in nouns if noun.isalpha() and not noun.endswith(("ие", "ия", "ость", "ство")))
        self.nouns = sorted(noun for noun in plain if analyse(noun).lemma == noun and not is_latin(noun))

    def _lemma(self, role: str, gender: str) -> str:
        pool = self.pools[role, gender]
        if (role, gender) in self.listed and self.rng.random() < LISTED_SHARE:
            pool = self.listed[role, gender]
        elif role == LAST and self.foreign_surnames and self.rng.random() < INVENTED_SHARE:
            pool = [self._invented()]
        elif role == LAST and self.rng.random() < 0.06:
            pool = [feminine(own) if gender == FEM else own for own in word_table("surnames")["rare kind"]]
        elif role == LAST and self.rng.random() < self.noun_share:
            pool = self.nouns
        elif role == FIRST and self.rng.random() < 0.15:
            pool = [self.with_pet_name(gender)["D"]]
        elif role == FIRST and self.rng.random() < 0.65:
            pool = self.common[gender]
        return self.rng.choice(pool or ["ли"])

    def _invented(self) -> str:
        """Many a name in the news is in no dictionary, as one made of «Мер-кель» and «Джон-сон» is not."""
        head, tail = self.rng.choices(self.foreign_surnames, k=2)
        return "".join(head[: self.rng.randint(1, 2)] + tail[-self.rng.randint(1, 2) :])

    def name(self, case: str, gender: str, form: str = "") -> str:
        """A random name in this case and gender, in one of `FORMATS` or in the given one."""
        return "".join(piece.text for piece in self.pieces(case, gender, form))

    def pieces(self, case: str, gender: str, form: str = "", parts: dict[str, str] | None = None) -> list[MadePiece]:
        """The same in pieces. `parts` has a person's nominatives so far, by their letters, and gains the new ones."""
        form = form or self.rng.choices(list(FORMATS), list(FORMATS.values()))[0]
        parts, pieces = {} if parts is None else parts, []
        for i, letter in enumerate(form):
            own = letter.upper() if letter in "fpl" else letter
            key, role = own * (form.count(letter, 0, i) + 1), _ROLES.get(own, "")
            lemma = parts.get(key) or parts.setdefault(key, self._part(own, gender, form))
            if letter in "fpl":
                pieces.append(MadePiece(lemma[0].upper(), lemma[0].upper(), role))
            elif letter in "FPLDGJEWOM":
                written = paradigms(lemma, role or LAST, gender)[0][CASES.index(case)]
                pieces.append(
                    MadePiece(written.title(), lemma.title(), role) if role else MadePiece(written, lemma, "")
                )
            elif letter == "Q":
                plural = lemma + ("и" if lemma.endswith("к") else "ы")
                own = plural if form == "Q" else feminine(lemma) if gender == FEM else lemma
                pieces.append(MadePiece(inflect_family(plural.title(), CASES.index(case)), own.title(), role))
            elif letter == "V":
                pet = parts["D"]
                pieces.append(MadePiece(re.sub("а$", "", re.sub("я$", "ь", pet)).title(), pet.title(), role))
            else:
                pieces.append(MadePiece(lemma, lemma, role))
        return pieces

    def _part(self, letter: str, gender: str, form: str) -> str:
        if letter == "d":
            return self.rng.choice(word_table("particles")["generated"]).replace("_", " ")
        if letter in "TU":
            return self._lemma(FIRST, MASC).title() + (
                " кызы" if gender == FEM else " оглы" if letter == "T" else " уулу"
            )
        if letter in "JE":
            return ("младш" if letter == "J" else "старш") + ("ая" if gender == FEM else "ий")
        if letter in "RKHG":
            word = self.rng.choice(word_table("surnames")["east asian"] if letter != "R" else _NUMERALS)
            second = self.rng.choice(word_table("surnames")["east asian"]) * (letter == "G" and "H" not in form)
            return word + second if letter in "RG" else word.title()
        if letter == "M":
            return self._invented() if self.foreign_surnames else self._lemma(FIRST, gender)
        if letter == "O":
            return self._lemma(PATRONYMIC, MASC)
        if letter in "ZI":
            names = (self._lemma(FIRST, MASC) for _ in range(100))
            return next((name for name in names if letter == "Z" or name[-1] in "оиэ"), "марио").title()
        if letter == "W":
            return self.rng.choice(word_table("surnames")["common word"])
        if letter == "Q":
            kind = _UKRAINIAN_SURNAME if self.rng.random() < 0.3 else POSSESSIVE_SURNAME[MASC]
            return next(filter(kind.search, (self._lemma(LAST, MASC) for _ in range(100))), "петров")
        if letter == "N":
            return f"ФИО{int(self.rng.expovariate(0.2)) + 1}"
        if letter in "XY":
            return in_latin(self._lemma(_ROLES[letter], gender)).title()
        if letter == "L" and form.startswith("L F"):
            # It is in Russian lists and papers that the surname comes first, so it is seldom a foreign one.
            return max((self._lemma(LAST, gender) for _ in range(4)), key=looks_slavic)
        return self._lemma(_ROLES[letter], gender) if letter in "FPL" else letter

    def with_pet_name(self, gender: str) -> dict[str, str]:
        """The `parts` of a person whose first name has a pet form."""
        return dict(zip("FD", self.rng.choice(_pet_names(gender)), strict=True))

    def replacement(self, nlp: Language, span: Span, people: dict[tuple[str, str], dict[str, str]]) -> Doc | None:
        """Another name of the same case and gender, where the teacher is consistent about both.

        `people` has the parts that the text's names have been given so far, so that one person keeps one name.
        """
        grammar = {(*token.morph.get("Case", []), *token.morph.get("Gender", [])) for token in span}
        for case, gender in ((case, gender) for case in CASES for gender in GENDERS):
            if grammar == {(UD_CASES[case], UD_GENDERS[gender])} and "Number=Sing" in span[0].morph:
                form = self.rng.choice(("L", "L", "L", "F", "")) if len(span) == 1 else ""
                parts = people.setdefault((analyse(span[-1].text).stem, gender), {})
                name = MadeName(0, self.pieces(case, gender, form, parts), case, gender)
                return with_made_names(nlp.make_doc("".join(piece.text for piece in name.pieces)), [name])
        return None


@cache
def _pet_names(gender: str) -> list[tuple[str, str]]:
    """Each after its formal name."""
    table = word_table("diminutives")
    pairs = ((formal, pet) for formal in table if common_genders(formal) == {gender} for pet in table[formal])
    return [(formal, pet) for formal, pet in pairs if is_pet_name(pet) and not is_latin(pet)]


def _entries(name: Span) -> Iterator[tuple[str, str, str]]:
    """The nominatives among its words, each with a role and a gender. Those of «Дамир Юсупов» follow from the order."""
    for token in (token for token in name if token.is_alpha and len(token) > 2):
        word = analyse(token.text)
        # «Виталия» is a woman's name too, but here it is more likely a man's genitive.
        if "Case=Nom" in token.morph or not token.morph.get("Case", []):
            yield from ((word.key, *entry) for entry in dictionary_entries(word.key))
        if (
            "Case=Nom" in token.morph
            and len(name) == 2
            and not dictionary_entries(word.key)
            and not word.may_be("latin")
        ):
            if token == name[1] and not POSSESSIVE_SURNAME[FEM].search(word.key) and not word.key.endswith("ая"):
                yield word.key, LAST, MASC
            elif token == name[0] and analyse(name[1].text).may_be("Surn"):
                yield word.key, FIRST, FEM if "Gender=Fem" in name[1].morph else MASC


def with_made_names(doc: Doc, names: Iterable[MadeName]) -> Doc:
    """The Doc with all the gold of the names that were put into its text."""
    doc.spans[MENTIONS], doc.spans[NAME_PARTS], doc.spans[PERSONS] = [], [], []
    for start, pieces, case, gender, person in names:
        span = span_at(doc, (start, start + sum(len(piece.text) for piece in pieces)))
        normal = "".join(piece.nominative for piece in pieces)
        doc.spans[MENTIONS].append(Span(doc, span.start, span.end, "PER", kb_id=normal))
        doc.spans[PERSONS].append(Span(doc, span.start, span.end, person or f"at {start}"))
        set_case(span, case, gender)
        for text, _, role in pieces:
            if text[0].isalpha():
                # An initial may share its token with another, and its role follows from its place.
                part = doc.char_span(start, start + len(text), role * (len(text) > 1), gender, alignment_mode="expand")
                doc.spans[NAME_PARTS].extend([part] if part else [])
            start += len(text)
    return doc


def set_case(span: Span, case: str, gender: str) -> None:
    """Tag the words of a made name as the teacher would."""
    features = {"Animacy": "Anim", "Case": UD_CASES[case], "Gender": UD_GENDERS[gender], "Number": "Sing"}
    for token in span:
        if not token.is_punct:
            token.pos_ = "PROPN"
            token.morph = MorphAnalysis(span.doc.vocab, features)
