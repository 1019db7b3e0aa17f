"""The endless stream of examples on which the name tagger trains."""

import random
from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..document.gold import NAME_PARTS, UNSURE
from ..document.names import MENTIONS
from ..names.boundaries import may_name
from ..russian.morphology import analyse
from .convert import NAME_LISTS, read_docs
from .editing import splice
from .name_maker import NameMaker
from .templates import NAMES, PEOPLE, from_templates

RENAMED_DOCUMENTS = 0.25
LOWER_CASE, UPPER_CASE, WRAPPED = 0.05, 0.025, 0.06
MISTYPED, CAPITALISED = 0.04, 0.06
TEMPLATES_PER_DOCUMENT = 3
HELD_OUT = 7


def held_out(docs: Sequence[Doc]) -> Sequence[Doc]:
    """The documents of a split that the tagger never sees, so that the lattice can learn how far to trust it."""
    return docs[::HELD_OUT]


def name_examples(nlp: Language, folder: str, shares: dict[str, float], seed: int) -> Iterator[Example]:
    """Draw documents from splits by their shares, and made texts between them."""
    rng = random.Random(seed)
    whole = {split: read_docs(nlp.vocab, folder, [split]) for split in shares}
    splits = {split: [doc for i, doc in enumerate(docs) if i % HELD_OUT] or docs for split, docs in whole.items()}
    maker = NameMaker(
        (doc for docs in splits.values() for doc in docs), rng, read_docs(nlp.vocab, folder, [NAME_LISTS])
    )
    templates = from_templates(nlp, maker, NAMES, PEOPLE)
    while True:
        (split,) = rng.choices(list(splits), list(shares.values()))
        doc, is_chat = rng.choice(splits[split]), split.startswith("chat")
        doc = varied(nlp, doc, maker, rng, rng.random() < RENAMED_DOCUMENTS, 3 if is_chat else 1)
        yield Example(doc, doc)
        for _ in range(0 if is_chat else TEMPLATES_PER_DOCUMENT):
            doc = varied(nlp, next(templates), maker, rng, False, 3)
            yield Example(doc, doc)


def varied(nlp: Language, doc: Doc, maker: NameMaker, rng: random.Random, rename: bool, boost: int) -> Doc:
    """The document with other names, in another letter case, wrapped into lines or with odd words; mostly as it is."""
    draw = rng.random() / boost
    respell = str.lower if draw < LOWER_CASE else str.upper if draw < LOWER_CASE + UPPER_CASE else str
    edits, people = [], dict[tuple[str, str], dict[str, str]]()
    for span in doc.spans[MENTIONS] if rename else ():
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
    """Edits that make common words look like names, by a slip («Прийдется») or a capital («Архиепископ»)."""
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
    return [(token.i, token.i + 1, _in_place_of(token, word)) for token, word in respelt.items()]


def _mistyped(word: str, rng: random.Random) -> str:
    i = rng.randrange(1, len(word))
    return word[:i] + rng.choice(("", word[i] * rng.randint(2, 4), rng.choice("аоеиуыя"))) + word[i + 1 :]


def _in_place_of(token: Token, word: str) -> Doc:
    return Doc(token.vocab, words=[word], spaces=[bool(token.whitespace_)], pos=[token.pos_], morphs=[str(token.morph)])
