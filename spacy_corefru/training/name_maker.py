"""Generated names, and texts that hold them, in the formats that news seldom has."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis, Span

from ..document.groups import span_at
from ..document.names import MENTIONS
from ..models.syntax import CATEGORIES
from ..russian.declension import FEM, FIRST, GENDERS, LAST, MASC, PATRONYMIC, dictionary_entries, paradigms
from ..russian.morphology import CASES, analyse
from ..russian.word_lists import read_rows, word_table

UD_CASES = dict(zip(CASES, CATEGORIES["Case"][1:], strict=True))
UD_GENDERS = {MASC: "Masc", FEM: "Fem"}
FORMATS = {form: float(frequency) for form, frequency in read_rows("name_formats")}
"""Capitals are the first name, patronymic and surname, small letters their initials, `d` a particle and `T` «оглы»."""
_SLOT = re.compile(r"\{(\w+)(?::(\w?))?(?::(\w+))?\}|\[(\w+)\]")


class NameMaker:
    """Draws on the words of the names in training texts, and on common nouns («Мороз», «Коваль»)."""

    def __init__(self, docs: Iterable[Doc], rng: random.Random) -> None:
        self.rng = rng
        pools: dict[tuple[str, str], set[str]] = {(r, g): set() for r in (FIRST, PATRONYMIC, LAST) for g in GENDERS}
        self.common: dict[str, list[str]] = {gender: [] for gender in GENDERS}
        nouns: set[str] = set()
        for doc in docs:
            for token in (token for span in doc.spans[MENTIONS] for token in span if token.is_alpha):
                word = analyse(token.text)
                for role, gender in dictionary_entries(word.key) if len(word.key) > 2 else ():
                    pools[role, gender].add(word.key)
                    if role == FIRST:
                        self.common[gender].append(word.key)
                if "Case=Nom" in token.morph and not word.may_be("known") and not word.may_be("latin"):
                    pools[LAST, MASC].add(word.key)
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

        def fill(match: re.Match[str]) -> str:
            letter = match.group()
            if letter in "fp":
                return self._lemma(FIRST, MASC)[0].upper()
            if letter == "d":
                return self.rng.choice(word_table("particles")["generated"]).replace("_", " ")
            if letter == "T":
                return self._lemma(FIRST, MASC).title() + (" оглы" if gender == MASC else " кызы")
            role = {"F": FIRST, "P": PATRONYMIC, "L": LAST}[letter]
            return paradigms(self._lemma(role, gender, match.string == "L"), role, gender)[0][CASES.index(case)].title()

        return re.sub("[FPLTfpd]", fill, form or self.rng.choices(list(FORMATS), list(FORMATS.values()))[0])

    def from_templates(self, nlp: Language) -> Iterator[Doc]:
        """Endless short texts with generated names as their gold."""
        lines = (Path(__file__).parent / "templates.txt").read_text("utf-8").splitlines()
        templates = [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]
        while True:
            chosen = self.rng.sample(templates, self.rng.choice((1, 1, 2, 3)))
            yield self._fill(nlp, [self._choose(template) for template in chosen])

    def _choose(self, template: str) -> str:
        while "(" in template:
            template = re.sub(r"\(([^()]*)\)", lambda match: self.rng.choice(match[1].split("|")), template)
        return template

    def _fill(self, nlp: Language, sentences: list[str]) -> Doc:
        text, names = "", []
        for sentence in sentences:
            text += "" if not text else " " if text[-1] in ".!" else "\n"
            if sentence.endswith(" => person"):
                sentence = sentence.removesuffix(" => person")
                names.append((len(text), len(text) + sentence.index(" "), "nomn", ""))
            done = 0
            for slot in _SLOT.finditer(sentence):
                case, gender = (slot[1] or slot[4], {"m": MASC, "f": FEM}.get(slot[2]) or self.rng.choice(GENDERS))
                form = {"first": "F", "last": "L"}.get(slot[3], "" if slot[1] else self.rng.choice(("L", "F L")))
                text += sentence[done : slot.start()]
                name = self.name(case, gender, form)
                if slot[1]:
                    names.append((len(text), len(text) + len(name), case, gender))
                text += name
                done = slot.end() + (name.endswith(".") and sentence[slot.end() :].startswith("."))
            text += sentence[done:]
        doc = nlp.make_doc(text)
        spans = [span_at(doc, (start, end)) for start, end, _, _ in names]
        for span, (_, _, case, gender) in zip(spans, names, strict=True):
            if gender:
                _set_grammar(span, case, gender)
        doc.spans[MENTIONS] = spans
        return doc

    def replacement(self, nlp: Language, span: Span) -> Doc | None:
        """Another name of the same case and gender, where the teacher is consistent about both."""
        grammar = {(*token.morph.get("Case", []), *token.morph.get("Gender", [])) for token in span}
        for case, gender in ((case, gender) for case in CASES for gender in GENDERS):
            if grammar == {(UD_CASES[case], UD_GENDERS[gender])} and "Number=Sing" in span[0].morph:
                name = nlp.make_doc(self.name(case, gender, "L" if len(span) == 1 and self.rng.random() < 0.6 else ""))
                _set_grammar(name[:], case, gender)
                return name
        return None


def _set_grammar(span: Span, case: str, gender: str) -> None:
    features = {"Animacy": "Anim", "Case": UD_CASES[case], "Gender": UD_GENDERS[gender], "Number": "Sing"}
    for token in span:
        if not token.is_punct:
            token.pos_ = "PROPN"
            token.morph = MorphAnalysis(span.doc.vocab, features)
