"""The text with its third-person pronouns replaced by what they stand for."""

from dataclasses import dataclass

from spacy.tokens import Doc

from ..components import annotations
from ..components.stored import Stored, StoredLink
from ..components.words import Words
from ..russian.inflection import fit_preposition
from ..russian.morphology import CASES, CLASSES
from ..russian.pronouns import ANY, PLURAL, POSSESSIVE, PRONOUNS, SINGULAR
from .phrases import phrase

THRESHOLD = 0.85
LONGEST_POSSESSED = 5
# Beside these a pronoun has no place for a noun: «все они», «он же», «его собственный дом».
_BOUND_BEFORE = frozenset(["все", "всех", "всем", "всеми", "оба", "обоих", "обе", "обеих"])
_BOUND_AFTER = frozenset(["же", "оба", "обе", "обоих", "обеих", "все", "всех", "величество", "высочество"])

Change = tuple[int, int, str]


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


def resolve(doc: Doc, *, threshold: float = THRESHOLD) -> Resolved:
    """Replace the pronouns whose links score at least `threshold`. All else stays as it is."""
    if annotations.LINKS not in doc.spans:
        raise ValueError("Resolved text needs pronoun links. Add pronoun_anaphora to the pipeline.")
    source, stored, words = doc.text, annotations.read(doc), Words.of(doc)
    pieces, edits, done, shift = [], [], 0, 0
    for link in stored.links.values():
        change = _change(source, words, stored, link) if link.case and link.score >= threshold else None
        if change and change[0] >= done:
            start, end, text = change
            pieces += [source[done:start], text]
            edits.append(Edit(start, end, text, start + shift, start + shift + len(text), link.pronoun[0]))
            done, shift = end, shift + len(text) - (end - start)
    return Resolved("".join([*pieces, source[done:]]), edits)


def _change(source: str, words: Words, stored: Stored, link: StoredLink) -> Change | None:
    i = words.between(*link.pronoun)[0]
    pronoun, possessive = words.words[i], link.case == POSSESSIVE
    if (
        pronoun.key not in PRONOUNS
        or words.key(i + 1) in _BOUND_AFTER
        or (words.key(i - 1) in _BOUND_BEFORE and not possessive)
    ):
        return None
    # «Им» is an instrumental singular or a dative plural.
    agrees = PRONOUNS[pronoun.key].agrees
    if agrees & PLURAL and agrees != PLURAL:
        agrees &= PLURAL if link.case == "dat" else SINGULAR
    case = "gen" if possessive else link.case or "nom"
    locative = case == "loc" and words.key(i - 1) in ("в", "на")
    members = [
        phrase(words, stored, head, case, agrees if len(link.heads) == 1 else ANY, locative) for head in link.heads
    ]
    if None in members or (len(members) > 1 and not agrees & PLURAL):
        return None
    *others, last = dict.fromkeys(member or "" for member in members)
    text = f"{', '.join(others)} и {last}" if others else last
    shouted = pronoun.may_be("upper") and i + 1 < len(words) and not words.words[i + 1].may_be("lower")
    text = text.upper() if shouted else text
    start, end = link.pronoun
    if possessive:
        noun = _possessed(words, i)
        if noun is None:
            return None
        end = int(words.ends[noun])
        text = f"{source[words.starts[i + 1] : end]} {text}"
    if text.endswith(".") and source[end : end + 1] == "." and source[end : end + 2] != "..":
        text = text[:-1]
    if pronoun.capitalised and (words.sentence_start[i] or words.key(i - 1) in ('"', "-", ":", "(")):
        text = text[0].upper() + text[1:]
    if i and (fitted := fit_preposition(words.words[i - 1].text, text)) != words.words[i - 1].text:
        return int(words.starts[i - 1]), end, fitted + source[words.ends[i - 1] : start] + text
    return start, end, text


def _possessed(words: Words, i: int) -> int | None:
    """The noun after «её» that the owner can follow: «её новая книга», not «её решение задачи»."""
    for noun in range(i + 1, min(i + 1 + LONGEST_POSSESSED, len(words))):
        word, after = words.words[noun], words.words[min(noun + 1, len(words) - 1)]
        if words.sentence_start[noun] or word.lemma == "собственный":
            return None
        if "-" in (word.key, after.key) and words.glued[noun + (word.key != "-")]:
            continue
        cells = [f"{case} {group}" for case in CASES for group in CLASSES]
        modifies = after.chance("NOUN") + after.chance("ADJF") > 0.3 and any(
            word.may_be(c) and after.may_be(c) for c in cells
        )
        if word.chance("ADJF") + word.chance("PRTF") + word.chance("NUMR") > 0.1 and modifies and after is not word:
            continue
        if word.chance("NOUN") < 0.2:
            return None
        ends_here = after is word or words.sentence_start[noun + 1]
        dependant = after.chance("gent") > 0.4 and after.chance("NOUN") + after.chance("ADJF") > 0.5
        # A name in apposition stays after the owner: «брат Нины Антон».
        apposition = after.capitalised and word.may_be("anim")
        return None if dependant and not ends_here and not apposition else noun
    return None
