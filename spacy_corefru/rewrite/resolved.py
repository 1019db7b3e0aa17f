"""The text with its third-person pronouns replaced by what they stand for."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..document.index import Annotations, read_annotations
from ..document.links import StoredLink, has_links
from ..document.texts import text_of
from ..russian.government import PREPOSITIONS
from ..russian.inflection import fit_preposition
from ..russian.morphology import CASE_NAMES, CASES
from ..russian.pronouns import ANY, PLURAL, POSSESSIVE, PRONOUNS, SINGULAR, possible_cases
from ..russian.spelling import fold
from ..russian.word_lists import word_list
from ..text.changes import Change
from ..text.text import Text
from .phrases import phrase
from .roles import PRONOUN_ROLES, Role, bundled_role_network, role_chances

THRESHOLD = 0.8
SURE_OF_PLACE, SURE_OF_CASE = 0.8, 0.7
"""How likely it must be that the new words stand in the right place and, given that, have the right form."""
_NEGLIGIBLE = 0.01
_LEAST_TOTAL = 0.5
"""If the antecedent rules out the likelier roles, the link itself is in doubt."""


@dataclass(frozen=True)
class Edit:
    """The characters `start` to `end` of the text became `text`, at `new_start` to `new_end` of the result."""

    start: int
    end: int
    text: str
    new_start: int
    new_end: int
    pronoun: int
    """The first character of the pronoun that is replaced."""


@dataclass(frozen=True)
class Resolved:
    text: str
    edits: list[Edit]


class Replacement(NamedTuple):
    """A change to the text, with the pronoun that it replaces and the role that this was taken to have."""

    link: StoredLink
    role: Role
    change: Change


def resolve(doc: Doc, *, threshold: float = THRESHOLD, quotations: bool = False) -> Resolved:
    """Replace the pronouns whose links score at least `threshold`, where a noun surely fits. All else stays as it is.

    Quoted words and dialogue are someone's exact words, and stay too unless `quotations` is set.
    """
    source, pieces, edits, done, shift = doc.text, [], [], 0, 0
    for link, _, (start, end, text) in find_replacements(doc, bundled_role_network(), threshold, quotations):
        pieces += [source[done:start], text]
        edits.append(Edit(start, end, text, start + shift, start + shift + len(text), link.pronoun[0]))
        done, shift = end, shift + len(text) - (end - start)
    return Resolved("".join([*pieces, source[done:]]), edits)


def find_replacements(
    doc: Doc, network: Model, threshold: float = THRESHOLD, quotations: bool = False
) -> list[Replacement]:
    """The changes that `resolve` makes, in order and with no overlap. `network` is one of `roles`."""
    found = read_annotations(doc)
    if not has_links(doc):
        raise ValueError("Resolved text needs pronoun links. Add pronoun_anaphora to the pipeline.")
    source, words = doc.text, text_of(doc)
    quoted = words.speech.exact_words
    links = {words.word_at(link.pronoun[0]): link for link in found.links.values() if link.score >= threshold}
    pronouns = [i for i in links if possible_cases(words.key(i)) and (quotations or not quoted[i])]
    if not pronouns:
        return []
    replacements: list[Replacement] = []
    for i, chances in zip(pronouns, role_chances(network, words, pronouns), strict=True):
        replacement = _sure_replacement(source, words, found, links[i], chances)
        if replacement and (not replacements or replacement.change.start >= replacements[-1].change.end):
            replacements.append(replacement)
    return replacements


def _sure_replacement(
    source: str, words: Text, found: Annotations, link: StoredLink, chances: np.ndarray
) -> Replacement | None:
    """Roles often give the same words, as the genitive and accusative of «Олег» do, and then their chances add up."""
    i, total = words.word_at(link.pronoun[0]), 1.0
    options: dict[Change, list[tuple[float, Role]]] = defaultdict(list)
    for role, chance in zip(PRONOUN_ROLES, chances.tolist(), strict=True):
        if role is None or chance < _NEGLIGIBLE:
            continue
        referent = _referent(words, found, link, role) if _suits_preposition(words, i, role) else None
        if referent is None:
            total -= chance  # The role is ruled out: «им» for «туристы» is no instrumental.
        elif _has_room(source, words, i, role):
            options[_change(source, words, i, role, referent)].append((chance, role))
    weights = {change: sum(chance for chance, _ in roles) for change, roles in options.items()}
    if not weights:
        return None
    best = max(weights, key=weights.__getitem__)
    in_place = sum(weight for change, weight in weights.items() if change.end == best.end)
    is_sure = in_place >= SURE_OF_PLACE * max(total, _LEAST_TOTAL) and weights[best] >= SURE_OF_CASE * in_place
    return Replacement(link, max(options[best])[1], best) if is_sure else None


def _change(source: str, words: Text, i: int, role: Role, text: str) -> Change:
    """What the source becomes if `text` takes the place of a pronoun with this role."""
    last = i + role.possessed
    if words.words[i].may_be("upper") and i + 1 < len(words) and not words.words[i + 1].may_be("lower"):
        text = text.upper()
    start, end = words.extent(i, last + 1)
    if role.possessed:
        text = f"{source[words.starts[i + 1] : end]} {text}"
    if text.endswith(".") and source[end : end + 1] == "." and source[end : end + 2] != "..":
        text = text[:-1]
    if words.words[i].capitalised and (words.sentence_start[i] or words.key(i - 1) in ('"', "-", ":", "(")):
        text = text[0].upper() + text[1:]
    if i and (fitted := fit_preposition(words.words[i - 1].text, text)) != words.words[i - 1].text:
        return Change(int(words.starts[i - 1]), end, fitted + source[words.ends[i - 1] : start] + text)
    return Change(start, end, text)


def _suits_preposition(words: Text, i: int, role: Role) -> bool:
    """A form with «н» follows its preposition, whatever case it seems to have: «у ней» of older prose is a genitive."""
    preposition = fold(words.join(i - 3, i)) if words.key(i - 2) == "-" and words.glued[i - 1] else words.key(i - 1)
    governed = PREPOSITIONS.get(preposition) if words.key(i).startswith("н") else None
    return not governed or CASES[CASE_NAMES.index(role.case)] in governed


def _has_room(source: str, words: Text, i: int, role: Role) -> bool:
    last = i + role.possessed
    if last >= len(words) or (POSSESSIVE if role.possessed else role.case) not in possible_cases(words.key(i)):
        return False
    if words.key(i + 1) in word_list("pronouns", "binds the previous") or (
        words.key(i - 1) in word_list("pronouns", "binds the next") and not role.possessed
    ):
        return False
    if words.key(last + 1) == "-" and words.glued[last + 1]:
        return False  # «Он-то», or the middle of «его пресс-секретарь».
    # The owner cannot cross markup, which would then hold other words than it did: «**её** книга».
    gaps = (source[words.ends[word] : words.starts[word + 1]] for word in range(i, last))
    return not words.sentence_start[i + 1 : last + 1].any() and not "".join(gaps).strip()


def _referent(words: Text, found: Annotations, link: StoredLink, role: Role) -> str | None:
    """The name or noun phrase of each antecedent, in the role's case."""
    i = words.word_at(link.pronoun[0])
    agrees = PRONOUNS[words.key(i)].agrees
    if agrees & PLURAL and agrees != PLURAL:
        agrees &= PLURAL if role.case == "dat" else SINGULAR  # «Им» is a dative plural or an instrumental singular.
    is_group = len(link.heads) > 1
    locative = role.case == "loc" and words.key(i - 1) in ("в", "на")
    members = [phrase(words, found, head, role.case, ANY if is_group else agrees, locative) for head in link.heads]
    if None in members or (is_group and not agrees & PLURAL):
        return None
    *others, last = dict.fromkeys(filter(None, members))
    return f"{', '.join(others)} и {last}" if others else last
