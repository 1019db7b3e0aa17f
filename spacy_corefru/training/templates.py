"""Short texts of the kinds that news lacks, made from the templates in `made/`, with their generated names as gold."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..russian.declension import FEM, GENDERS, MASC
from ..russian.dictionary import grammemes, listed_entry
from .name_maker import MadeName, NameMaker, feminine, with_made_names

NAMES, PEOPLE = "names.txt", "people.txt"
"""The files, each of which starts by explaining its notation."""

_SLOT = re.compile(
    r"\{(?P<case>\w+)(?::(?P<gender>\w?))?(?::(?P<form>[^{}#]+))?(?:#(?P<person>\d)(?P<shared>\w*))?\}"
    r"|\[(?P<thing>\w+)\]"
)
_FORMS = {"first": ["F"], "last": ["L"], "family": ["Q"], "masked": ["N", "N", "N", "l.f.p.", "lfp", "l."]}
_LITERAL = str.maketrans("⟨⟩", "()")
_SMALL_WORD = re.compile(r"(?<![\w-])[а-яё]{3,}(?![\w-])")
REWORDED = 0.5
"""The share of a template's words for things that are swapped for others."""


class Wordings:
    """The words for things in some texts, by their grammar.

    A tagger would otherwise learn a template's words by heart: that «у ворот» follows two names, and never one.
    """

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._alike: dict[frozenset[str], list[str]] = {}
        for word in sorted({token.text for doc in docs for token in doc[:150] if _SMALL_WORD.fullmatch(token.text)}):
            if grammar := _grammar_of_thing(word):
                self._alike.setdefault(grammar, []).append(word)

    def reworded(self, sentence: str, rng: random.Random) -> str:
        """Only where every name is a person's: in «на улице Кирова» it is the noun that says otherwise."""

        def swapped(match: re.Match[str]) -> str:
            alike = self._alike.get(_grammar_of_thing(match[0]))
            return rng.choice(alike) if alike and rng.random() < REWORDED else match[0]

        has_only_persons = "{" in sentence and "[" not in sentence
        return _SMALL_WORD.sub(swapped, sentence) if has_only_persons else sentence


def _grammar_of_thing(word: str) -> frozenset[str]:
    """The tags of a word that can be nothing but an inanimate noun; else none."""
    tags = entry.tags if (entry := listed_entry(word)) else ()
    return frozenset(tags if all({"NOUN", "inan"} <= grammemes(tag) for tag in tags) else ())


def from_templates(nlp: Language, maker: NameMaker, *files: str, wordings: Wordings | None = None) -> Iterator[Doc]:
    """Endless texts of one to three templates."""
    lines = [line for file in files for line in (Path(__file__).parent / "made" / file).read_text("utf-8").splitlines()]
    templates = [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]
    while True:
        text, names = "", list[MadeName]()
        for template in maker.rng.sample(templates, maker.rng.choice((1, 1, 2, 3))):
            text += "" if not text else " " if text[-1] in ".!" and template[0] != "—" else "\n"
            sentence = _chosen(template, maker.rng)
            text = _filled(text, wordings.reworded(sentence, maker.rng) if wordings else sentence, maker, names)
        yield with_made_names(nlp.make_doc(text), names)


def _chosen(template: str, rng: random.Random) -> str:
    while "(" in template:
        template = re.sub(r"\(([^()]*)\)", lambda match: rng.choice(match[1].split("|")), template)
    drawn_out = re.sub(r"(\w)\+", lambda match: match[1] + match[1].lower() * rng.randint(0, 4), template)
    return drawn_out.translate(_LITERAL)


def _filled(text: str, sentence: str, maker: NameMaker, names: list[MadeName]) -> str:
    """The text with the sentence after it. The sentence's names are added to `names`."""
    done, slots, prefix = 0, list(_SLOT.finditer(sentence)), f"{len(text)}/"
    people = _people(slots, maker)
    for slot in slots:
        text += sentence[done : slot.start()]
        case, gender = slot["case"] or slot["thing"], _gender(slot) or maker.rng.choice(GENDERS)
        if slot["case"]:
            form = maker.rng.choice(_FORMS.get(slot["form"], [slot["form"] or ""]))
            parts = people.get(slot["person"], {})
            if form.startswith("="):
                first, space, rest = form[1:].partition(" ")
                form, parts["F"] = f"F{space}{rest}", first.lower()
            pieces = maker.pieces(case, gender, form, parts)
            names.append(MadeName(len(text), pieces, case, gender, slot["person"] and prefix + slot["person"]))
            name = "".join(piece.text for piece in pieces)
        else:
            name = maker.name(case, gender, maker.rng.choice(("L", "F L")))
        text += name
        done = slot.end() + (name.endswith(".") and sentence[slot.end() :].startswith("."))
    return text + sentence[done:]


def _gender(slot: re.Match[str]) -> str | None:
    return {"m": MASC, "f": FEM}.get(slot["gender"])


def _people(slots: list[re.Match[str]], maker: NameMaker) -> dict[str, dict[str, str]]:
    """The parts of each numbered person's name that must be chosen beforehand."""
    first_slots = {slot["person"]: slot for slot in reversed(slots) if slot["person"]}
    people: dict[str, dict[str, str]] = {}
    forms = "|".join(slot["form"] or "" for slot in slots)
    for person, slot in sorted(first_slots.items()):
        gender = _gender(slot) or MASC
        people[person] = maker.with_pet_name(gender) if "D" in forms or "V" in forms else {}
        maker.pieces("nomn", gender, "L F" if "L F" in forms else "F L", people[person])
        people[person] |= {key: part for key, part in people["1"].items() if key.replace("D", "F") in slot["shared"]}
        if gender == FEM and "L" in slot["shared"]:
            people[person]["L"] = feminine(people[person]["L"])
    return people
