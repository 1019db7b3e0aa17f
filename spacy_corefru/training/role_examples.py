"""Pronouns whose role is known, made from noun phrases: the teacher parses those better than it does pronouns."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from spacy.tokens import Doc, Token

from ..models.syntax import CATEGORIES
from ..russian.pronouns import POSSESSIVE, possible_cases
from ..russian.spelling import fold
from ..russian.word_lists import word_list, word_table
from .editing import splice

REPLACED = 0.25
WITH_DURATION = 0.15
WITH_OWNER = 0.6

_CASES = CATEGORIES["Case"][1:]
_CLASSES = {"Masc": "masc", "Fem": "femn", "Neut": "neut", "Plur": "plur"}
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent", "nmod")


def durations(docs: Iterable[Doc]) -> list[list[str]]:
    """The phrases such as «весь вечер» and «каждый год», which after «её» look like a thing of hers."""
    phrases = []
    for noun in (token for doc in docs for token in doc if token.dep_ == "obl" and token.pos_ == "NOUN"):
        words = list(noun.subtree)
        is_bare = all(word.dep_ in ("det", "amod", "nummod", "nummod:gov") for word in words[:-1])
        if "Case=Acc" in words[0].morph and 1 < len(words) < 4 and words[-1] == noun and is_bare:
            phrases.append([word.lower_ for word in words])
    return phrases


def hard_sentences(docs: Iterable[Doc]) -> Iterator[Doc]:
    """Those in which «его», real or to be made, stands between a verb and a noun: as its object, or as an owner."""
    for doc in docs:
        sentences = {
            token.sent
            for token in doc[1:]
            if token.dep_ == "obj" and token.left_edge.i == token.head.i + 1 and (_is_hard(token) or _has_owner(token))
        }
        yield from (sentence.as_doc() for sentence in sorted(sentences))


def _has_owner(noun: Token) -> bool:
    return POSSESSIVE in possible_cases(fold(noun.left_edge.text))


def with_any_pronouns(doc: Doc, times: Sequence[list[str]], rng: random.Random) -> Doc:
    """The document with some noun phrases turned into pronouns, whatever they would refer to."""
    edits: list[tuple[int, int, Doc]] = []
    for noun in (token for token in doc if _shows_its_case(token)):
        if _may_take_an_owner(noun) and rng.random() < WITH_OWNER:
            form = _form(rng.choice(list(_CLASSES.values())), "gen", False)
            own = [(noun.i, noun.i, _word(noun, form, "DET", ""))]
        else:
            own = pronoun_for(noun) if _is_hard(noun) or rng.random() < REPLACED else []
        if not own or (edits and own[0][0] <= edits[-1][1] + 1):
            continue
        start, end, pronoun = own[0]
        if start == end and doc[start].is_sent_start and doc[start].pos_ != "PROPN":
            own.insert(1, (start, start + 1, _in_lower_case(doc[start])))
        elif (
            noun.dep_ == "obj" and noun.head.i < start and not _is_hard(noun) and times and rng.random() < WITH_DURATION
        ):
            own = [(start, end, Doc.from_docs([pronoun, Doc(doc.vocab, words=rng.choice(times))]))]
        edits += own
    return splice(doc, edits)[0]


def _may_take_an_owner(noun: Token) -> bool:
    """A bare subject that opens its sentence: «Его адвокат молчал» starts as «Его адвокат уволил» does."""
    is_subject = noun.pos_ == "NOUN" and noun.dep_.startswith("nsubj") and not noun.n_lefts + noun.n_rights
    return is_subject and bool(noun.is_sent_start)


def _shows_its_case(token: Token) -> bool:
    """A counted noun does not: «два дома» is a subject, though «дома» is a genitive."""
    return token.pos_ in ("NOUN", "PROPN") and not any(
        child.pos_ == "NUM" or child.dep_.startswith("nummod") for child in token.children
    )


def _is_hard(noun: Token) -> bool:
    """An object before another noun («избрали её директором»), or the owner of a sentence's first word."""
    if noun.dep_ == "nmod":
        return bool(noun.head.left_edge.is_sent_start)
    following = noun.doc[noun.right_edge.i + 1 : noun.right_edge.i + 2]
    return noun.dep_ in ("obj", "iobj") and any(
        word.pos_ in ("NOUN", "PROPN", "ADJ", "DET", "NUM") for word in following
    )


def _in_lower_case(word: Token) -> Doc:
    return Doc(word.vocab, words=[word.lower_], pos=[word.pos_], morphs=[str(word.morph)])


def pronoun_for(token: Token) -> list[tuple[int, int, Doc]]:
    """The edits that turn a noun phrase into a pronoun; none if the phrase is broken by a mark or another word."""
    case = token.morph.get("Case", [])
    group = ["Plur"] if "Number=Plur" in token.morph else token.morph.get("Gender", [])
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ not in _ARGUMENTS or not group or not set(case) & set(_CASES):
        return []
    preposition = [child for child in token.lefts if child.dep_ == "case"]
    phrase = [word for word in token.subtree if word not in preposition]
    start, end = phrase[0].i, phrase[-1].i + 1
    if len(phrase) != end - start or any(word.is_punct or word.is_space for word in phrase):
        return []
    if any(neighbour.text == "-" for neighbour in (*token.doc[max(start - 1, 0) : start], *token.doc[end : end + 1])):
        return []
    form = _form(_CLASSES[group[0]], case[0].lower(), bool(preposition) and case != ["Nom"])
    if token.dep_ == "nmod" and not preposition:
        owner = token.head
        if case != ["Gen"] or owner.i != start - 1 or any(child.dep_ not in ("amod", "case") for child in owner.lefts):
            return []
        place = min([owner.i, *(child.i for child in owner.lefts if child.dep_ == "amod")])
        return [(place, place, _word(token.doc[place], form, "DET", "")), (start, end, Doc(token.vocab))]
    return [(start, end, _word(token.doc[start], form, "PRON", f"Case={case[0]}"))]


@cache
def _form(group: str, case: str, after_preposition: bool) -> str:
    """After a preposition a pronoun starts with «н»: «к нему»."""
    forms = [form for form in word_table("pronouns")[case] if form in word_list("pronouns", group)]
    return next((form for form in forms if form.startswith("н") == after_preposition), forms[0])


def _word(at: Token, form: str, pos: str, morph: str) -> Doc:
    return Doc(at.vocab, words=[form.title() if at.is_sent_start else form], pos=[pos], morphs=[morph], deps=["det"])
