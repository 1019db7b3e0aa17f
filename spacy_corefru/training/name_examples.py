"""The changed and made documents on which the name tagger trains."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from ..document.gold import NAME_PARTS, UNSURE
from ..document.names import MENTIONS
from ..names.boundaries import may_name
from ..russian.morphology import analyse
from .convert import NAME_LISTS, read_docs
from .editing import splice
from .name_maker import NameMaker
from .templates import NAMES, PEOPLE, Wordings, from_templates

RENAMED_DOCUMENTS = 0.25
LOWER_CASE, UPPER_CASE, WRAPPED = 0.05, 0.025, 0.06
MISTYPED, CAPITALISED, SMALL_NAMES = 0.04, 0.06, 0.025
HELD_OUT = 7


def is_held_out(number: int) -> bool:
    """Whether the tagger never sees this document of a split, so that the lattice can learn how far to trust it."""
    return number % HELD_OUT == 0


def held_out(docs: Sequence[Doc]) -> Sequence[Doc]:
    """Those of a split."""
    return [doc for i, doc in enumerate(docs) if is_held_out(i)]


def _seen(nlp: Language, folder: Path, split: str) -> list[Doc]:
    docs = read_docs(nlp.vocab, folder, [split])
    return [doc for i, doc in enumerate(docs) if not is_held_out(i)] or docs


def varied_documents(nlp: Language, folder: Path, shares: dict[str, float], rng: random.Random) -> Iterator[Doc]:
    """Endless draws from splits by their shares."""
    splits = {split: _seen(nlp, folder, split) for split in shares}
    maker = NameMaker(chain(*splits.values()), rng, read_docs(nlp.vocab, folder, [NAME_LISTS]))
    while True:
        (split,) = rng.choices(list(splits), list(shares.values()))
        doc, is_chat = rng.choice(splits[split]), split.startswith("chat")
        yield varied(nlp, doc, maker, rng, rng.random() < RENAMED_DOCUMENTS, 3 if is_chat else 1)


def made_documents(nlp: Language, folder: Path, splits: Sequence[str], rng: random.Random) -> Iterator[Doc]:
    """Endless texts from the templates, with the names and nouns of these splits."""
    docs = [doc for split in splits for doc in _seen(nlp, folder, split)]
    maker = NameMaker(docs, rng, read_docs(nlp.vocab, folder, [NAME_LISTS]))
    for doc in from_templates(nlp, maker, NAMES, PEOPLE, wordings=Wordings(docs)):
        yield varied(nlp, doc, maker, rng, False, 3)


def varied(nlp: Language, doc: Doc, maker: NameMaker, rng: random.Random, rename: bool, boost: int) -> Doc:
    """The document with other names, in another letter case, wrapped into lines or with odd words; mostly as it is."""
    draw = rng.random() / boost
    respell = str.lower if draw < LOWER_CASE else str.upper if draw < LOWER_CASE + UPPER_CASE else str
    edits, people = [], dict[tuple[str, str], dict[str, str]]()
    # With markup, one token may hold two names.
    for span in filter_spans(doc.spans[MENTIONS]) if rename else ():
        if rng.random() < 0.85 and (name := maker.replacement(nlp, span, people)):
            edits.append((span.start, span.end, name))
    if not rename and rng.random() < WRAPPED:
        for token in list(doc)[rng.randint(1, 9) :: rng.randint(6, 12)]:
            if token.whitespace_:
                line_end = Doc(doc.vocab, words=[token.text, "\n"], spaces=[False, False])
                edits.append((token.i, token.i + 1, line_end))
    edits = edits or _odd_words(doc, rng, boost)
    if not edits and respell is str:
        return doc
    edited, moved = splice(doc, sorted(edits, key=lambda edit: edit[0]), respell)
    made = [(start, end, name) for start, end, name in edits if MENTIONS in name.spans]
    replaced = {i for start, end, _ in made for i in range(start, end)}
    for key in (MENTIONS, UNSURE, NAME_PARTS):
        kept = (span for span in doc.spans.get(key, ()) if key == UNSURE or span.start not in replaced)
        spans = [(moved[span.start], moved[span.end], span) for span in kept]
        spans += [
            (moved[start] + span.start, moved[start] + span.end, span)
            for start, _, name in made
            for span in name.spans.get(key, ())
        ]
        edited.spans[key] = [
            Span(edited, start, end, span.label_, kb_id=span.kb_id_)
            for start, end, span in sorted(spans, key=lambda own: own[0])
            if start < end
        ]
    return edited


def _odd_words(doc: Doc, rng: random.Random, boost: int) -> list[tuple[int, int, Doc]]:
    """Edits that make words look like names, by a slip («Прийдется») or a capital («Архиепископ»); or the reverse."""
    named = {token.i for key in (MENTIONS, UNSURE) for span in doc.spans.get(key, ()) for token in span}
    common = [token for token in doc if token.i not in named and token.is_alpha and len(token) > 3]
    draw, respelt = rng.random() / boost, {}
    if draw < MISTYPED:
        # A noun with a slip can be told from a surname by nothing.
        others = (token for token in common if token.pos_ not in ("", "NOUN", "PROPN"))
        respelt = {token: _mistyped(token.text, rng) for token in others if token.is_title or rng.random() < 0.1}
    elif draw < MISTYPED + CAPITALISED:
        nouns = {token: analyse(token.text) for token in common if token.pos_ == "NOUN" and token.is_lower}
        # A word for a thing that always has a capital is rather a surname, as «Ламберт» is.
        plain = {token: word for token, word in nouns.items() if word.mostly("anim") and not may_name(word)}
        chosen = {word.lemma for word in plain.values() if rng.random() < 0.4}
        respelt = {token: token.text.title() for token, word in plain.items() if word.lemma in chosen}
    elif draw < MISTYPED + CAPITALISED + SMALL_NAMES:
        # People who start their sentences with capitals still leave them out of names: «Привет, это вася».
        names = (token for span in doc.spans[MENTIONS] for token in span if len(token) > 2 and token.i)
        # A surname that is a common word would then be just that word.
        respelt = {token: token.lower_ for token in names if token.is_title and may_name(analyse(token.text))}
    return [(token.i, token.i + 1, _in_place_of(token, word)) for token, word in respelt.items()]


def _mistyped(word: str, rng: random.Random) -> str:
    i = rng.randrange(1, len(word))
    return word[:i] + rng.choice(("", word[i] * rng.randint(2, 4), rng.choice("аоеиуыя"))) + word[i + 1 :]


def _in_place_of(token: Token, word: str) -> Doc:
    return Doc(token.vocab, words=[word], spaces=[bool(token.whitespace_)], pos=[token.pos_], morphs=[str(token.morph)])
