"""What the network of resolved text learns from: the roles that the teacher's parse gives to pronouns."""

import random
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..document.texts import text_of, token_indexes
from ..learning.lessons import Lesson, make_lesson
from ..models.network import UNKNOWN
from ..rewrite.roles import LONGEST_POSSESSED, PRONOUN_ROLES, ROLE, Role
from ..russian.morphology import analyse
from ..russian.pronouns import POSSESSIVE, possible_cases
from ..russian.spelling import fold
from .convert import read_docs
from .role_examples import durations, hard_sentences, with_any_pronouns


def teacher_role(pronoun: Token) -> int:
    """The pronoun's place in `PRONOUN_ROLES`; UNKNOWN for other words, and where the teacher contradicts itself."""
    cases, head = possible_cases(fold(pronoun.text)), pronoun.head
    # The teacher's tag for a possessive wavers between a determiner and a genitive. What it depends on does not.
    if POSSESSIVE in cases and (pronoun.pos_ == "DET" or pronoun.dep_ in ("det", "nmod")):
        if pronoun.dep_ not in ("det", "nmod") or head.pos_ not in ("NOUN", "PROPN", "ADJ"):
            return UNKNOWN
        if head.i < pronoun.i:
            # After its noun it stands where the owner would: «лицо его».
            return PRONOUN_ROLES.index(Role("gen") if head.i == pronoun.i - 1 and head.pos_ == "NOUN" else None)
        length = _possessed_length(pronoun)
        return PRONOUN_ROLES.index(Role("gen", length) if length else None)
    case = "".join(pronoun.morph.get("Case", [])).lower()
    verb = analyse(head.text)
    lacks_a_governor = pronoun.dep_ == "obj" and verb.may_be("VERB") and not verb.may_be("tran")
    return (
        PRONOUN_ROLES.index(Role(case))
        if case in cases and pronoun.pos_ == "PRON" and not lacks_a_governor
        else UNKNOWN
    )


def _possessed_length(pronoun: Token) -> int | None:
    """How many words after a possessive its owner can stand, if anywhere."""
    noun, doc = pronoun.head, pronoun.doc
    nouns = [noun, *(child for child in noun.rights if child.dep_ == "conj" and child.i <= noun.i + 3)]
    # «Его жена и дети» are both his. With a word of its own, as in «его жена и её сестра», the second is not.
    nouns = [own for own in nouns if own == noun or all(child.dep_ in ("cc", "amod") for child in own.lefts)]
    end = nouns[-1].i + 1
    while end + 1 < len(doc) and doc[end].text == "-" and not doc[end - 1].whitespace_ and not doc[end].whitespace_:
        end += 2
    inside = doc[pronoun.i + 1 : end]
    has_genitive = any(
        _is_genitive_of(child) for own in (*nouns, doc[end - 1]) for child in own.rights if child.i >= end
    )
    is_plain = all(word.is_alpha or word.text == "-" or word.like_num or "-" in word.text for word in inside)
    is_own = any(word.lower_.startswith("собственн") and word.pos_ == "ADJ" for word in inside)
    fits = all(own.pos_ == "NOUN" for own in nouns) and is_plain and not is_own and not has_genitive
    return len(inside) if fits and len(inside) <= LONGEST_POSSESSED else None


def _is_genitive_of(child: Token) -> bool:
    """Any noun with no preposition counts: «её решение задачи», and also «его управление страной»."""
    return child.dep_ in ("nmod", "iobj", "obl:agent") and all(word.dep_ != "case" for word in child.children)


def roles_lesson(reference: Doc) -> Lesson:
    """For the network of resolved text."""
    text = text_of(reference)
    tokens, roles = token_indexes(reference, text), np.full(len(text), UNKNOWN)
    for i in np.flatnonzero(text.has("NPRO")).tolist():
        roles[i] = teacher_role(reference[tokens[i]])
    return make_lesson(text, reference, **{ROLE: roles})


def role_documents(vocab: Vocab, folder: Path, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Doc]:
    """Endless draws from splits by their `shares`, of which some are `made` to have more pronouns.

    With each come so many `hard` sentences.
    """
    splits = [read_docs(vocab, folder, [split]) for split in settings["shares"]]
    times, hard = durations(chain(*splits)), list(hard_sentences(chain(*splits)))
    while True:
        doc = rng.choice(rng.choices(splits, list(settings["shares"].values()))[0])
        yield with_any_pronouns(doc, times, rng) if rng.random() < settings["made"] else doc
        for sentence in rng.sample(hard, min(settings["hard"], len(hard))):
            yield with_any_pronouns(sentence, times, rng)
