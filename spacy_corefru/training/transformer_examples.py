"""The examples on which the transformer is fine-tuned. Each teaches all the components that its gold can."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..document.gold import NAME_PARTS, UNSURE
from ..document.names import MENTIONS, read_names
from ..document.persons import read_persons
from ..names.tagging import ROLES
from ..russian.spelling import fold
from .convert import read_docs
from .editing import without_gold
from .name_examples import varied
from .name_maker import NameMaker



class Teaching(NamedTuple):
    """An example, and the factories that learn from it."""

    example: Example
    factories: Sequence[str]


def draw_documents(nlp: Language, folder: str, splits: Mapping[str, Any], seed: int) -> list[tuple[Doc, list[str]]]:
    """Each split as many times as its `passes` say, in random order, with the factories that it `teaches`."""
    rng, drawn = random.Random(seed), []
    for split, settings in splits.items():
        docs = read_docs(nlp.vocab, folder, [split])
        whole, part = divmod(round(settings["passes"] * len(docs)), len(docs))
        docs = docs * whole + rng.sample(docs, part)
        if settings["teaches"] == ["person_mentions"]:
            maker = NameMaker(docs, rng)
            docs = [varied(nlp, doc, maker, rng, False, 1) for doc in docs]
        drawn += [(doc, settings["teaches"]) for doc in docs]
    return rng.sample(drawn, len(drawn))


def make_teaching(reference: Doc, factories: Sequence[str], annotate: Callable[[Doc], Doc]) -> Teaching:
    """`annotate` gives the persons and links that the later components build on, and labels for names that have none."""
    annotated = annotate(without_gold(reference))
    reference = reference.copy()
    if "person_mentions" in factories:
        if reference.has_annotation("ENT_IOB") and not reference.spans[MENTIONS]:
            _label_names(reference, annotated)
        _label_parts(reference, annotated)
    return Teaching(Example(annotated, reference), factories)


def _label_names(reference: Doc, annotated: Doc) -> None:
    """A name is one on which the teacher and the small tagger agree. Where only one finds it, it teaches nothing."""
    ours = {(span.start, span.end) for span in annotated.spans[MENTIONS]}
    theirs = {(span.start, span.end) for span in reference.ents if span.label_ == "PER"}
    reference.spans[MENTIONS] = [Span(reference, *own, "PER") for own in sorted(ours & theirs)]
    reference.spans[UNSURE] = [Span(reference, *own) for own in sorted(ours ^ theirs)]


def _label_parts(reference: Doc, annotated: Doc) -> None:
    """Add what the grammar is sure of: the roles and gender of a person with a first name and another part.

    The gold comes after them in the group, and so has the last word.
    """
    names = {name.extent: name.name for name in read_names(annotated)}
    gold = {(span.start_char, span.end_char) for span in reference.spans[MENTIONS]}
    parts = []
    for person in read_persons(annotated):
        if len(person.identity.first or "") > 2 and (person.identity.last or person.identity.patronymic):
            for extent in gold.intersection(person.mentions):
                name, span = names[extent], reference.char_span(*extent)
                roles = {fold(getattr(name, role) or ""): role for role in ROLES}
                words = name.normal.split() if len(name.normal.split()) == len(span) else [""] * len(span)
                parts += [
                    Span(reference, token.i, token.i + 1, word and roles.get(fold(word), ""), kb_id=person.identity.gender or "")
                    for token, word in zip(span, words, strict=True)
                ]
    reference.spans[NAME_PARTS] = [*parts, *reference.spans.get(NAME_PARTS, ())]
