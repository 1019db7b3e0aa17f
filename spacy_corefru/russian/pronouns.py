"""The pronouns that are resolved, and what each form agrees with."""

from dataclasses import dataclass
from enum import IntEnum

from .morphology import CASE_NAMES, CLASSES
from .word_lists import word_labels, word_table

MASCULINE, FEMININE, NEUTER, PLURAL = (1 << i for i in range(len(CLASSES)))
SINGULAR = MASCULINE | FEMININE | NEUTER
ANY = SINGULAR | PLURAL
EITHER = MASCULINE | FEMININE
GENDER_CLASSES = {"masc": MASCULINE, "fem": FEMININE, None: EITHER}
"""Those of a person of each gender, and of one whose gender is unknown."""


class Kind(IntEnum):
    PERSONAL = 0
    RELATIVE = 1
    SPEAKER = 2
    REFLEXIVE = 3


@dataclass(frozen=True)
class Pronoun:
    kind: Kind
    agrees: int
    """The classes of the nouns that it can stand for, as bits."""


_LABELS = word_labels("pronouns")
PRONOUNS = {
    form: Pronoun(kind, sum(1 << bit for bit, name in enumerate(CLASSES) if name in _LABELS[form]))
    for kind in Kind
    for form in word_table("pronouns")[kind.name.lower()]
}
I_FORMS = tuple(form for form, own in PRONOUNS.items() if own.kind == Kind.SPEAKER and own.agrees != ANY)
WE_FORMS = tuple(form for form, own in PRONOUNS.items() if own.kind == Kind.SPEAKER and own.agrees == ANY)
YOU_FORMS = word_table("pronouns")["addressee"]
POSSESSIVE = "poss"
_CASES = {form: tuple(case for case in (*CASE_NAMES, POSSESSIVE) if case in _LABELS[form]) for form in PRONOUNS}


def possible_cases(key: str) -> tuple[str, ...]:
    """The cases of a third-person form, with POSSESSIVE for «её» as in «её книга»; none for any other word."""
    return _CASES.get(key, ())


def kind_of(key: str) -> Kind | None:
    """That of a folded form, if it is a pronoun that is resolved."""
    return PRONOUNS[key].kind if key in PRONOUNS else None
