"""The pronouns that are resolved, and what each form agrees with."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from .morphology import CLASSES

MASCULINE, FEMININE, NEUTER, PLURAL = (1 << i for i in range(len(CLASSES)))
SINGULAR = MASCULINE | FEMININE | NEUTER
ANY = SINGULAR | PLURAL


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


_FORMS: list[tuple[Kind, int, str]] = [
    (Kind.PERSONAL, MASCULINE, "он"),
    (Kind.PERSONAL, FEMININE, "она ее ей ею нее ней нею"),
    (Kind.PERSONAL, NEUTER, "оно"),
    (Kind.PERSONAL, PLURAL, "они их них ими ними"),
    (Kind.PERSONAL, MASCULINE | NEUTER, "его него ему нему нем"),
    (Kind.PERSONAL, MASCULINE | NEUTER | PLURAL, "им ним"),
    (Kind.RELATIVE, MASCULINE, "который"),
    (Kind.RELATIVE, FEMININE, "которая которой которую которою"),
    (Kind.RELATIVE, NEUTER, "которое"),
    (Kind.RELATIVE, PLURAL, "которые которых которыми"),
    (Kind.RELATIVE, MASCULINE | NEUTER, "которого которому котором"),
    (Kind.RELATIVE, MASCULINE | NEUTER | PLURAL, "которым"),
    (Kind.SPEAKER, MASCULINE | FEMININE, "я меня мне мной мною"),
    (Kind.SPEAKER, MASCULINE | FEMININE, "мой моя мое мои моего моей моему моим моем мою моих моими"),
    (Kind.SPEAKER, ANY, "мы нас нам нами"),
    (Kind.SPEAKER, ANY, "наш наша наше наши нашего нашей нашему нашим нашем нашу наших нашими"),
    (Kind.REFLEXIVE, ANY, "себя себе собой собою"),
    (Kind.REFLEXIVE, ANY, "свой своя свое свои своего своей своему своим своем свою своих своими своею"),
]
PRONOUNS = {form: Pronoun(kind, agrees) for kind, agrees, forms in _FORMS for form in forms.split()}


POSSESSIVE = "poss"
_CASES = {
    "nom": "он она оно они",
    "gen": "его ее их него нее них",
    "dat": "ему нему ей ней им ним",
    "acc": "его ее их него нее них",
    "ins": "им ним ей ней ею нею ими ними",
    "loc": "нем ней них",
    POSSESSIVE: "его ее их",
}


@cache
def possible_cases(key: str) -> tuple[str, ...]:
    """The cases of a third-person form, with POSSESSIVE for «её» as in «её книга»."""
    return tuple(case for case, forms in _CASES.items() if key in forms.split())


def kind_of(key: str) -> Kind | None:
    return PRONOUNS[key].kind if key in PRONOUNS else None
