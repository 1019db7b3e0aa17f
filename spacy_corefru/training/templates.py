"""Short texts of the kinds that news lacks, made from `templates.txt`, with their generated names as gold."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..document.gold import NAME_PARTS
from ..document.groups import span_at
from ..document.names import MENTIONS
from ..russian.declension import FEM, FIRST, GENDERS, MASC, POSSESSIVE_SURNAME
from ..russian.morphology import CASES
from .name_maker import NameMaker, set_grammar

_SLOT = re.compile(r"\{(\w+)(?::(\w?))?(?::([^{}]+))?\}|\[(\w+)(:family)?\]")
_FORMS = {"first": ["F"], "last": ["L"], "masked": ["N", "N", "N", "l.f.p.", "lfp", "l."]}
_FAMILY_ENDINGS = dict(zip(CASES, ("ы", "ых", "ым", "ых", "ыми", "ых"), strict=True))
_LITERAL = str.maketrans("⟨⟩", "()")


class _Name(NamedTuple):
    start: int
    pieces: list[tuple[str, str]]
    case: str
    gender: str


def from_templates(nlp: Language, maker: NameMaker) -> Iterator[Doc]:
    """Endless texts of one to three templates."""
    lines = (Path(__file__).parent / "templates.txt").read_text("utf-8").splitlines()
    templates = [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]
    while True:
        text, names = "", list[_Name]()
        for template in maker.rng.sample(templates, maker.rng.choice((1, 1, 2, 3))):
            text += "" if not text else " " if text[-1] in ".!" else "\n"
            text = _filled(text, _chosen(template, maker.rng), maker, names)
        yield _with_gold(nlp.make_doc(text), names)


def _chosen(template: str, rng: random.Random) -> str:
    while "(" in template:
        template = re.sub(r"\(([^()]*)\)", lambda match: rng.choice(match[1].split("|")), template)
    return re.sub(r"(\w)\+", lambda match: match[1] + match[1].lower() * rng.randint(0, 4), template).translate(
        _LITERAL
    )


def _filled(text: str, sentence: str, maker: NameMaker, names: list[_Name]) -> str:
    """The text with the sentence after it. The sentence's names are added to `names`."""
    done = 0
    for slot in _SLOT.finditer(sentence):
        text += sentence[done : slot.start()]
        case, gender = slot[1] or slot[4], {"m": MASC, "f": FEM}.get(slot[2]) or maker.rng.choice(GENDERS)
        if slot[1]:
            form = maker.rng.choice(_FORMS.get(slot[3], [slot[3] or ""]))
            pieces = [(form[1:], FIRST)] if form.startswith("=") else maker.pieces(case, gender, form)
            names.append(_Name(len(text), pieces, case, gender))
            name = "".join(piece for piece, _ in pieces)
        else:
            name = _family(maker, case) if slot[5] else maker.name(case, gender, maker.rng.choice(("L", "F L")))
        text += name
        done = slot.end() + (name.endswith(".") and sentence[slot.end() :].startswith("."))
    return text + sentence[done:]


def _family(maker: NameMaker, case: str) -> str:
    surnames = (maker.name("nomn", MASC, "L") for _ in range(100))
    return next(filter(POSSESSIVE_SURNAME[MASC].search, surnames), "Петров") + _FAMILY_ENDINGS[case]


def _with_gold(doc: Doc, names: list[_Name]) -> Doc:
    doc.spans[MENTIONS], doc.spans[NAME_PARTS] = [], []
    for start, pieces, case, gender in names:
        doc.spans[MENTIONS].append(span := span_at(doc, (start, start + sum(len(piece) for piece, _ in pieces))))
        set_grammar(span, case, gender)
        for piece, role in pieces:
            if piece[0].isalpha():
                # An initial may share its token with another, and its role follows from its place.
                part = doc.char_span(
                    start, start + len(piece), role * (len(piece) > 1), gender, alignment_mode="expand"
                )
                doc.spans[NAME_PARTS].extend([part] if part else [])
            start += len(piece)
    return doc
