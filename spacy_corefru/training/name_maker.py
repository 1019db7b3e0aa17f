"""Generated names, in the formats that news seldom has."""

import random
import re
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis, Span

from ..document.names import MENTIONS
from ..models.syntax import CATEGORIES
from ..russian.declension import (
    FEM,
    FIRST,
    GENDERS,
    LAST,
    MASC,
    PATRONYMIC,
    POSSESSIVE_SURNAME,
    dictionary_entries,
    paradigms,
)
from ..russian.morphology import CASES, analyse
from ..russian.word_lists import read_rows, word_table

UD_CASES = dict(zip(CASES, CATEGORIES["Case"][1:], strict=True))
UD_GENDERS = {MASC: "Masc", FEM: "Fem"}
FORMATS = {form: float(frequency) for form, frequency in read_rows("name_formats")}
"""Capitals are the first name, patronymic and surname, and small letters their initials.

`d` is a particle, `T` a patronymic with «оглы», and `N` a court's placeholder, as «ФИО2».
"""
_ROLES = {"F": FIRST, "P": PATRONYMIC, "L": LAST}


class NameMaker:
    """Draws on the words of the names in training texts, and on common nouns («Мороз», «Коваль»)."""

    def __init__(self, docs: Iterable[Doc], rng: random.Random) -> None:
        self.rng = rng
        pools: dict[tuple[str, str], set[str]] = {(r, g): set() for r in (FIRST, PATRONYMIC, LAST) for g in GENDERS}
        self.common: dict[str, list[str]] = {gender: [] for gender in GENDERS}
        nouns: set[str] = set()
        for doc in docs:
            for word, role, gender in (entry for span in doc.spans[MENTIONS] for entry in _entries(span)):
                pools[role, gender].add(word)
                if role == FIRST:
                    self.common[gender].append(word)
            nouns.update(t.lower_ for t in doc[:60] if t.pos_ == "NOUN" and 3 < len(t) < 8 and "Case=Nom" in t.morph)
        for surname in pools[LAST, MASC]:
            pools[LAST, FEM].add(re.sub("(?<=[сц]к)ий$", "ая", re.sub("(?<=..[ое]в|..ин)$", "а", surname)))
        self.pools = {key: sorted(words) for key, words in pools.items()}
        self.nouns = sorted(noun for noun in nouns if noun.isalpha() and analyse(noun).lemma == noun)

    def _lemma(self, role: str, gender: str, alone: bool = False) -> str:
        pool = self.pools[role, gender]
        if role == LAST and not alone and self.rng.random() < 0.06:
            pool = self.nouns
        elif role == FIRST and self.rng.random() < 0.6:
            pool = self.common[gender]
        return self.rng.choice(pool or ["ли"])

    def name(self, case: str, gender: str, form: str = "") -> str:
        """A random name in this case and gender, in one of `FORMATS` or in the given one."""
        return "".join(piece for piece, _ in self.pieces(case, gender, form))

    def pieces(self, case: str, gender: str, form: str = "") -> list[tuple[str, str]]:
        """The same in pieces, each with its role. Spaces, marks and particles have none."""
        form = form or self.rng.choices(list(FORMATS), list(FORMATS.values()))[0]
        return [(self._piece(letter, case, gender, form), _ROLES.get(letter.upper(), "")) for letter in form]

    def _piece(self, letter: str, case: str, gender: str, form: str) -> str:
        if letter in "fpl":
            return self._lemma(FIRST, MASC)[0].upper()
        if letter == "d":
            return self.rng.choice(word_table("particles")["generated"]).replace("_", " ")
        if letter == "T":
            return self._lemma(FIRST, MASC).title() + (" оглы" if gender == MASC else " кызы")
        if letter == "N":
            return f"ФИО{int(self.rng.expovariate(0.2)) + 1}"
        if role := _ROLES.get(letter):
            return paradigms(self._lemma(role, gender, form == "L"), role, gender)[0][CASES.index(case)].title()
        return letter

    def replacement(self, nlp: Language, span: Span) -> Doc | None:
        """Another name of the same case and gender, where the teacher is consistent about both."""
        grammar = {(*token.morph.get("Case", []), *token.morph.get("Gender", [])) for token in span}
        for case, gender in ((case, gender) for case in CASES for gender in GENDERS):
            if grammar == {(UD_CASES[case], UD_GENDERS[gender])} and "Number=Sing" in span[0].morph:
                name = nlp.make_doc(self.name(case, gender, "L" if len(span) == 1 and self.rng.random() < 0.6 else ""))
                set_grammar(name[:], case, gender)
                return name
        return None


def _entries(name: Span) -> Iterator[tuple[str, str, str]]:
    """The nominatives among its words, each with a role and a gender. Those of «Дамир Юсупов» follow from the order."""
    for token in (token for token in name if token.is_alpha and len(token) > 2):
        word = analyse(token.text)
        # «Виталия» is a woman's name too, but here it is more likely a man's genitive.
        if "Case=Nom" in token.morph or not token.morph.get("Case", []):
            yield from ((word.key, *entry) for entry in dictionary_entries(word.key))
        if "Case=Nom" in token.morph and len(name) == 2 and not word.may_be("known") and not word.may_be("latin"):
            if token == name[1] and not POSSESSIVE_SURNAME[FEM].search(word.key) and not word.key.endswith("ая"):
                yield word.key, LAST, MASC
            elif token == name[0] and analyse(name[1].text).may_be("Surn"):
                yield word.key, FIRST, FEM if "Gender=Fem" in name[1].morph else MASC


def set_grammar(span: Span, case: str, gender: str) -> None:
    """Tag the words of a made name as the teacher would."""
    features = {"Animacy": "Anim", "Case": UD_CASES[case], "Gender": UD_GENDERS[gender], "Number": "Sing"}
    for token in span:
        if not token.is_punct:
            token.pos_ = "PROPN"
            token.morph = MorphAnalysis(span.doc.vocab, features)
